import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { finiteStatistics } from "../../dist/ops/change/statistics.js";
import { forAll } from "../support/checks.js";

test("the summary of a change has the values that sorting gives", () => {
  const value = fc.oneof(
    fc.float(),
    fc.float({ min: -1.25, max: -1 }),
    fc.constantFrom(NaN, 0, -0),
  );
  const check = (list) => {
    const values = Float32Array.of(1, ...list);
    const sorted = values.filter(Number.isFinite).sort();
    assert.deepEqual(finiteStatistics(values), {
      count: sorted.length,
      min: sorted[0],
      median: sorted[sorted.length >> 1],
      max: sorted.at(-1),
    });
  };
  return forAll(fc.array(value, { maxLength: 60, size: "max" }), check, 200);
});
