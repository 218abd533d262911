import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readGrid } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { USAGE } from "../../dist/gpu/buffers.js";
import { assertRandomCases } from "../operations/random.js";
import { positionOf } from "../oracles/cells.js";
import { median } from "../oracles/filter.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  intensities,
  oneOf,
  optional,
  periodicOptions,
  withOptions,
} from "../support/grids.js";

const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(1, 1, 2, 3))));

/** Few values with many ties and extreme ones, or values that all differ. */
const inputs = grids(500, [0.5, 0.9, 1], spacings).chain((grid) =>
  fc.oneof(fc.constant(grid), intensities(grid.shape)),
);

const calls = withOptions(inputs, (grid) => [
  fc.record({
    radius: oneOf(0, 1, 1, 2, 2.5, 3, 4, ...(grid.shape.length === 2 ? [7, 12] : [])),
    periodic: periodicOptions(grid),
  }),
]);

/** The median at one pixel whose window lies inside the grid. */
function medianAt({ data, shape }, pixel, radius) {
  const window = shape.reduce(
    (pixels, _, axis) => {
      const stride = shape.slice(axis + 1).reduce((a, b) => a * b, 1);
      const offsets = Array.from({ length: 2 * radius + 1 }, (_, at) => (at - radius) * stride);
      return pixels.flatMap((at) => offsets.map((offset) => at + offset));
    },
    [pixel],
  );
  return Float64Array.from(window, (at) => data[at]).sort()[window.length >> 1];
}

forEachEngine((open, { backend }) => {
  if (backend === "gpu") {
    test("median writes into a wrapped buffer that allows no copies", async (context) => {
      const gpu = await open();
      const grid = gridOf([8, 12], (x, y) => hash(x + 12 * y));
      const buffer = gpu.device.createBuffer({ size: 96, usage: USAGE.STORAGE });
      const [input, out] = [
        await gpu.upload(grid),
        gpu.wrap(buffer, { dtype: "uint8", shape: [8, 12] }),
      ];
      context.after(() => [input.dispose(), buffer.destroy()]);
      const found = await gpu.download(await gpu.median(input, { radius: 1, out }));
      assertSame(found.data, median(grid, { radius: 1 }));
    });
  }

  test("median equals brute force in random cases", async () => {
    await assertRandomCases(await open(), "median", calls, 120);
  });

  test("median is right throughout grids of many tiles", async () => {
    const engine = await open();
    for (const [shape, Type, radius] of [
      [largeShape(701, 803), Uint16Array, 2],
      [largeShape(43, 121, 131), Uint16Array, 1],
      [largeShape(301, 403).map((side) => side >> 1), Float32Array, 11],
    ]) {
      const grid = gridOf(shape, (x, y, z) => hash(x + 1000 * y + 1e6 * z) % 60_000, Type);
      const { data } = await engine.median(grid, { radius });
      const isInside = (at, axis) => at >= radius && at < shape[axis] - radius;
      const pixels = Array.from({ length: 3000 }, (_, at) => hash(at) % data.length).filter(
        (pixel) => positionOf(shape, pixel).every(isInside),
      );
      assertSame(
        pixels.map((pixel) => data[pixel]),
        pixels.map((pixel) => medianAt(grid, pixel, radius)),
      );
    }
  });

  test("median leaves NaN out, and takes the upper of two middle values", async () => {
    const grid = { data: Float32Array.of(1, 5, NaN, 9, 2, 3), shape: [1, 6] };
    assertSame((await (await open()).median(grid, { radius: 1 })).data, [1, 5, NaN, 9, 3, 3]);
  });

  test("median explains a window above its limit", async () => {
    const [engine, grid] = [await open(), gridOf([4, 6], () => 1)];
    await assertRefused(
      () => engine.median(grid, { radius: 128 }),
      "too-large",
      /window of 257 × 257/,
    );
  });

  test("median gives SciPy's sum on a real image", NEEDS_CORPUS, async () => {
    const image = await readGrid(jobFile("plate/site_F.tif"));
    const { data } = await (await open()).median(image, { radius: 2 });
    assert.equal(
      data.reduce((sum, value) => sum + value, 0),
      9_036_423,
    );
  });
});
