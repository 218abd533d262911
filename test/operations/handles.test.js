// Every operation on data that stays on the GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { arraysIn } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { disposeAll, isHandle } from "../support/gpu.js";
import { GPU_ROWS, uploadCase } from "./on-gpu.js";
import { assertAnswer, readResult, reusedParts, withCall } from "./run.js";

function handlesIn(result) {
  if (isHandle(result)) return [result];
  const hasParts = typeof result === "object" && !ArrayBuffer.isView(result);
  return hasParts ? Object.values(result).flatMap(handlesIn) : [];
}

async function assertOnHandles(gpu, row, given) {
  const uploaded = await uploadCase(gpu, given);
  const result = await withCall(gpu, row, uploaded.inputs, (call) => call(uploaded.options));
  const misplaced = row.givesHostArrays
    ? handlesIn(result)
    : arraysIn(reusedParts({ madeAnew: row.staysOnHost }, result));
  assert.equal(misplaced.length, 0, "a part of the result is in the wrong memory");
  assertAnswer(row, given, await readResult(gpu, row, result));
  disposeAll([uploaded, result]);
}

async function assertLoops(gpu, row) {
  const [given] = row.cases;
  const { inputs, options } = await uploadCase(gpu, given);
  await withCall(gpu, row, inputs, async (call) => {
    disposeAll(await call(options));
    const { allocations } = gpu.memory;
    const out = await call(options);
    assert.equal(gpu.memory.allocations, allocations);
    const buffers = handlesIn(out).map(({ buffer }) => buffer);
    assert.ok(buffers.length > 0);
    for (const buffer of buffers) {
      gpu.device.queue.writeBuffer(buffer, 0, new Uint8Array(buffer.size).fill(0x55));
    }
    const again = await call({ ...options, out });
    assert.ok(handlesIn(reusedParts(row, again)).every(({ buffer }) => buffers.includes(buffer)));
    assertAnswer(row, given, await readResult(gpu, row, again));
    disposeAll([inputs, options, out, again]);
  });
}

forEachEngine((open, { backend }) => {
  for (const row of backend === "gpu" ? GPU_ROWS : []) {
    test(`${row.name} gives the oracle's answers for handles`, async () => {
      for (const given of row.cases) await assertOnHandles(await open(), row, given);
    });

    if (row.givesHostArrays || !row.callOptions.includes("out")) continue;
    test(`${row.name} allocates nothing in a loop, and writes into the handles of out`, async () => {
      await assertLoops(await open(), row);
    });
  }
});
