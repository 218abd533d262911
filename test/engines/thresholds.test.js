import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { openCpu } from "vicinal";
import { readGrid } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { findThreshold } from "../oracles/filter.js";
import { assertClose, assertRefused, assertSame, forAll } from "../support/checks.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import {
  ARRAY_TYPES,
  grids,
  intensities,
  oneOf,
  periodicOptions,
  seeds,
  withOptions,
} from "../support/grids.js";

const alone = await openCpu({ threads: 1 });

const random = (seed) => hash(seed) / 2 ** 32;

/** A dark background with a long bright tail, from `least` to about `least + span`. */
function skewed(Type, seed, least, span) {
  const cast = Type.name.startsWith("Big") ? (value) => BigInt(Math.floor(value)) : Number;
  const shadeAt = (at) => 0.15 * random(seed + 2 * at) + 0.85 * random(seed + 2 * at + 1) ** 6;
  const data = Type.from({ length: 3000 }, (_, at) => cast(least + span * shadeAt(at)));
  return { data, shape: [50, 60] };
}

const countOf = ({ data }, threshold = 0) => data.filter((value) => value > threshold).length;

forEachEngine((open) => {
  test("findThreshold equals brute force on every type, and gives the same bits everywhere", async () => {
    const engine = await open();
    const cases = fc.tuple(
      oneOf(...ARRAY_TYPES),
      seeds,
      oneOf(0, 3, -20),
      oneOf(9, 100, 5000, 1e9),
    );
    await forAll(
      cases,
      async (recipe) => {
        const [Type, , least, span] = recipe;
        fc.pre(least >= 0 || !Type.name.includes("Uint"));
        const grid = skewed(...recipe);
        const hasFewValues = !Type.name.startsWith("Float") && span < 1e9;
        for (const method of ["li", "triangle"]) {
          const found = await engine.findThreshold(grid, { method });
          assert.equal(found, await alone.findThreshold(grid, { method }));
          if (method === "triangle" && !hasFewValues) continue;
          const expected = findThreshold(grid, { method });
          assertClose([found], [expected], method, () => Math.abs(expected) + span / 1000);
        }
      },
      120,
    );
  });

  test("Li's iteration stops at half the least gap between floats, at any scale", async () => {
    const engine = await open();
    const { data, shape } = skewed(Uint8Array, 5, 0, 60);
    const expected = findThreshold({ data, shape }, { method: "li" });
    for (const scale of [1, 1 / 255, 1e-310, 2e306]) {
      const scaled = { data: Float64Array.from(data, (value) => value * scale), shape };
      assertClose([(await engine.findThreshold(scaled, { method: "li" })) / scale], [expected]);
    }
  });

  test("the triangle method counts the empty bins between integers that lie far apart", async () => {
    const data = Int32Array.of(-5, -5, -5, 0, 0, 3e6);
    assert.equal(
      await (await open()).findThreshold({ data, shape: [2, 3] }, { method: "triangle" }),
      -4,
    );
  });

  test("findThreshold gives a flat grid's value, and explains a grid without one", async () => {
    const engine = await open();
    const flat = { data: Float32Array.of(7, NaN, 7, Infinity), shape: [2, 2] };
    const blank = { data: Float32Array.of(NaN), shape: [1, 1] };
    for (const method of ["otsu", "li", "triangle"]) {
      assert.equal(await engine.findThreshold(flat, { method }), 7);
      await assertRefused(
        () => engine.findThreshold(blank, { method }),
        "invalid-input",
        /no finite value/,
      );
    }
    await assertRefused(
      () => engine.findThreshold(flat, { method: "yen" }),
      "invalid-input",
      /method must be one of/,
    );
  });

  test("localThreshold equals brute force in random cases, and gives the same bits everywhere", async () => {
    const engine = await open();
    const inputs = grids(900, [0.5, 0.9]).chain((grid) =>
      oneOf(true, false).chain((isFew) => (isFew ? fc.constant(grid) : intensities(grid.shape))),
    );
    const calls = withOptions(inputs, (grid) => [
      fc.record({
        sigma: oneOf(0.6, 2, 9),
        offset: oneOf(0, 0.1, -30),
        periodic: periodicOptions(grid),
      }),
    ]);
    await assertRandomCases(engine, "localThreshold", calls, 40);
    await forAll(calls, async (args) =>
      assertSame(
        (await engine.localThreshold(...args)).data,
        (await alone.localThreshold(...args)).data,
      ),
    );
  });

  test("localThreshold finds nothing in a flat grid", async () => {
    const engine = await open();
    for (const Type of [Uint8Array, Float32Array, Float64Array]) {
      for (const value of [7.1, 7.3]) {
        assert.equal(
          countOf(
            await engine.localThreshold(
              gridOf([20, 30], () => value, Type),
              { sigma: 2 },
            ),
          ),
          0,
        );
      }
    }
  });

  test(
    "findThreshold and localThreshold agree with scikit-image and SciPy on real images",
    NEEDS_CORPUS,
    async () => {
      const engine = await open();
      const expected = {
        "plate/site_D.tif": { otsu: [31, 120_491], li: [19.679, 155_408], triangle: [15, 168_438] },
        "plate/site_F.tif": { otsu: [24, 153_289], li: [21.966, 198_901], triangle: [45, 11_056] },
      };
      for (const [name, methods] of Object.entries(expected)) {
        const image = await readGrid(jobFile(name));
        for (const [method, answer] of Object.entries(methods)) {
          const found = await engine.findThreshold(image, { method });
          assert.deepEqual([Number(found.toFixed(3)), countOf(image, found)], answer);
        }
      }
      const nuclei = await readGrid(jobFile("plate/site_D.tif"));
      const count = countOf(await engine.localThreshold(nuclei, { sigma: 15, offset: 5 }));
      assert.ok(Math.abs(count / 122_085 - 1) <= 1e-3, `${count} pixels`);
    },
  );
});
