// The chunked filters and thresholds against memory, which the engines' own tests hold to brute force.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as memory from "vicinal";
import * as chunked from "vicinal/chunked";
import { readGrid, writeGrid } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { freshPaths, writeStore } from "../chunked/stores.js";
import { assertRefused, assertSame, forAll } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { lendSharedDevice } from "../support/gpu.js";
import {
  grids,
  gridsOfShape,
  intensities,
  maskOptions,
  oneOf,
  optional,
  valuesIn,
} from "../support/grids.js";

/** Up to about three chunks an axis, with every remainder. */
const cuts = ({ shape }) =>
  fc.tuple(
    ...shape.map((side) => fc.noBias(fc.integer({ min: Math.ceil(side / 3), max: side + 1 }))),
  );

const inputs = grids(600, [0.6, 0.9]).chain((grid) =>
  fc.oneof(fc.constant(grid), intensities(grid.shape)),
);

const OPTIONS = {
  median: () => fc.record({ radius: oneOf(1, 2, 4) }),
  localThreshold: () => fc.record({ sigma: oneOf(0.7, 2), offset: oneOf(0, 0.5) }),
  relabel: (grid) =>
    fc.oneof(
      maskOptions(grid, "background"),
      fc.record({
        keep: optional(fc.array(valuesIn(grid))),
        map: fc.tuple(fc.tuple(valuesIn(grid), valuesIn(grid))),
      }),
    ),
  combine: () => fc.record({ keep: oneOf("inside", "outside") }),
  crop: ({ shape }) =>
    fc.record({
      box: fc.tuple(
        ...shape.map((side) =>
          fc.nat(side - 1).chain((start) => oneOf([start, Infinity], [start >> 1, start + 1])),
        ),
      ),
    }),
};

const casesOf = (optionsOf) =>
  inputs.chain((grid) =>
    fc.tuple(
      fc.constant(grid),
      gridsOfShape(grid.shape, [0.5]),
      cuts(grid),
      cuts(grid),
      optionsOf(grid),
    ),
  );

forEachEngine((_, { name: engineName, backend }) => {
  if (engineName === "cpu-threads") return;

  for (const [name, optionsOf] of Object.entries(OPTIONS)) {
    test(`${name} in chunks equals memory`, async (context) => {
      if (engineName === "gpu-default-limits") await lendSharedDevice(context);
      const fresh = freshPaths(context);
      const check = async ([grid, mask, stored, chunks, options]) => {
        const given = name === "combine" ? [grid, mask] : [grid];
        const [paths, output] = [given.map((one) => writeStore(fresh(), one, stored)), fresh()];
        const facts = await chunked[name](...paths, { ...options, backend, chunks, output });
        const [found, expected] = [await readGrid(output), await memory[name](...given, options)];
        assert.deepEqual([found.shape, facts.shape], [expected.shape, expected.shape]);
        assertSame(found.data, expected.data, name);
      };
      await forAll(casesOf(optionsOf), check, 12);
    });
  }

  if (backend === "gpu") return;

  test("findThreshold in chunks equals memory", async (context) => {
    const fresh = freshPaths(context);
    const check = async ([grid, , stored, chunks, { method }]) => {
      const found = chunked.findThreshold(writeStore(fresh(), grid, stored), { method, chunks });
      const { min, max } = await memory.extremes(grid);
      const isWide = !grid.data.constructor.name.startsWith("Float") && max - min > 2 ** 20;
      if (isWide && method !== "li") await assertRefused(found, "too-large", /span more than 2²⁰/);
      else assert.equal(await found, await memory.findThreshold(grid, { method }));
    };
    await forAll(
      casesOf(() => fc.record({ method: oneOf("otsu", "li", "li", "triangle") })),
      check,
      30,
    );
  });

  test("a part that is cropped in chunks keeps its place, and a mask of another shape is explained", async (context) => {
    const fresh = freshPaths(context);
    const [input, output] = [`${fresh()}.zarr`, `${fresh()}.zarr`];
    const grid = gridOf([9, 12], (x, y) => hash(x + 12 * y));
    await writeGrid(input, {
      ...grid,
      spacing: [2, 3],
      meta: { format: "zarr", origin: [10, 20] },
    });
    const { meta } = await chunked.crop(input, {
      box: [
        [4, 8],
        [5, Infinity],
      ],
      output,
    });
    assert.deepEqual(
      [meta.origin, (await readGrid(output)).meta.origin],
      [
        [18, 35],
        [18, 35],
      ],
    );
    await assertRefused(
      chunked.combine(input, output, { output: fresh() }),
      "invalid-input",
      /mask is 4 × 7/,
    );
  });
});
