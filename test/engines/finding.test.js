import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as plain from "vicinal";
import { readGrid } from "vicinal/node";
import {
  balls,
  filled,
  gridOf,
  hash,
  oneSite,
  scannedBalls,
  serpentine,
  spiral,
} from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { valuesOf } from "../oracles/cells.js";
import { assertRefused, assertSame, forAll } from "../support/checks.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  gridsOfShape,
  intensities,
  maskOptions,
  oneOf,
  optional,
  periodicOptions,
  withOptions,
} from "../support/grids.js";
import { scoreObjects } from "../support/scores.js";

/** Steps whose squares float32 holds exactly, so that the oracle sees every tie. */
const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(1, 1, 2, 3, 0.5))));
const masks = () => grids(900, [0.5, 0.8, 0.95, 1], spacings);
/** Few values with many ties and extreme ones, or values that all differ. */
const reliefs = () => masks().chain((grid) => fc.oneof(fc.constant(grid), intensities(grid.shape)));
const sparse = ({ shape }) => gridsOfShape(shape, [0.02, 0.1]);
const dense = ({ shape }) => gridsOfShape(shape, [0.7, 0.9]);
const connectivity = ({ shape }) =>
  oneOf(undefined, ...(shape.length === 2 ? [4, 8] : [6, 18, 26]));

const RANDOM_CALLS = {
  smooth: withOptions(reliefs(), ({ shape }) => [
    fc.record({
      sigma: fc.oneof(oneOf(0, 0.3, 1, 2.5), fc.tuple(...shape.map(() => oneOf(0, 0.8, 9)))),
      periodic: periodicOptions({ shape }),
    }),
  ]),
  subtractBackground: withOptions(reliefs(), (grid) => [
    fc.record({
      radius: oneOf(0, 1, 2.5, 4, 9, 45, Infinity),
      light: fc.boolean(),
      periodic: periodicOptions(grid),
    }),
  ]),
  peaks: withOptions(reliefs(), (grid) => [
    maskOptions(grid),
    fc.record({
      prominence: oneOf(0, 0.1, 1, 2.6, 127, 1e5, 1e9, 1e40),
      connectivity: connectivity(grid),
    }),
  ]),
  watershed: reliefs().chain((relief) =>
    fc.tuple(
      fc.constant(relief),
      sparse(relief),
      fc.record({
        within: optional(dense(relief)),
        connectivity: connectivity(relief),
        descending: fc.boolean(),
      }),
    ),
  ),
  split: withOptions(masks(), (grid) => [
    maskOptions(grid, "background"),
    fc.record({
      prominence: oneOf(undefined, 0, 0.25, 1),
      connectivity: connectivity(grid),
      periodic: periodicOptions(grid),
      minSize: oneOf(undefined, undefined, 3),
    }),
  ]),
  geodesicDistance: withOptions(masks(), (grid) => [
    maskOptions(grid),
    fc.record({ from: sparse(grid), connectivity: connectivity(grid) }),
  ]),
  expandLabels: withOptions(grids(900, [0.02, 0.1], spacings), (grid) => [
    fc.record({
      within: dense(grid),
      distance: oneOf(0, 2, 5, Infinity),
      periodic: periodicOptions(grid),
    }),
  ]),
};

/** One thread, which takes no part in the seams and the tiles that the large cases are about. */
const alone = await plain.openCpu({ threads: 1 });

/** A grid of another's shape with the values 1, 2 and so on in the given cells. */
function seedsAt({ shape, data }, ...cells) {
  const seeds = { data: new Uint16Array(data.length), shape };
  cells.forEach((cell, at) => (seeds.data[cell] = at + 1));
  return seeds;
}

async function assertSameAsAlone(engine, call, ...args) {
  const [found, expected] = [await engine[call](...args), await alone[call](...args)];
  assertSame((found.labels ?? found).data, (expected.labels ?? expected).data, call);
  return found;
}

forEachEngine((open) => {
  for (const [name, calls] of Object.entries(RANDOM_CALLS)) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, calls, 40);
    });
  }

  test("otsu equals the plain function, on every type", async () => {
    const engine = await open();
    await forAll(reliefs(), async (grid) => {
      fc.pre(valuesOf(grid).map(Number).some(Number.isFinite));
      assert.equal(await engine.otsu(grid), plain.otsu(grid));
    });
    const scan = scannedBalls(largeShape(900, 1100), 300, 9);
    for (const data of [
      scan.data,
      Float32Array.from(scan.data),
      BigInt64Array.from(scan.data, (value) => BigInt(50 * value - 7)),
    ]) {
      assert.equal(await engine.otsu({ ...scan, data }), plain.otsu({ ...scan, data }));
    }
    const blank = { data: Float32Array.of(NaN, Infinity), shape: [1, 2] };
    await assertRefused(() => engine.otsu(blank), "invalid-input", /no finite value/);
  });

  test("a chain of steps gives the same bits as on one thread, at an odd spacing", async () => {
    const engine = await open();
    for (const grid of [
      { ...scannedBalls(largeShape(701, 769), 600, 9), spacing: [0.7071, 1.1] },
      { ...scannedBalls(largeShape(67, 83, 101), 200, 6), spacing: [1.9, 0.683594, 0.683594] },
    ]) {
      const smoothed = await assertSameAsAlone(engine, "smooth", grid, { sigma: 1.3 });
      const flat = await assertSameAsAlone(engine, "subtractBackground", smoothed, { radius: 20 });
      const threshold = await engine.otsu(flat);
      const { labels, count } = await assertSameAsAlone(engine, "split", flat, { threshold });
      const whole = await alone.label(flat, { threshold });
      assert.ok(count > whole.count);
      assert.equal((await alone.label(labels)).count, count, "every part is connected");
      assertSame(labels.data.map(Boolean), whole.labels.data.map(Boolean), "the foreground");
      const tops = await assertSameAsAlone(engine, "peaks", smoothed, { prominence: 30 });
      await assertSameAsAlone(engine, "watershed", smoothed, tops.labels, { descending: true });
      const from = seedsAt(
        grid,
        ...[1, 2, 3, 4, 5, 6].map((seed) => hash(seed) % grid.data.length),
      );
      await assertSameAsAlone(engine, "geodesicDistance", flat, { threshold, invert: true, from });
    }
  });

  test("smooth gives the same bits as on one thread, on every type", async () => {
    const engine = await open();
    await forAll(RANDOM_CALLS.smooth, async (args) => {
      await assertSameAsAlone(engine, "smooth", ...args);
    });
    const shape = [37, 41];
    const signed = (x, y) => hash(x + 100 * y) / 2 ** 31 - 1;
    for (const grid of [
      gridOf(shape, (x, y) => signed(x, y) * 2 ** (7 * x - 155 + (y % 9)), Float32Array),
      gridOf(shape, (x, y) => (y % 7 ? signed(x, y) * 2 ** (7 * x - 152) : NaN), Float64Array),
      gridOf(shape, (x, y) => signed(x, y) * 2 ** (x % 32), Int32Array),
      gridOf(shape, (x, y) => signed(x, y) * 2 ** 16, Int32Array),
      gridOf(shape, (x, y) => (x < 30 ? 65535 : hash(y)), Uint16Array),
    ]) {
      for (const sigma of [0.4, 3]) await assertSameAsAlone(engine, "smooth", grid, { sigma });
    }
  });

  test("a wide Gaussian over the whole range of levels gives the same bits as on one thread", async () => {
    const data = Uint32Array.from({ length: 4000 }, (_, at) =>
      at % 2000 < 1500 ? 2 ** 30 - 64 : hash(at) >>> 2,
    );
    for (const sigma of [70, 10_000]) {
      await assertSameAsAlone(await open(), "smooth", { data, shape: [2, 2000] }, { sigma });
    }
  });

  test("split is the descending watershed of the distance from its peaks", async () => {
    const engine = await open();
    const grid = balls(largeShape(500, 700), 400, 10);
    const depth = await engine.distanceTransform(grid);
    const { labels } = await engine.peaks(depth, { prominence: 1.01, threshold: 0 });
    const flooded = await engine.watershed(depth, labels, { within: grid, descending: true });
    assertSame((await engine.split(grid)).labels.data, (await alone.label(flooded)).labels.data);
  });

  test("split leaves rods and ellipsoids whole, at any angle", async () => {
    const engine = await open();
    const random = (seed) => hash(seed) / 2 ** 31 - 1;
    /** Six tiles along x, each with one body. `isInside` takes the distances along its axis and from it. */
    const bodies = (sides, spacing, isInside) => {
      const shape = [...sides.slice(0, -1), 6 * sides.at(-1)];
      const valueAt = (x, y, z) => {
        const tile = Math.floor(x / sides.at(-1));
        const place = [z, y, x % sides.at(-1)].slice(-sides.length);
        const offset = place.map(
          (at, axis) => (at - sides[axis] / 2 + random(9 * tile + axis + 4) / 2) * spacing[axis],
        );
        const turn = sides.map((_, axis) => random(9 * tile + axis + 1));
        const along =
          offset.reduce((sum, at, axis) => sum + at * turn[axis], 0) / Math.hypot(...turn);
        return isInside(
          Math.abs(along),
          Math.sqrt(Math.max(Math.hypot(...offset) ** 2 - along ** 2, 0)),
        );
      };
      return { ...gridOf(shape, valueAt), spacing };
    };
    const rod = (half, radius) => (along, across) =>
      Math.hypot(Math.max(along - half, 0), across) < radius;
    for (const grid of [
      bodies([64, 64], [1, 1], rod(24, 5)),
      bodies([34, 34, 34], [1, 1, 1], rod(12, 2.2)),
      bodies([34, 34, 34], [1, 1, 1], rod(12, 3)),
      bodies([14, 52, 52], [4, 1, 1], (along, across) => Math.hypot(along / 22, across / 13) < 1),
    ]) {
      assert.equal((await engine.split(grid)).count, 6);
      assert.ok((await alone.split(grid, { prominence: 0 })).count > 6);
    }
  });

  test("two seeds share a spiral and a plateau by distance, and noise as on one thread", async () => {
    const engine = await open();
    const shape = process.env.VICINAL_BRIEF ? [99, 101] : [731, 733];
    const line = spiral(shape);
    const { data: along } = await engine.geodesicDistance(line, {
      from: seedsAt(line, 0),
      connectivity: 4,
    });
    const length = line.data.reduce((cells, value) => cells + value, 0) - 1;
    const ends = seedsAt(line, 0, along.indexOf(length));
    const shared = await engine.watershed(filled(shape), ends, { within: line, connectivity: 4 });
    const isSure = (cell) => line.data[cell] && 2 * along[cell] !== length;
    assertSame(
      shared.data,
      shared.data.map((value, cell) =>
        isSure(cell) ? 1 + (2 * along[cell] > length) : line.data[cell] * value,
      ),
    );

    const last = line.data.length - 1;
    const halves = await engine.watershed(filled(shape), seedsAt(line, 0, last), {
      connectivity: 4,
    });
    const middle = (shape[0] + shape[1] - 2) / 2;
    assertSame(halves.data, gridOf(shape, (x, y) => 1 + (x + y > middle), Uint16Array).data);

    const noise = gridOf(shape, (x, y) => hash(x + 1000 * y), Uint16Array);
    const seeds = seedsAt(noise, ...Array.from({ length: 20 }, (_, seed) => hash(seed + 1) % last));
    await assertSameAsAlone(engine, "watershed", noise, seeds);
  });

  test("ways too long for the fine weights are measured with the coarse ones", async () => {
    const engine = await open();
    const grid = { ...serpentine([3, 41]), spacing: [1, 3000] };
    const { data } = await engine.geodesicDistance(grid, {
      from: seedsAt(grid, 0),
      connectivity: 4,
    });
    assert.equal(data[40], 40 * 3000 + 40);
    const endless = { ...filled([2, 9]), spacing: [1, 1e9] };
    await assertRefused(
      () => engine.geodesicDistance(endless, { from: seedsAt(endless, 0) }),
      "too-large",
      /too long/,
    );
  });

  test("no site, no seed and no cell", async () => {
    const engine = await open();
    const grid = filled([5, 40]);
    assertSame((await engine.split(grid)).labels.data, [...grid.data]);
    assertSame((await engine.watershed(grid, seedsAt(grid))).data, new Uint16Array(200));
    assertSame(
      (await engine.geodesicDistance(grid, { from: seedsAt(grid) })).data,
      Array(200).fill(Infinity),
    );
    const empty = filled([3, 0, 4]);
    assert.equal(
      (await engine.split(empty)).count + (await engine.peaks(empty, { prominence: 1 })).count,
      0,
    );
    for (const result of [
      await engine.smooth(empty, { sigma: 1 }),
      await engine.subtractBackground(empty, { radius: 1 }),
      await engine.watershed(empty, empty),
      await engine.geodesicDistance(empty, { from: empty }),
    ]) {
      assert.deepEqual([result.shape, result.data.length], [empty.shape, 0]);
    }
  });

  test("bad input is refused by name", async () => {
    const engine = await open();
    const [grid, other] = [{ ...oneSite([4, 6]), spacing: [1, 2] }, oneSite([6, 4])];
    const seeds = oneSite([4, 6]);
    for (const [call, message] of [
      [() => engine.smooth(grid, { sigma: -1 }), /sigma must be a number of 0 or more/],
      [() => engine.smooth(grid, { sigma: [1, 1, 1] }), /sigma .* or 2 of them/],
      [() => engine.subtractBackground(grid, {}), /radius/],
      [() => engine.peaks(grid, { prominence: Infinity }), /prominence must be a finite/],
      [() => engine.split(grid, { prominence: -1 }), /prominence/],
      [() => engine.watershed(grid, other), /seeds is 6 × 4, but the grid is 4 × 6/],
      [
        () => engine.watershed(grid, { ...seeds, spacing: [2, 1] }),
        /seeds has the spacing \[2, 1\]/,
      ],
      [() => engine.watershed(grid, seeds, { within: other }), /within is 6 × 4/],
      [() => engine.watershed(grid, seeds, { out: seeds }), /out shares/],
      [() => engine.geodesicDistance(grid, {}), /from must be/],
      [() => engine.expandLabels(grid, { distance: 1, within: other }), /within is 6 × 4/],
    ]) {
      await assertRefused(call, "invalid-input", message);
    }
    await assertRefused(() => engine.smooth(grid, { sigma: 1e6 }), "too-large", /limit is 10000/);
  });

  test("perfect masks of nuclei split into their nuclei", NEEDS_CORPUS, async () => {
    const engine = await open();
    for (const [name, parts, f1] of [
      ["../corpus/images/nuclei-labels-palette.png", 127, 0.976],
      ["nuclei-3d-labels.tif", 44, 0.905],
    ]) {
      const truth = await readGrid(jobFile(name));
      const options = { threshold: 0, minSize: 20 };
      const { labels, count } = await engine.split(truth, { ...options, prominence: 0.5 });
      assert.deepEqual([count, scoreObjects(truth, labels).toFixed(3)], [parts, f1.toFixed(3)]);
      assert.ok(scoreObjects(truth, (await engine.split(truth, options)).labels) >= f1 - 0.015);
    }
  });
});
