// One extreme value changes the result of an operation on grids only where its definition says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { gridOf, hash } from "../../bench/workloads.js";
import { ROWS } from "../operations/table.js";
import { positionOf } from "../oracles/cells.js";
import { assertAgree, assertSame, forAll } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf, seeds } from "../support/grids.js";

/** A grid of shades from 0 to 200, the same with one pixel above all, labels, and that pixel. */
const scenes = fc
  .tuple(
    oneOf([23, 37], [9, 12, 17]),
    seeds,
    oneOf([Float32Array, 1e9], [Float32Array, 3e38], [Uint16Array, 65535]),
  )
  .map(([shape, seed, [Type, extreme]]) => {
    const noise = (grain) => (x, y, z) =>
      hash(
        seed + Math.floor(x / grain) + 100 * Math.floor(y / grain) + 1e4 * Math.floor(z / grain),
      );
    const grid = gridOf(
      shape,
      (...at) => (noise(3)(...at) % 160) + (noise(1)(...at) % 4000) / 100,
      Type,
    );
    const cell = hash(seed) % grid.data.length;
    grid.data[cell] = 201;
    const hot = { shape, data: grid.data.with(cell, extreme) };
    return { grid, hot, cell, labels: gridOf(shape, (...at) => noise(4)(...at) % 5, Uint32Array) };
  });

const MASK = { threshold: 80 };

/** The pixel is foreground either way, so nothing changes but its own value, where that is kept. */
const ofMask =
  (options) =>
  async (call, { grid, hot, cell, labels }) => {
    const given = { ...MASK, ...(options instanceof Function ? options(labels) : options) };
    const [plain, found] = [await call(grid, given), await call(hot, given)];
    if (found.data?.[cell] === hot.data[cell]) found.data[cell] = grid.data[cell];
    assertAgree(found, plain);
  };

/** Every pixel that is over `reach` from the extreme one keeps its bits. */
const ofWindow =
  (options, reach, isRight = (found, plain) => found > plain) =>
  async (call, { grid, hot, cell }) => {
    const [plain, found] = [await call(grid, options), await call(hot, options)];
    const centre = positionOf(grid.shape, cell);
    const isFar = (_, at) =>
      positionOf(grid.shape, at).some((n, axis) => Math.abs(n - centre[axis]) > reach);
    assertSame(found.data.filter(isFar), plain.data.filter(isFar));
    assert.ok(isRight(found.data[cell], plain.data[cell]));
  };

/** The highest label gets the highest number there is, and keeps everything else. */
const ofLabels =
  (argumentsOf) =>
  async (call, { labels }) => {
    const LAST = 2 ** 32 - 1;
    const renamed = { ...labels, data: labels.data.map((value) => (value === 4 ? LAST : value)) };
    const other = { ...labels, data: labels.data.toReversed() };
    const found = await call(...argumentsOf(renamed, other, LAST));
    const rename = (part) => {
      if (ArrayBuffer.isView(part)) part.forEach((value, at) => value === LAST && (part[at] = 4));
      else if (typeof part === "object") Object.values(part).forEach(rename);
    };
    rename(found);
    assertAgree(found, await call(...argumentsOf(labels, other, 4)));
  };

/** The statistics of all other regions stay as they are. */
async function ofIntensity(call, { grid, hot, cell, labels }) {
  const [plain, found] = [
    await call(labels, { intensity: grid, shapes: true }),
    await call(labels, { intensity: hot, shapes: true }),
  ];
  const isOther = (_, row) => plain.intensity.max[row] !== grid.data[cell];
  for (const name of ["sum", "mean", "min", "max", "deviation"]) {
    assertAgree(found.intensity[name].filter(isOther), plain.intensity[name].filter(isOther), name);
  }
}

/** Any finite value moves a threshold, by its definition. An infinite one is left out, as NaN is. */
const ofThreshold =
  (...optionSets) =>
  async (call, { grid, cell }) => {
    const having = (value) => ({ ...grid, data: Float32Array.from(grid.data).with(cell, value) });
    for (const options of optionSets) {
      assert.equal(await call(having(Infinity), options), await call(having(NaN), options));
    }
  };

const asVolume = ({ data, shape }) => ({ data, shape: [1, ...shape].slice(-3) });

const PROPERTIES = {
  label: ofMask(),
  fillHoles: ofMask(),
  clearBorder: ofMask(),
  keepLargest: ofMask({ count: 2 }),
  removeSmall: ofMask({ minSize: 12 }),
  distanceTransform: ofMask(),
  squaredDistanceTransform: ofMask(),
  signedDistance: ofMask(),
  voronoi: ofMask(),
  dilate: ofMask({ radius: 1 }),
  erode: ofMask({ radius: 1 }),
  opening: ofMask({ radius: 1 }),
  closing: ofMask({ radius: 1 }),
  thickness: ofMask(),
  split: ofMask(),
  geodesicDistance: ofMask((from) => ({ from })),
  smooth: ofWindow({ sigma: 1 }, 4),
  subtractBackground: ofWindow({ radius: 2 }, 4),
  relabel: ofMask(),
  combine: (call, scene) => ofMask()((grid) => call(scene.labels, grid), scene),
  crop: (call, scene) =>
    ofWindow({ box: scene.grid.shape.map((side) => [0, side]) }, 0)(call, scene),
  regions: ofIntensity,
  measure: ofIntensity,
  contacts: ofLabels((labels) => [labels]),
  outlines: ofLabels(({ data, shape }) => [
    { data, shape: [data.length / shape.at(-1), shape.at(-1)] },
  ]),
  overlaps: ofLabels((labels, other) => [labels, other]),
  compareMasks: ofLabels((labels) => [labels, { ...labels, data: labels.data.toReversed() }]),
  expandLabels: ofLabels((labels) => [labels, { distance: 2 }]),
  gaps: ofLabels((labels) => [labels]),
  grow: ofLabels((labels, other) => [labels, { within: other }]),
  matchObjects: ofLabels((labels) => [labels, { ...labels, data: labels.data.toReversed() }]),
  branches: ofLabels((labels) => [
    { ...labels, data: labels.data.map((value, at) => (at % 3 ? 0 : value)) },
  ]),
  meshLabels: ofLabels((labels) => [asVolume(labels)]),
  skeletonize: ofMask(),
  centerline: ofMask(),
  // Only the vertices beside the pixel move.
  async isosurface(call, { grid, hot }) {
    const [plain, found] = [
      await call(asVolume(grid), { level: 80 }),
      await call(asVolume(hot), { level: 80 }),
    ];
    assertSame(found.indices, plain.indices);
    assert.ok(found.positions.filter((value, at) => value !== plain.positions[at]).length <= 6);
  },
  // The order of the values stays the same, and only that counts.
  async watershed(call, { grid, hot, labels }) {
    const sparse = { ...labels, data: labels.data.map((value, at) => (at % 31 ? 0 : value)) };
    assertAgree(await call(hot, sparse), await call(grid, sparse));
  },
  // The highest peak is one pixel either way, so no peak comes, goes or changes.
  async peaks(call, { grid, hot, cell }) {
    const [plain, found] = [
      await call(grid, { prominence: 0.5 }),
      await call(hot, { prominence: 0.5 }),
    ];
    assert.ok(found.labels.data[cell] > 0);
    assertAgree(found, plain);
  },
  async extremes(call, { grid, hot, cell }) {
    assert.deepEqual(await call(hot), { min: (await call(grid)).min, max: hot.data[cell] });
  },
  otsu: ofThreshold({}),
  findThreshold: ofThreshold({ method: "li" }, { method: "triangle" }),
  // The order of the values stays the same, and one value is never a median.
  async median(call, { grid, hot }) {
    assertAgree(await call(hot, { radius: 1 }), await call(grid, { radius: 1 }));
  },
  localThreshold: ofWindow({ sigma: 1 }, 4, (found) => found === 1),
};

test("each operation on grids has a property of extreme values", () => {
  const onGrids = ROWS.filter(({ cases }) => cases[0].inputs[0].shape).map(({ name }) => name);
  assert.deepEqual(Object.keys(PROPERTIES).sort(), onGrids.sort());
});

forEachEngine((open) => {
  for (const [name, property] of Object.entries(PROPERTIES)) {
    test(`one extreme value changes ${name} only where it should`, async () => {
      const engine = await open();
      await forAll(scenes, (scene) => property(engine[name], scene), 12);
    });
  }

  test("one hot pixel leaves sixteen spots sixteen", async () => {
    const engine = await open();
    const spots = gridOf(
      [128, 128],
      (x, y) => Math.hypot((x % 32) - 16, (y % 32) - 16) < 5,
      Float32Array,
    );
    spots.data[16 * 128 + 16] = 1e9;
    const smoothed = await engine.smooth(spots, { sigma: 1 });
    assert.equal((await engine.label(smoothed, { threshold: 0.5, minSize: 20 })).count, 16);
  });
});
