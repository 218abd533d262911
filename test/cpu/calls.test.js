// Calls large enough to cross slabs, bands and tasks, and to be shared among threads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { openCpu } from "vicinal";
import { gridOf, hash, mask, multiValued, scanCloud, siteMask } from "../../bench/workloads.js";
import * as distanceOracle from "../oracles/distance.js";
import * as labelOracle from "../oracles/label.js";
import { neighborsOf, pointsOf } from "../oracles/points.js";
import { arraysIn, assertClose, assertSame } from "../support/checks.js";

const SLAB_CELLS = 65_536;
const [alone, team] = [await openCpu({ threads: 1 }), await openCpu({ threads: 4 })];

async function assertLabels(grid, options) {
  const [actual, expected] = [await team.label(grid, options), labelOracle.label(grid, options)];
  assert.equal(actual.count, expected.count);
  assertSame(actual.labels.data, expected.data);
}

test("runs that end before, at and after the end of a slab", async () => {
  for (const extra of [-1, 0, 1, 65]) {
    await assertLabels(multiValued([1, SLAB_CELLS + extra], 0.9, 3));
  }
});

test("a value that changes just where a slab ends", async () => {
  await assertLabels(gridOf([1, 2 * SLAB_CELLS], (x) => (x < SLAB_CELLS ? 7 : 9), Uint16Array));
});

test("more contacts in a row than are listed at once", async () => {
  await assertLabels(gridOf([4, 5000], (x, y) => 1 + ((x + y) % 2)));
});

test("volumes several chunks wide, where most contacts are implied by others", async () => {
  for (const density of [0.08, 0.12, 0.3]) await assertLabels(mask([9, 11, 171], density));
  await assertLabels(mask([12, 12, 171], 0.1, 3));
});

test("a grid passes through memory far smaller than itself", async () => {
  const grid = gridOf([1500, 1500], (x, y) => +(hash(x + 1500 * y) % 50_000 !== 0), Float64Array);
  const { data } = await team.distanceTransform(grid);
  assert.ok(team.memory.scratchBytes < grid.data.byteLength / 3);
  const siteOf = distanceOracle.siteFinder(grid);
  const cells = Array.from({ length: 34 }, (_, slab) => (slab + 1) * SLAB_CELLS - (slab % 2));
  assertClose(
    cells.map((cell) => data[cell]),
    cells.map((cell) => Math.sqrt(siteOf(cell).squared)),
  );
});

test("rows land in their queries' places, from one thread or from many", async () => {
  const cloud = scanCloud(20_000).fill(NaN, 30, 33);
  const points = pointsOf(cloud);
  const radius = Float64Array.from(points, (_, index) => 0.1 * (index % 6));
  const results = [];
  for (const engine of [alone, team]) {
    const tree = await engine.buildOctree(cloud);
    const near = await tree.nearest("self", { k: 7, excludeSelf: true });
    const lists = await tree.within("self", { radius, limit: 120 });
    tree.dispose();
    for (let query = 11; query < points.length; query += 1999) {
      const found = neighborsOf(points, points[query]).map(({ index }) => index);
      assert.deepEqual([...near.indices.subarray(7 * query, 7 * query + 7)], found.slice(1, 8));
      const inReach = neighborsOf(points, points[query], radius[query]).length;
      const list = lists.indices.subarray(lists.offsets[query], lists.offsets[query + 1]);
      assert.deepEqual([...list], found.slice(0, Math.min(inReach, 120)));
    }
    results.push(arraysIn({ near, lists }));
  }
  results[0].forEach((array, at) => assertSame(results[1][at], array));
});

test("an engine's memory counts its trees' searches, with the copy of a result", async () => {
  const holdsCopy = async (engine) => {
    const tree = await engine.buildOctree(scanCloud(20_000));
    const { indices } = await tree.nearest("self", { k: 32 });
    tree.dispose();
    return engine.memory.scratchBytes >= 2 * indices.byteLength;
  };
  assert.deepEqual([await holdsCopy(alone), await holdsCopy(team)], [false, true]);
});

test("calls at the same time, on several engines, give what they give alone", async () => {
  const [image, volume, cloud] = [
    mask([900, 700], 0.45),
    siteMask([70, 90, 100], 0.001),
    scanCloud(30_000),
  ];
  const calls = [
    (engine, options) => engine.label(image, options),
    (engine, options) => engine.voronoi(volume, options),
    (engine, options) => engine.cluster(cloud, { radius: 0.3, minPoints: 4, ...options }),
    (engine, options) => engine.regions(image, options),
  ];
  const expected = [];
  for (const call of calls) expected.push(arraysIn(await call(alone)));
  // After a pause, the next call reports progress from its first task.
  await setTimeout(50);
  const controller = new AbortController();
  const aborted = calls[1](team, {
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  const running = [team, alone, team].flatMap((engine) => calls.map((call) => call(engine)));
  await assert.rejects(aborted, { name: "AbortError" });
  (await Promise.all(running)).forEach((result, at) => {
    arraysIn(result).forEach((array, part) => assertSame(array, expected[at % calls.length][part]));
  });
  assert.equal(team.memory.bytes, 0);
});
