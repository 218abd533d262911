import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as plain from "vicinal";
import * as workloads from "../../bench/workloads.js";
import { positionOf } from "../oracles/cells.js";
import * as oracle from "../oracles/distance.js";
import { assertRandomCases } from "../operations/random.js";
import { assertClose, assertRefused, assertSame, forAll } from "../support/checks.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  maskOptions,
  oneOf,
  optional,
  periodicOptions,
  valuesIn,
  viewOf,
  withOptions,
} from "../support/grids.js";
import { redrawIfTrivial } from "../support/trivial.js";

const { circle, diagonal, filled, gridOf, hash, multiValued, oneSite, siteMask } = workloads;

/** Steps whose squares float64 holds exactly, so that the oracle sees every tie. */
const EXACT_STEPS = [1, 1, 2, 3, 0.5, 1.25, 40];
const WHOLE_STEPS = [1, 1, 2, 4, 7, 40];
const ANY_STEPS = [1, 0.3, 5, 0.7071, Math.PI, 1e-3, 3000];

const spacingsOf = (steps) => (shape) => optional(fc.tuple(...shape.map(() => oneOf(...steps))));
const DENSITIES = [0.02, 0.3, 0.6, 0.9, 0.97, 0.995, 1];
const radii = oneOf(0, 1, 1.5, 2, 3, 5, 12.25, Infinity);
const sometimes = oneOf(undefined, undefined, true);

function cases(steps, partsOf) {
  return withOptions(grids(1200, DENSITIES, spacingsOf(steps)), (grid) => [
    fc.record({
      spacing: optional(spacingsOf(steps)(grid.shape)),
      periodic: periodicOptions(grid),
    }),
    ...partsOf(grid),
  ]);
}

const siteOptions = (grid) => [maskOptions(grid, "sites")];
const distanceOptions = (grid) => [
  ...siteOptions(grid),
  fc.record({ border: sometimes, multiLabel: sometimes }),
];
const signedOptions = (grid) => [...siteOptions(grid), fc.record({ border: sometimes })];
const ballOptions = (grid) => [maskOptions(grid), fc.record({ radius: radii })];
const growthOptions = (grid) => [
  fc.record({ distance: radii, background: optional(valuesIn(grid)) }),
];

/** The first cell, the last, and others at random. */
function sampleOf({ length }, samples) {
  return [0, length - 1, ...Array.from({ length: samples }, (_, at) => hash(at + 1) % length)];
}

/** Compares a sample of cells with brute force, and every cell with the site that it names. */
async function assertSampled(engine, grid, options = {}, samples = 300) {
  const { nearest, distance } = await engine.voronoi(grid, options);
  const find = oracle.siteFinder(grid, options);
  for (const cell of sampleOf(nearest.data, samples)) {
    assert.equal(nearest.data[cell], find(cell).nearest, `site of ${cell} in ${grid.shape}`);
  }
  const squaredBetween = oracle.squaredMetric(grid, options);
  const expected = Float64Array.from(nearest.data, (site, cell) =>
    Math.sqrt(squaredBetween(positionOf(grid.shape, cell), positionOf(grid.shape, site))),
  );
  assertClose(distance.data, expected, `voronoi distance in ${grid.shape}`);
  const plain = await engine.distanceTransform(grid, options);
  assertClose(plain.data, expected, `distance in ${grid.shape}`);
}

const everySeventh = (side) => gridOf([side, side], (x, y) => (y * side + x) % 7);

forEachEngine((open) => {
  for (const [name, runs, steps, partsOf] of [
    ["distanceTransform", 40, ANY_STEPS, distanceOptions],
    ["squaredDistanceTransform", 40, WHOLE_STEPS, distanceOptions],
    ["voronoi", 40, EXACT_STEPS, siteOptions],
    ["signedDistance", 25, ANY_STEPS, signedOptions],
    ["expandLabels", 30, EXACT_STEPS, growthOptions],
    ["dilate", 15, EXACT_STEPS, ballOptions],
    ["erode", 15, EXACT_STEPS, ballOptions],
    ["opening", 15, EXACT_STEPS, ballOptions],
    ["closing", 15, EXACT_STEPS, ballOptions],
  ]) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, cases(steps, partsOf), runs);
    });
  }

  test("voronoi names a site as near as the nearest, at any spacing", async () => {
    const engine = await open();
    await forAll(
      cases(ANY_STEPS, () => []),
      async ([grid, options]) => {
        const expected = oracle.distanceTransform(grid, options);
        redrawIfTrivial(expected);
        const { nearest, distance } = await engine.voronoi(grid, options);
        const squaredBetween = oracle.squaredMetric(grid, options);
        const toSite = Array.from(nearest.data, (site, cell) => {
          if (site < 0) return Infinity;
          assert.equal(expected[site], 0);
          const ends = [cell, site].map((index) => positionOf(grid.shape, index));
          return Math.sqrt(squaredBetween(...ends));
        });
        assertClose(toSite, expected, "distance to the named site");
        assertClose(distance.data, expected, "distance");
      },
      20,
    );
  });

  test("a site at every seventh cell", async () => {
    const engine = await open();
    const grid = everySeventh(64);
    const squared = await engine.squaredDistanceTransform(grid);
    assert.equal(squared.data[3], 8);
    assertSame(squared.data, oracle.squaredDistanceTransform(grid));
    assert.equal((await engine.voronoi(grid)).nearest.data[3], 2 * 64 + 5);
    for (const side of [128, 256]) await assertSampled(engine, everySeventh(side));
    const large = everySeventh(process.env.VICINAL_BRIEF ? 512 : 2048);
    const find = oracle.siteFinder(large);
    const { data } = await engine.squaredDistanceTransform(large);
    for (const cell of sampleOf(data, 20)) assert.equal(data[cell], find(cell).squared);
  });

  test("sites picked by a range of values from padded rows", async () => {
    const engine = await open();
    const values = gridOf([50, 45], (x, y) => hash(45 * y + x) % 3000, Uint16Array);
    await assertSampled(engine, viewOf(values, "padded"), { sites: [1000, 1030] });
  });

  test("no site, all sites, and an empty axis", async () => {
    const engine = await open();
    for (const shape of [
      [33, 70],
      [5, 6, 7],
      [1, 1],
      [0, 4],
      [2, 0, 3],
    ]) {
      const grid = filled(shape);
      const all = (value) => Array(grid.data.length).fill(value);
      assertSame((await engine.distanceTransform(grid)).data, all(Infinity));
      assertSame((await engine.squaredDistanceTransform(grid)).data, all(0xffffffff));
      assertSame((await engine.voronoi(grid)).nearest.data, all(-1));
      assertSame((await engine.signedDistance(grid)).data, all(-Infinity));
      assertSame((await engine.erode(grid, { radius: Infinity })).data, all(1));
      assertSame((await engine.expandLabels(grid, { distance: 2 })).data, all(1));
      const { nearest, distance } = await engine.voronoi(grid, { invert: true });
      assertSame(nearest.data, [...grid.data.keys()]);
      assertSame(distance.data, all(0));
    }
  });

  test("one site, empty rows and slices, collinear sites and a circle", async () => {
    const engine = await open();
    for (const grid of [
      oneSite([211, 307]),
      oneSite([23, 29, 31]),
      gridOf([200, 300], (x, y) => y !== 150 || x % 10),
      gridOf([200, 300], (x, y) => x !== 299 || y % 10),
      gridOf([30, 40, 50], (x, y, z) => z !== 11 || hash(x + 50 * y) % 20),
      diagonal([257, 257]),
      diagonal([37, 37, 37]),
      circle([301, 301]),
      circle([41, 41, 41]),
    ]) {
      await assertSampled(engine, grid);
    }
  });

  test("a lattice of sites, whose ties fall on every place in a block of cells", async () => {
    const engine = await open();
    for (const grid of [
      gridOf([21, 150], (x, y) => x % 6 || y % 10),
      gridOf([150, 21], (x, y) => x % 10 || y % 6),
      gridOf([3, 530], (x) => x % 16 !== 8),
    ]) {
      assertSame((await engine.voronoi(grid)).nearest.data, oracle.voronoi(grid, {}).nearest);
    }
  });

  test("prime sizes, from sparse to dense", async () => {
    const engine = await open();
    await assertSampled(engine, siteMask(largeShape(701, 769), 0.0003));
    await assertSampled(engine, siteMask([211, 1031], 0.5, 16), {}, 100);
    await assertSampled(engine, siteMask(largeShape(67, 83, 101), 0.002), { periodic: true });
  });

  test("sites that are near in some lines and far in others", async () => {
    const engine = await open();
    const patchy = (shape, oneIn) =>
      gridOf(shape, (x, y, z) => {
        const isBare = (x + 2 * y + 40 * z) % 700 > 480;
        return isBare || hash(x + 4099 * (y + 1021 * z)) % oneIn;
      });
    await assertSampled(engine, patchy([40, 2101], 200));
    await assertSampled(engine, patchy([3, 601, 37], 60));
    const wideGap = (x, y) => (y > 30 && y < 290) || hash(x + 4099 * y) % 50;
    await assertSampled(engine, gridOf([320, 1100], wideGap));
    const grid = patchy([24, 521], 150);
    for (const [name, options] of [
      ["squaredDistanceTransform", { border: true }],
      ["signedDistance", {}],
      ["erode", { radius: 9 }],
    ]) {
      assertClose((await engine[name](grid, options)).data, oracle[name](grid, options), name);
    }
  });

  test("long axes", async () => {
    const engine = await open();
    const grids = [
      siteMask([1, 70_000], 0.0005),
      oneSite([70_000, 3]),
      siteMask([5, 1100, 6], 0.0005),
      oneSite([1, 70_000]),
      siteMask([70_000, 3], 0.0005),
      siteMask([5, 33_000], 0.0005),
      siteMask([1100, 5, 6], 0.0005),
      siteMask([5, 6, 1100], 0.0005),
    ];
    for (const grid of process.env.VICINAL_BRIEF ? grids.slice(0, 3) : grids) {
      await assertSampled(engine, grid);
    }
  });

  test("large grids with values, borders and balls", async () => {
    const engine = await open();
    for (const grid of [
      multiValued(largeShape(600, 900), 0.9, 37),
      multiValued(largeShape(70, 80, 100), 0.9, 13),
    ]) {
      const options = { multiLabel: true, border: true };
      const { data } = await engine.squaredDistanceTransform(grid, options);
      const find = oracle.siteFinder(grid, options);
      for (const cell of sampleOf(data, 20)) assert.equal(data[cell], find(cell).squared);
      const squared = await engine.squaredDistanceTransform(grid);
      const eroded = await engine.erode(grid, { radius: 5 });
      assertSame(
        eroded.data,
        Uint8Array.from(squared.data, (value) => value > 25),
      );
    }
  });

  test("squared distances are refused only when one does not fit", async () => {
    const engine = await open();
    const fitting = await engine.squaredDistanceTransform(oneSite([1, 65_536]));
    assert.equal(fitting.data.at(-1), 65_535 ** 2);
    const long = oneSite([1, 70_000]);
    await assertRefused(() => engine.squaredDistanceTransform(long), "too-large", /32 bits/);
    long.data[69_999] = 0;
    assert.equal((await engine.squaredDistanceTransform(long)).data[35_000], 34_999 ** 2);
    const coarse = () => engine.squaredDistanceTransform(oneSite([2, 9]), { spacing: [1e4, 1e4] });
    await assertRefused(coarse, "too-large", /32 bits/);
  });

  test("spacing in a whole ratio breaks ties exactly", async () => {
    const engine = await open();
    const grid = siteMask([40, 40, 5], 0.01);
    for (const [spacing, steps, unit] of [
      [[0.3, 0.3, 5], [3, 3, 50], 0.1],
      [[4, 4, 40], [1, 1, 10], 4],
    ]) {
      const { nearest, distance } = await engine.voronoi(grid, { spacing });
      const expected = oracle.voronoi(grid, { spacing: steps });
      assertSame(nearest.data, expected.nearest);
      assertClose(
        distance.data,
        expected.distance.map((length) => length * unit),
      );
    }
    const ball = await engine.dilate(oneSite([1, 6]), {
      invert: true,
      spacing: [0.1, 0.1],
      radius: 0.3,
    });
    assertSame(ball.data, [1, 1, 1, 1, 0, 0]);
  });

  test("ties stay exact where weighted squares of positions pass 2⁵³", async () => {
    const engine = await open();
    const grid = oneSite([1, 262_003]);
    grid.data[262_002] = 0;
    const { nearest } = await engine.voronoi(grid, { spacing: [1000, 999] });
    assertSame(nearest.data.subarray(131_000, 131_003), [0, 0, 262_002]);
  });

  test("any spacing stays within 1e-6 at 16,384 cells wide", async () => {
    const engine = await open();
    const grid = siteMask([12, 16_384], 0.00005);
    for (const spacing of [
      [Math.PI, 0.7071],
      [997, 1000],
    ]) {
      const { data } = await engine.distanceTransform(grid, { spacing });
      assertClose(data, oracle.distanceTransform(grid, { spacing }));
    }
  });

  test("distances and sites equal those of the plain functions bit for bit, at any spacing", async () => {
    const engine = await open();
    const [image, volume] = [siteMask([90, 301], 0.002), siteMask([19, 23, 41], 0.004)];
    for (const grid of [
      image,
      volume,
      { ...image, spacing: [0.3, 0.5] },
      { ...image, spacing: [Math.PI, 0.7071] },
      { ...volume, spacing: [2.5, 0.683594, 0.683594] },
      { ...volume, spacing: [Math.E, 1e-3, Math.SQRT2] },
    ]) {
      for (const call of ["distanceTransform", "signedDistance"]) {
        assertSame((await engine[call](grid)).data, (await plain[call](grid)).data, call);
      }
      const [found, expected] = [await engine.voronoi(grid), await plain.voronoi(grid)];
      assertSame(found.nearest.data, expected.nearest.data);
      assertSame(found.distance.data, expected.distance.data);
    }
  });

  test("bad input is refused by name", async () => {
    const engine = await open();
    const grid = oneSite([4, 6]);
    for (const step of [0, -1, NaN]) {
      const spacing = [1, step];
      await assertRefused(
        () => engine.distanceTransform(grid, { spacing }),
        "invalid-input",
        /spacing/,
      );
      await assertRefused(() => engine.voronoi({ ...grid, spacing }), "invalid-input", /spacing/);
    }
    for (const [call, message] of [
      [() => engine.squaredDistanceTransform(grid, { spacing: [1, 0.5] }), /whole-number/],
      [() => engine.voronoi(grid, { border: true }), /border/],
      [() => engine.voronoi(grid, { multiLabel: true }), /multiLabel/],
      [() => engine.distanceTransform(grid, { sites: [2, 1] }), /sites/],
      [() => engine.dilate(grid, { radius: -1 }), /radius/],
      [() => engine.erode(grid), /radius/],
      [() => engine.expandLabels(grid, {}), /distance/],
      [() => engine.dilate(grid, { radius: 1, out: grid }), /out shares/],
    ]) {
      await assertRefused(call, "invalid-input", message);
    }
  });
});
