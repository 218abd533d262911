// Searches that outgrow the registers or the stack. Bindings hold candidates for some 50 queries.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { TUNING } from "#internal/points/gpu/tuning.js";
import * as workloads from "../../bench/workloads.js";
import * as oracle from "../oracles/points.js";
import { assertNeighbors, withTree } from "../support/clouds.js";
import { openLimitedGpu, watch } from "../support/gpu.js";

const { cloudOf, duplicatesCloud, latticeCloud, scanCloud, surveyCloud, uniformCloud } = workloads;
const { pointsOf } = oracle;
const gpu = await openLimitedGpu({ maxStorageBufferBindingSize: 2 ** 15 });
after(() => gpu.dispose());

const twoSpecks = (x, y, z, index) => [x + (index % 9 ? 0 : 300), y, z];
/** All but the first point are equally far from it. */
const shell = (x, y, z, index) => [0, 1, 2].map((axis) => (index && index % 3 === axis ? 1 : 0));
const noData = Float64Array.from(uniformCloud(300)).fill(Number.MAX_VALUE, 0, 4);

for (const [name, cloud, options, needsHeap = false] of [
  ["a uniform cloud with gaps", uniformCloud(700).fill(NaN, 30, 60), { k: 100 }],
  ["a scan", scanCloud(250), { k: 65, excludeSelf: true }],
  ["a lattice", latticeCloud(729), { k: 100 }],
  ["a lattice, with the reach on a tie", latticeCloud(729), { k: 100, maxDistance: 3 }],
  ["near ties", latticeCloud(343).map((value) => 0.1 * value), { k: 70 }],
  ["duplicates", duplicatesCloud(250, 170), { k: 70, excludeSelf: true }],
  ["a speck that is too small, far from another", cloudOf(600, twoSpecks), { k: 80 }],
  ["fewer points than k", uniformCloud(90), { k: 100 }],
  ["survey coordinates", surveyCloud(400, 0.02), { k: 70, maxDistance: 0.008 }],
  ["more ties than there is room for", cloudOf(400, shell), { k: 70 }, true],
  ["no-data values", noData, { k: 70 }, true],
]) {
  test(`long rows of ${name} equal brute force`, async (context) => {
    const passes = new Set();
    const sample = gpu.device.createCommandEncoder().beginComputePass();
    watch(context, sample, "setPipeline", ([{ label }]) => passes.add(label));
    const queries = options.excludeSelf ? cloud : cloud.slice(0, 3 * 70);
    const found = await withTree(gpu, cloud, (tree) =>
      tree.nearest(options.excludeSelf ? "self" : queries, options),
    );
    assertNeighbors(found, oracle.nearest(pointsOf(cloud), pointsOf(queries), options));
    // The heap gives the same answers, many times as slowly.
    assert.equal([...passes].join().includes("settle"), needsHeap);
  });
}

test("a search whose stack overflows is repeated without one", async (context) => {
  const { stackDepth } = TUNING;
  TUNING.stackDepth = 1;
  context.after(() => (TUNING.stackDepth = stackDepth));
  const cloud = uniformCloud(600);
  const queries = cloud.slice(0, 3 * 40).map((value) => 1 - value);
  const found = await withTree(gpu, cloud, (tree) => tree.nearest(queries, { k: 4 }));
  assertNeighbors(found, oracle.nearest(pointsOf(cloud), pointsOf(queries), { k: 4 }));
});

test("long rows of other queries, near and far, with a limit for each", async () => {
  const cloud = uniformCloud(1500);
  const queries = Float64Array.from(uniformCloud(60), (at, place) => at * 1.3 ** (place / 3) + 0.1);
  const [points, queryPoints] = [pointsOf(cloud), pointsOf(queries)];
  await withTree(gpu, cloud, async (tree) => {
    const expected = oracle.nearest(points, queryPoints, { k: 100 });
    assertNeighbors(await tree.nearest(queries, { k: 100 }), expected);
    const options = { radius: queryPoints.map((_, row) => 0.1 * row ** 2), limit: 120 };
    assertNeighbors(
      await tree.within(queries, options),
      oracle.within(points, queryPoints, options),
    );
  });
});
