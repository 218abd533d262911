// Work of many parts, and work that cannot be split, on a device that reports tiny limits.
// test/operations splits every operation, with each option, into a few parts.
import { after, test } from "node:test";
import { openCpu } from "vicinal";
import * as workloads from "../../bench/workloads.js";
import { assertAgree, assertRefused } from "../support/checks.js";
import { downloaded, openLimitedGpu } from "../support/gpu.js";
import { WIDE_SHAPES } from "../support/grids.js";

const { mask, multiValued, siteMask, surveyCloud, uniformCloud } = workloads;
const cpu = await openCpu({ threads: 1 });
const gpu = await openLimitedGpu({ maxStorageBufferBindingSize: 2 ** 16, maxBufferSize: 2 ** 19 });
after(() => gpu.dispose());

for (const [method, grid, options] of [
  ["label", mask([210, 236], 0.42), { periodic: true }],
  ["label", multiValued([44, 36, 40], 0.4), { minSize: 3 }],
  ["label", mask([2, 40_000], 0.6)],
  ["voronoi", siteMask([44, 36, 40], 0.001), { spacing: [3, 1, 1] }],
  ...WIDE_SHAPES.map((grid) => ["thickness", grid]),
]) {
  test(`${method} of a ${grid.shape.join(" × ")} grid`, async () => {
    const expected = await cpu[method](grid, options);
    assertAgree(await gpu[method](grid, options), expected);
    assertAgree(
      await downloaded(gpu, await gpu[method](await gpu.upload(grid), options)),
      expected,
    );
  });
}

test("many queries and long results", async () => {
  const cloud = uniformCloud(3000);
  const others = uniformCloud(5000).reverse();
  const [own, reference] = [await gpu.buildOctree(cloud), await cpu.buildOctree(cloud)];
  for (const queries of ["self", others]) {
    const size = queries === "self" ? 3000 : 5000;
    const radius = Array.from({ length: size }, (_, row) => 0.05 + (row % 5) / 50);
    for (const [method, options] of [
      ["nearest", { k: 16, excludeSelf: queries === "self" }],
      ["within", { radius }],
      ["count", { radius }],
    ]) {
      const expected = await reference[method](queries, options);
      assertAgree(await own[method](queries, options), expected);
      if (queries === "self") continue;
      const found = await own[method](await gpu.uploadPoints(queries), options);
      assertAgree(await downloaded(gpu, found), expected);
    }
  }
  const boxes = Array.from({ length: 800 }, (_, box) => [0, 0, box / 800, 0.3, 0.3, 1]).flat();
  assertAgree(await own.inBox(boxes), await reference.inBox(boxes));
  assertAgree(await gpu.outliers(own, { k: 16 }), await cpu.outliers(reference, { k: 16 }));
});

test("clouds of more points than a binding holds", async () => {
  await assertRefused(() => gpu.buildOctree(uniformCloud(5000)), "too-large", /5000 points/);
  await assertRefused(() => gpu.buildOctree(surveyCloud(2000)), "too-large", /use the CPU/);
});

test("a handle beyond one buffer is refused", async () => {
  await assertRefused(() => gpu.upload(mask([1000, 1000], 0.5)), "too-large", /host arrays/);
});
