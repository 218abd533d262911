import assert from "node:assert/strict";
import { gridOf, hash } from "../../../bench/workloads.js";
import * as oracle from "../../oracles/measure.js";
import * as relations from "../../oracles/relations.js";
import { assertClose, assertMatches, assertSame } from "../../support/checks.js";
import { givesGrid, IMAGE, MASKS, on, seedsOf, shadesOf, VOLUME } from "../cases.js";

/** As `assertMatches`, but a plain list stands for float64 values. */
function assertColumns(found, expected) {
  assert.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort());
  for (const name in expected) {
    if (expected[name].constructor === Object) assertColumns(found[name], expected[name]);
    else if (!Array.isArray(expected[name])) assertMatches(found[name], expected[name], name);
    else assertClose(found[name], expected[name], name);
  }
}

/** Each ring is closed, simple and turned the right way, and together they run along the right edges. */
function assertOutlines(found, { count, label, edges }) {
  assert.equal(found.count, count);
  assertSame(found.label, label, "label");
  const itemsOf = (offsets, at) =>
    Array.from({ length: offsets[at + 1] - offsets[at] }, (_, item) => offsets[at] + item);
  const edgesOf = (ring, place) => {
    const points = itemsOf(found.pointOffsets, ring).map((at) => [
      ...found.xy.subarray(2 * at, 2 * at + 2),
    ]);
    assert.deepEqual(points.at(-1), points[0]);
    const steps = points.slice(1).flatMap(([toX, toY], at) => {
      const [x, y] = points[at];
      const [right, down] = [Math.sign(toX - x), Math.sign(toY - y)];
      const length = Math.abs(toX - x) + Math.abs(toY - y);
      const after = (step) => [x + step * right, y + step * down];
      return Array.from({ length }, (_, step) => [...after(step), ...after(step + 1)]);
    });
    assert.equal(
      new Set(steps.map(([x, y]) => `${x} ${y}`)).size,
      steps.length,
      "a ring touches itself",
    );
    const area = steps.reduce((sum, [x, y, toX, toY]) => sum + x * toY - toX * y, 0);
    assert.equal(area > 0, place === 0);
    return steps.map((step) => step.join(" "));
  };
  const polygonsOf = (row) =>
    itemsOf(found.polygonOffsets, row).map((polygon) =>
      itemsOf(found.ringOffsets, polygon).flatMap(edgesOf).sort(),
    );
  assert.deepEqual(
    Array.from(label, (_, row) => polygonsOf(row)),
    edges,
  );
}

/** The grid from its `first` cell on, with few enough surface cells for one small binding. */
function excerpt(grid, first, change = (value) => value) {
  const [height, width] = grid.shape.slice(-2);
  const isKept = (x, y) => x < width / 3 && y < height / 2.5;
  const valueAt = (x, y, z) =>
    isKept(x, y) && change(grid.data[first + x + width * (y + height * z)]);
  return { ...grid, ...gridOf(grid.shape, valueAt) };
}

const MASK_PAIRS = [IMAGE, VOLUME].map((grid) => [
  excerpt(grid, 0),
  excerpt(grid, 1, (value) => (value === 4 ? 7 : value)),
]);

/** Squares of 3 × 3 that jump about, come and go, with other numbers in each frame. */
const FRAMES = [0, 1, 2, 3].map((frame) =>
  gridOf(IMAGE.shape, (x, y) => {
    const place = Math.floor(x / 9) + 8 * Math.floor(y / 9);
    const random = hash(place + 100 * frame);
    const isIn = (at, shift) => (at % 9) - shift >= 0 && (at % 9) - shift < 3;
    return (
      random % 5 > 0 &&
      isIn(x, (random >>> 8) % 7) &&
      isIn(y, (random >>> 16) % 7) &&
      1 + ((7 * place + frame) % 41)
    );
  }),
);

const COLUMNS = { compare: assertColumns, givesHostArrays: true, sizeVaries: true };

export default {
  contacts: {
    ...COLUMNS,
    oracle: oracle.contacts,
    cases: [
      on(IMAGE, {}, { connectivity: 8 }),
      on(shadesOf(IMAGE), {}),
      on(VOLUME, {}, { connectivity: 18 }, { connectivity: 26 }),
      on(IMAGE, { throats: true }, { throats: true, connectivity: 8 }),
      on(VOLUME, { throats: true }, { throats: true, connectivity: 26 }),
    ],
  },
  gaps: {
    ...COLUMNS,
    oracle: oracle.gaps,
    cases: [FRAMES[0], seedsOf(IMAGE), MASK_PAIRS[1][1]].map((grid) => on(grid, {})),
  },
  grow: {
    oracle: givesGrid(relations.grow),
    cases: [
      on(
        seedsOf(IMAGE),
        { within: IMAGE, along: shadesOf(IMAGE) },
        { within: IMAGE, along: shadesOf(IMAGE), distance: 3 },
        { along: shadesOf(IMAGE), distance: 3 },
        { along: shadesOf(IMAGE) },
        { within: IMAGE },
        { within: IMAGE, connectivity: 4 },
        { distance: 3 },
        {},
      ),
      on({ ...seedsOf(VOLUME), spacing: VOLUME.spacing }, { within: VOLUME, distance: 4 }),
    ],
  },
  matchObjects: {
    ...COLUMNS,
    oracle: relations.matchObjects,
    cases: [
      on(MASK_PAIRS[0], {}, { minIou: 0.65 }, { dilation: 2 }, { minSize: 4 }, { instances: true }),
      on(MASK_PAIRS[1], { dilation: 1, minSize: 3 }, { instances: true, dilation: 1 }),
    ],
  },
  track: {
    ...COLUMNS,
    oracle: relations.track,
    cases: on([FRAMES], {}, { maxDistance: 6 }, { maxDistance: Infinity }),
  },
  overlaps: {
    ...COLUMNS,
    oracle: oracle.overlaps,
    cases: [IMAGE, VOLUME].map((grid) => on([grid, shadesOf(grid)], {})),
  },
  compareMasks: {
    ...COLUMNS,
    oracle: oracle.compareMasks,
    cases: MASK_PAIRS.map((pair) => on(pair, {}, { tolerance: 2 })),
  },
  thickness: {
    oracle: givesGrid(oracle.thickness),
    cases: [
      on(IMAGE, {}, ...MASKS, { border: true }, { spacing: [0.7, 0.3] }),
      on(VOLUME, {}, { border: true }),
    ],
  },
  outlines: {
    ...COLUMNS,
    neverSplits: true,
    oracle: oracle.outlines,
    compare: assertOutlines,
    cases: on(IMAGE, {}),
  },
};
