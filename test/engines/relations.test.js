// Growing, gaps, throats, matching and tracking: random cases, edge cases, and real files.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readGrid } from "vicinal/node";
import { gridOf, hash, noise, numberedBalls } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { assertCase } from "../operations/run.js";
import { rowNamed } from "../operations/table.js";
import { valuesOf } from "../oracles/cells.js";
import { assertClose, assertRefused, assertSame } from "../support/checks.js";
import { drawn } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import {
  grids,
  gridsOfShape,
  intensities,
  oneOf,
  optional,
  seeds,
  withOptions,
} from "../support/grids.js";

const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(1, 1, 2, 0.5))));
const anyGrid = grids(500, [0.05, 0.3, 0.6, 0.9], spacings);
const maybe = (name, arbitrary) => fc.record({ [name]: arbitrary }, { requiredKeys: [] });

/** Small boxes with sparse numbers, some of them negative. */
const scatter = ({ shape, spacing }, seed, Type) => ({
  ...gridOf(
    shape,
    (x, y, z) => {
      const random = hash(((x + (seed % 3)) >> 1) + 99 * (y >> 1) + 9999 * z + seed);
      return random % 9 === 0 ? 7 * ((random >>> 8) % 60) - 70 : 0;
    },
    Type,
  ),
  spacing,
});
const types = oneOf(Int16Array, Float64Array);
const scattered = fc.tuple(anyGrid, seeds, types).map((parts) => scatter(...parts));

const RANDOM_CALLS = {
  gaps: fc.oneof(anyGrid, scattered).map((grid) => [grid, {}]),
  contacts: withOptions(anyGrid, ({ shape }) => [
    fc.constant({ throats: true }),
    maybe("connectivity", shape.length === 2 ? oneOf(8) : oneOf(18, 26)),
  ]),
  grow: withOptions(scattered, ({ shape }) => [
    maybe("within", gridsOfShape(shape, [0.6, 0.9])),
    maybe("along", intensities(shape)),
    maybe("distance", oneOf(1, 2.5, 6)),
  ]),
  split: withOptions(grids(500, [0.6, 0.9, 1]), ({ shape }) => [
    fc.record({ along: intensities(shape) }),
    maybe("prominence", oneOf(0, 40, 1e6)),
  ]),
  matchObjects: withOptions(fc.oneof(anyGrid, scattered), () => [
    maybe("dilation", oneOf(1, 2)),
    maybe("minSize", oneOf(2, 5)),
    maybe("instances", fc.boolean()),
  ]).map(([truth, options]) => {
    const values = valuesOf(truth);
    const data = truth.data.constructor.from(values, (own, cell) =>
      hash(cell) % 6 ? own : values.at(cell - 1),
    );
    return [truth, { data, shape: truth.shape }, options];
  }),
  track: fc
    .tuple(
      anyGrid,
      fc.array(seeds, { minLength: 2, maxLength: 4 }),
      types,
      oneOf(0, 2, 7, Infinity),
    )
    .map(([like, list, Type, maxDistance]) => [
      list.map((seed) => scatter(like, seed, Type)),
      { maxDistance },
    ]),
};

const sum = (values) => values.reduce((total, value) => total + value, 0);
const read = (name) => readGrid(jobFile(name));

/** Each pair is a value and what it must be, to six digits or else within `share`. */
function assertFigures(pairs, share = 5e-6) {
  for (const [found, wanted] of pairs)
    assert.ok(Math.abs(found - wanted) <= share * Math.abs(wanted), `${found} should be ${wanted}`);
}

forEachEngine((open, { name, backend }) => {
  for (const [call, calls] of Object.entries(RANDOM_CALLS)) {
    test(`relating: ${call} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), call, calls, 25);
    });
  }

  test("relating: gaps of every width are found among a crowd that touches", async () => {
    const isLone = (...at) => hash(at[0] + 999 * at[1] + 99_999 * at[2]) % (300 + 60 * at[0]) === 0;
    const valueAt = (x, y, z) =>
      x < 8 && y < 8 ? 1 + (x >> 2) : isLone(x, y, z) && 3 + ((x + 7 * y) % 250);
    const cases = [
      gridOf([150, 600], valueAt),
      { ...gridOf([12, 40, 300], valueAt), spacing: [3, 1, 0.5] },
    ];
    for (const grid of cases)
      await assertCase(await open(), rowNamed("gaps"), { inputs: [grid], options: {} });
  });

  // Only the CPU engine floods an image in small stripes.
  if (backend === "cpu")
    test("relating: a flood from a few seeds crosses a large image as the watershed does", async () => {
      const engine = await open();
      const along = noise([700, 800]);
      const few = gridOf(along.shape, (x, y) => x === y && x % 130 === 0 && 1 + x / 130);
      assertSame(
        (await engine.grow(few, { along })).data,
        (await engine.watershed(along, few, { descending: true })).data,
      );
    });

  test("relating: empty frames, empty masks and a lone label have answers", async () => {
    const engine = await open();
    const [none, one] = [drawn("...", "..."), drawn(".7.", "...")];
    const { objects, ...scores } = await engine.matchObjects(none, none, { dilation: 1 });
    assert.deepEqual([objects.count, ...Object.values(scores)], [0, 0, 0, 0, 1, 1, 1]);
    assert.equal((await engine.matchObjects(none, one, { dilation: 1 })).lesionDice, 0);
    const { tracks } = await engine.track([none, one, none, one], { maxDistance: Infinity });
    assert.deepEqual([tracks.first, tracks.last, tracks.parent].map(String), ["1,3", "1,3", "0,0"]);
    assert.equal((await engine.track([])).tracks.count, 0);
    const { nearest, distance } = await engine.gaps(one);
    assert.deepEqual([nearest[0], distance[0]], [0, Infinity]);
    for (const grid of [none, { data: new Uint8Array(0), shape: [0, 4] }]) {
      assert.equal((await engine.gaps(grid)).count, 0);
      assert.equal((await engine.contacts(grid, { throats: true })).diameter.length, 0);
      assert.equal((await engine.track([grid, grid])).objects.count, 0);
      assert.equal((await engine.matchObjects(grid, grid)).f1, 1);
      assertSame((await engine.grow(grid, { along: grid })).data, grid.data);
    }
  });

  test("relating: frames may come from the engine itself, in one array that is used again", async () => {
    const engine = await open();
    async function* frames() {
      let out;
      for (const row of ["111...", "1.1..1", "..1..1"])
        yield (out = await engine.label(drawn(row), { out })).labels;
    }
    const { objects, tracks } = await engine.track(frames());
    assertSame(objects.track, [1, 2, 3, 4, 3, 4]);
    assertSame(tracks.parent, [0, 1, 1, 0]);
  });

  test("relating: grids that do not fit each other are refused by name", async () => {
    const engine = await open();
    const [a, b] = [drawn("1."), drawn("1..")];
    for (const [call, message] of [
      [() => engine.track([a, a, b]), /frame 2 is 1 × 3, but frame 0 is 1 × 2/],
      [() => engine.track(a), /frames must be/],
      [() => engine.grow(a, { along: b }), /along is 1 × 3, but .* 1 × 2/],
      [() => engine.split(a, { along: b }), /along is 1 × 3, but .* 1 × 2/],
      [() => engine.matchObjects(a, b), /found is 1 × 3, but .* 1 × 2/],
      [() => engine.matchObjects(a, a, { minIou: 0.3 }), /minIou/],
      [() => engine.matchObjects(a, a, { minIou: 2 }), /minIou/],
    ])
      await assertRefused(call, "invalid-input", message);
  });

  // On two engines this is a million objects, each with two partners at one distance.
  test("relating: a lattice of single pixels pairs off in order", async () => {
    const engine = await open();
    const shape = name === "cpu" || name === "gpu" ? [2000, 2000] : [60, 80];
    const [across, count] = [shape[1] / 2, (shape[0] * shape[1]) / 4];
    const lattice = (shift) =>
      gridOf(
        shape,
        (x, y) => x % 2 === shift && y % 2 === 0 && 3 * (1 + (x >> 1) + across * (y >> 1)),
        Uint32Array,
      );
    const [even, odd] = [lattice(0), lattice(1)];
    const { label, nearest, distance } = await engine.gaps(even);
    assertSame(
      nearest,
      label.map((own, row) => own + 3 * (row >= across ? -across : row > 0 ? -1 : 1)),
    );
    assertSame(distance, Array(count).fill(2));
    const { objects, tracks } = await engine.track([even, odd], { maxDistance: Infinity });
    assert.equal(tracks.count, count);
    assertSame(objects.track.subarray(count), objects.track.subarray(0, count));
    assert.equal((await engine.matchObjects(even, even, { instances: true })).matched, count);
  });

  test("relating: large objects get the percentile of all their distances", async () => {
    const engine = await open();
    const wavy = (phase) =>
      gridOf([300, 900], (x, y) => {
        const label = x < 100 ? 1 : 2;
        const edge = 20 + 15 * Math.sin(phase * x * 0.013) + (hash(x + phase) % 4);
        return y > edge && hash(x + 900 * y + phase) % 23 > 0 && label;
      });
    const [truth, found] = [wavy(1), wavy(3)];
    const { objects } = await engine.matchObjects(truth, found, { instances: true });
    const { hausdorff95 } = await engine.compareMasks(truth, found);
    assert.ok(hausdorff95.every((distance) => distance > 1));
    assertSame(objects.hausdorff95, [...hausdorff95, ...hausdorff95]);
  });

  test("relating: throats and feret diameters hold across the boxes of a larger volume", async () => {
    const engine = await open();
    const grid = numberedBalls([40, 70, 90], 60, 9);
    const { data: radii } = await engine.distanceTransform(grid);
    const { a, b, diameter, position } = await engine.contacts(grid, { throats: true });
    const widest = new Map();
    grid.data.forEach((own, cell) => {
      for (const [step, length] of [
        [1, 90],
        [90, 70],
        [6300, 40],
      ]) {
        const other = Math.floor(cell / step) % length > 0 && grid.data[cell - step];
        if (!own || !other || own === other) continue;
        const pair = `${Math.min(own, other)} ${Math.max(own, other)}`;
        const all = [widest.get(pair) ?? cell, cell, cell - step];
        widest.set(pair, all.sort((p, q) => radii[q] - radii[p] || p - q)[0]);
      }
    });
    const cells = Array.from(a, (own, row) => widest.get(`${own} ${b[row]}`));
    assertSame(
      position,
      cells.flatMap((cell) => [Math.floor(cell / 6300), Math.floor(cell / 90) % 70, cell % 90]),
    );
    assertSame(
      diameter,
      cells.map((cell) => 2 * radii[cell]),
    );
    const { shapes } = await engine.measure(
      gridOf(grid.shape, () => 1),
      { shapes: true },
    );
    assertClose([...shapes.feret, ...shapes.openSurface], [Math.hypot(40, 70, 90), 0]);
  });

  test("relating: the real plate has the gaps and medians of SciPy", NEEDS_CORPUS, async () => {
    const engine = await open();
    const [labels, intensity] = [
      await read("plate/site_seeds.tif"),
      await read("plate/site_F.tif"),
    ];
    const { distance, nearest } = await engine.gaps(labels);
    const { median } = (await engine.measure(labels, { shapes: true, intensity })).intensity;
    assertFigures([
      [sum(distance), 2479.85],
      [distance.filter((one) => one === 1).length, 133],
      [Math.max(...distance), 23],
      [sum(nearest), 78064],
      [sum(median), 8736.5],
    ]);
  });

  test(
    "relating: the real sandstone has the throats and the surface of NumPy",
    NEEDS_CORPUS,
    async () => {
      const engine = await open();
      const { count, a, b, diameter, length, section, area } = await engine.contacts(
        await read("sandstone-pores.tif"),
        { throats: true },
      );
      const widest = diameter.indexOf(Math.max(...diameter));
      assert.deepEqual([count, a[widest], b[widest]], [375, 250, 284]);
      assertFigures([
        [sum(diameter) / count, 24.0638],
        [diameter[widest], 86.846],
        [sum(section), 352581],
        [sum(area), 619805],
      ]);
      const { shapes } = await engine.measure(await read("sandstone.tif"), { shapes: true });
      assertFigures(
        [
          [sum(length) / count, 121.8],
          [shapes.openSurface[0], 4847581],
          [shapes.surface[0], 5327601],
        ],
        0.005,
      );
    },
  );

  test(
    "relating: the real organs and lesions have the scores of NumPy and BraTS",
    NEEDS_CORPUS,
    async () => {
      const engine = await open();
      const pairOf = (folder, name) =>
        Promise.all(["truth", "found"].map((side) => read(`${folder}/${side}/${name}.nii.gz`)));
      const [organs, lesions] = [await pairOf("organs", "ct"), await pairOf("lesions", "p26")];
      const countsOf = ({ matched, missed, extra }) => [matched, missed, extra];
      assert.deepEqual(countsOf(await engine.matchObjects(...organs)), [45, 9, 6]);
      const whole = await engine.matchObjects(...organs, { instances: true });
      const near = await engine.matchObjects(...lesions, { dilation: 1, minSize: 3 });
      const far = await engine.matchObjects(...lesions, { dilation: 3, minSize: 51 });
      assert.deepEqual([whole, near].map(countsOf), [
        [40, 1, 0],
        [3, 16, 47],
      ]);
      const { label, shapes } = await engine.measure(organs[0], { shapes: true });
      assertFigures([
        [whole.f1, 0.987654],
        [whole.panopticQuality, 0.851975],
        [near.f1, 0.0869565],
        [near.panopticQuality, 0.0529546],
        [near.lesionDice, 0.0751923],
        [far.lesionDice, 0.041266],
        [shapes.feret[label.indexOf(5)], 234.94],
        [shapes.equivalentDiameter[label.indexOf(5)], 125.828],
      ]);
    },
  );
});
