import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readGrid } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { extremes } from "../oracles/pixels.js";
import { assertRefused, assertSame, forAll } from "../support/checks.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  gridsOfShape,
  maskOptions,
  oneOf,
  optional,
  valuesIn,
  withOptions,
} from "../support/grids.js";

const someGrids = () => grids(900, [0.5, 0.9, 1]);

const rangeIn = (length) =>
  fc
    .tuple(fc.nat(length - 1), fc.nat(length - 1))
    .map((ends) => [Math.min(...ends), Math.max(...ends) + 1]);

const RANDOM_CALLS = {
  relabel: withOptions(someGrids(), (grid) => [
    maskOptions(grid, "background"),
    fc.record({
      keep: optional(fc.array(fc.oneof(valuesIn(grid), oneOf(0.5, -1, 1e30)))),
      map: optional(
        fc.uniqueArray(fc.tuple(valuesIn(grid), valuesIn(grid)), {
          comparator: ([a], [b]) => a === b,
        }),
      ),
      binary: oneOf(false, false, true),
    }),
  ]),
  combine: someGrids().chain((grid) =>
    fc.tuple(
      fc.constant(grid),
      gridsOfShape(grid.shape, [0.5]),
      fc.record({ keep: oneOf("inside", "outside") }),
    ),
  ),
  crop: withOptions(someGrids(), ({ shape }) => [
    fc.record({ box: fc.tuple(...shape.map(rangeIn)) }),
  ]),
};

const sumOf = ({ data }) => data.reduce((sum, value) => sum + value, 0);

forEachEngine((open) => {
  for (const [name, calls] of Object.entries(RANDOM_CALLS)) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, calls, 150);
    });
  }

  test("extremes equals brute force in random cases", async () => {
    const engine = await open();
    const calls = withOptions(someGrids(), (grid) => [maskOptions(grid, "background")]);
    const check = async (args) =>
      assert.deepEqual(await engine.extremes(...args), extremes(...args));
    await forAll(calls, check, 150);
  });

  test("extremes covers the infinities, and finds nothing among NaN or in an empty grid", async () => {
    const engine = await open();
    const of = (...values) =>
      engine.extremes({ data: Float32Array.from(values), shape: [1, values.length] });
    assert.deepEqual(await of(NaN, Infinity, -0), { min: 0, max: Infinity });
    assert.deepEqual(await of(NaN), { min: Infinity, max: -Infinity });
    assert.deepEqual(await of(), { min: Infinity, max: -Infinity });
  });

  test("relabel, combine and crop work through a large grid with many labels", async () => {
    const engine = await open();
    const shape = largeShape(900, 1100);
    const grid = gridOf(shape, (x, y) => hash(x + 2000 * y) % 200_000, Uint32Array);
    const map = Array.from({ length: 100_000 }, (_, at) => [2 * at, hash(at)]);
    const mapped = await engine.relabel(grid, { map });
    assertSame(
      mapped.data,
      grid.data.map((value) => (value % 2 ? value : hash(value / 2))),
    );
    const mask = await engine.relabel(grid, { threshold: 70_000 });
    const inside = await engine.combine(grid, mask);
    assertSame(
      inside.data,
      grid.data.map((value) => (value > 70_000 ? value : 0)),
    );
    const part = await engine.crop(grid, {
      box: [
        [0, Infinity],
        [1, Infinity],
      ],
    });
    assertSame(
      part.data,
      grid.data.filter((_, at) => at % shape[1] > 0),
    );
  });

  test("relabel, combine and crop explain bad options", async () => {
    const engine = await open();
    const grid = gridOf([4, 6], (x) => x);
    for (const [call, options, message] of [
      ["relabel", { map: [[1, 256]] }, /map gives 256, which the grid's type, uint8, cannot hold/],
      ["relabel", { map: [[1, 0.5]] }, /map gives 0.5/],
      [
        "relabel",
        {
          map: [
            [1, 2],
            [1, 3],
          ],
        },
        /map gives 1 two different values/,
      ],
      ["relabel", { map: [1, 2] }, /map must be a list of \[from, to\].* but holds 1/],
      ["relabel", { keep: 3 }, /keep must be a list/],
      ["crop", {}, /box must be a list/],
      ["crop", { box: [[0, 2]] }, /box must have 2 ranges for a 4 × 6 grid/],
      [
        "crop",
        {
          box: [
            [0, 2],
            [3, 3],
          ],
        },
        /with the start below the end, but holds \[3, 3\]/,
      ],
      [
        "crop",
        {
          box: [
            [0, 5],
            [0, 2],
          ],
        },
        /from 0 to 5 along y, which leaves the 4 × 6 grid/,
      ],
      [
        "crop",
        {
          box: [
            [0, 2],
            [6, Infinity],
          ],
        },
        /along x, which leaves/,
      ],
    ]) {
      await assertRefused(() => engine[call](grid, options), "invalid-input", message);
    }
    const other = gridOf([6, 4], () => 1);
    await assertRefused(() => engine.combine(grid, other), "invalid-input", /mask is 6 × 4/);
  });

  test("crop and combine give NumPy's sums on a real image", NEEDS_CORPUS, async () => {
    const engine = await open();
    const image = await readGrid(jobFile("plate/site_F.tif"));
    const seeds = await readGrid(jobFile("plate/site_seeds.tif"));
    assert.equal(
      sumOf(
        await engine.crop(image, {
          box: [
            [100, 300],
            [50, 250],
          ],
        }),
      ),
      843_377,
    );
    assert.equal(sumOf(await engine.combine(image, seeds, { keep: "inside" })), 2_936_347);
    assert.equal(sumOf(await engine.combine(image, seeds, { keep: "outside" })), 6_186_964);
  });
});
