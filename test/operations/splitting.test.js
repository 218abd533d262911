// Every operation on a device that reports a binding smaller than the table's inputs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { forEachEngine } from "../support/engines.js";
import { disposeAll, openLimitedGpu, watch } from "../support/gpu.js";
import { GPU_ROWS, uploadCase } from "./on-gpu.js";
import { answerOf, assertAnswer, assertCase } from "./run.js";

const BINDING_BYTES = 2 ** 13;
const LIMITS = { maxStorageBufferBindingSize: BINDING_BYTES, maxBufferSize: 2 ** 17 };

/** The device has its true limits, so it would not refuse a binding above those that it reports. */
function watchBindings(context, { device }) {
  const seen = { largest: 0 };
  watch(context, device, "createBindGroup", ([{ entries }]) => {
    for (const { resource } of entries) {
      seen.largest = Math.max(seen.largest, resource.size ?? resource.buffer.size);
    }
  });
  return seen;
}

async function assertSplits(context, row) {
  const [roomy, tight] = [await openLimitedGpu(), await openLimitedGpu(LIMITS)];
  context.after(() => disposeAll([roomy, tight]));
  const bindings = watchBindings(context, tight);
  for (const given of row.cases.filter(row.fitsSmallBinding ?? (() => true))) {
    await assertCase(tight, row, given);
    const uploaded = await uploadCase(tight, given);
    assertAnswer(row, given, await answerOf(tight, row, uploaded));
    disposeAll(uploaded);
  }
  assert.ok(bindings.largest <= BINDING_BYTES, `a binding has ${bindings.largest} bytes`);
  if (row.neverSplits) return;
  await assertCase(roomy, row, row.cases[0]);
  assert.ok(bindings.largest > BINDING_BYTES, "the first case is too small to be split");
}

forEachEngine((open, { name }) => {
  for (const row of name === "gpu-default-limits" ? GPU_ROWS : []) {
    test(`${row.name} gives the oracle's answers in parts`, (context) =>
      assertSplits(context, row));
  }
});
