// Engines on one device gather their work into common submissions, and do not disturb each other.
import assert from "node:assert/strict";
import { test } from "node:test";
import { label } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { mask } from "../../bench/workloads.js";
import { sharedDevice, watch } from "../support/gpu.js";

test("calls of several engines share submissions, and an aborted one leaves the others right", async (context) => {
  const device = await sharedDevice();
  const engines = await Promise.all([0, 1, 2, 3].map(() => openGpu({ device })));
  context.after(() => engines.forEach((engine) => engine.dispose()));
  const grids = engines.map((_, at) => mask([40 + at, 70], 0.3 + at / 10));
  const sizes = [];
  await engines[0].label(grids[0]);
  watch(context, device.queue, "submit", ([buffers]) => sizes.push(buffers.length));
  for (let round = 0; round < 3; round++) {
    const controller = new AbortController();
    const calls = engines.map((engine, at) =>
      engine.label(grids[at], at === round ? { signal: controller.signal } : {}),
    );
    setImmediate(() => controller.abort());
    await assert.rejects(calls[round], { name: "AbortError" });
    for (const [at, call] of calls.entries())
      if (at !== round) assert.deepEqual(await call, await label(grids[at]));
  }
  assert.ok(Math.max(...sizes) >= 3, `submissions of ${sizes}`);
});
