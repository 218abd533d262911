import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readGrid } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import { grids, oneOf, withOptions } from "../support/grids.js";

const calls = withOptions(grids(900, [0.4, 0.6, 0.8, 0.95]), ({ shape }) => [
  fc.record({
    periodic: fc.tuple(...shape.map(() => oneOf(true, true, false))),
    perLabel: fc.boolean(),
  }),
]);

const countOf = ({ data }) => data.filter(Boolean).length;

forEachEngine((open) => {
  test("fillHoles with wrapped edges equals brute force in random cases", async () => {
    await assertRandomCases(await open(), "fillHoles", calls, 150);
  });

  test("fillHoles leaves a channel that winds around both axes, and fills it once it is blocked", async () => {
    const engine = await open();
    const channel = gridOf([8, 8], (x, y) => (x - y + 8) % 8 > 1);
    assert.equal(countOf(await engine.fillHoles(channel, { periodic: true })), 48);
    channel.data[3 * 8 + 3] = 1;
    assert.equal(countOf(await engine.fillHoles(channel, { periodic: true })), 64);
  });

  test("fillHoles fills a ring that lies across the edges", NEEDS_CORPUS, async () => {
    const ring = await readGrid(jobFile("../faults/files/wrapped-ring.npy"));
    for (const perLabel of [false, true]) {
      assert.equal(countOf(await (await open()).fillHoles(ring, { periodic: true, perLabel })), 81);
    }
  });
});
