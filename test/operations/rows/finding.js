import assert from "node:assert/strict";
import { gridOf, hash } from "../../../bench/workloads.js";
import * as filter from "../../oracles/filter.js";
import * as flood from "../../oracles/flood.js";
import { assertClose, assertMatches } from "../../support/checks.js";
import {
  givesGrid,
  gridLike,
  IMAGE,
  MASKS,
  on,
  seedsOf,
  shadesOf,
  VOLUME,
  withEach,
} from "../cases.js";

const givesLabels = (labelsOf) => (grid, options) => {
  const { data, count } = labelsOf(grid, options);
  return { labels: gridLike(grid, data), count };
};

/** Float32 cells within 1e-4 of what `scaleOf(expected cells, input, options)` gives for each. */
const within1e4 =
  (scaleOf) =>
  (found, { data, ...layout }, { inputs: [grid], options }) => {
    assert.deepEqual({ ...found, data: found.data.constructor }, { ...layout, data: Float32Array });
    const scaleAt = scaleOf(data, grid, options);
    assertClose(
      found.data,
      data.map(Math.fround),
      "value",
      (at) => 100 * scaleAt(at) + Math.abs(data[at]) + 1e-38,
    );
  };

/** Gentle slopes with many ties. */
const reliefOf = (grid) => ({
  ...grid,
  data: shadesOf(grid).data.map((shade, cell) => 3 * grid.data[cell] + (shade % 4)),
});
const [RELIEF, SEEDS] = [reliefOf(IMAGE), seedsOf(IMAGE)];

/** A dark background with a long bright tail. */
const SKEWED = gridOf(
  [90, 100],
  (x, y) => (hash(x + 100 * y) % 20) + 200 * (hash(y + 100 * x + 1e4) / 2 ** 32) ** 5,
);

/** Discs of two values that overlap, some across the edges. */
const DISCS = gridOf([44, 68], (x, y) => {
  const covers = (disc) => {
    const [dx, dy] = [
      (x - (hash(disc + 1) % 68) + 102) % 68,
      (y - (hash(disc + 99) % 44) + 66) % 44,
    ];
    return Math.hypot(dx - 34, dy - 22) < 3 + (disc % 4);
  };
  const disc = [...Array(40).keys()].findIndex(covers);
  return disc < 0 ? Number(hash(x + 68 * y) % 9 === 0) : 2 + Number(disc % 5 === 0);
});

export default {
  smooth: {
    oracle: givesGrid(filter.smooth),
    cases: [
      on(IMAGE, { sigma: 1.5 }, { sigma: [0, 30] }, { sigma: 1.5, periodic: true }),
      on(VOLUME, { sigma: 1 }),
    ],
    compare: within1e4((_, grid, options) => {
      const largest = filter.largestInWindows(grid, options);
      return (at) => largest[at];
    }),
  },
  subtractBackground: {
    oracle: givesGrid(filter.subtractBackground),
    cases: [
      on(RELIEF, { radius: 2 }, { radius: 2, light: true }, { radius: 5.5 }, { radius: 50 }),
      on(RELIEF, { radius: 2, periodic: true }),
      on(reliefOf(VOLUME), { radius: 3 }),
    ],
  },
  otsu: {
    oracle: filter.otsu,
    cases: [
      on(
        gridOf([90, 100], (x, y) => hash(x + 100 * y) % (x < 30 ? 40 : 13)),
        {},
      ),
      on(VOLUME, {}),
    ],
    callOptions: ["signal", "onProgress"],
    givesHostArrays: true,
  },
  findThreshold: {
    oracle: filter.findThreshold,
    cases: [
      on(SKEWED, { method: "li" }, { method: "triangle" }, { method: "otsu" }, {}),
      on({ ...SKEWED, data: SKEWED.data.map((value) => 255 - value) }, { method: "triangle" }),
    ],
    callOptions: ["signal", "onProgress"],
    givesHostArrays: true,
  },
  localThreshold: {
    oracle: givesGrid(filter.localThreshold),
    cases: [
      on(
        RELIEF,
        { sigma: 2 },
        { sigma: [1, 5] },
        { sigma: 2, offset: 1.5 },
        { sigma: 2, periodic: true },
      ),
      on(reliefOf(VOLUME), { sigma: 2, offset: -1 }),
    ],
    // A pixel that lies within the error of `smooth` from its threshold may fall on either side.
    compare(found, expected, { inputs: [grid], options }) {
      const heights = filter.heightsAboveMeans(grid, options);
      const largest = filter.largestInWindows(grid, options);
      const data = expected.data.map((value, at) =>
        Math.abs(heights[at]) <= 1e-4 * largest[at] + 1e-38 ? found.data[at] : value,
      );
      assertMatches(found, { ...expected, data });
    },
  },
  median: {
    oracle: givesGrid(filter.median),
    cases: [
      on(shadesOf(SKEWED), { radius: 1 }, { radius: 2 }, { radius: 1, periodic: true }),
      on(shadesOf({ shape: [30, 7] }), { radius: 11 }, { radius: 11, periodic: [false, true] }),
      on(shadesOf({ shape: [11, 20, 41] }), { radius: 1, periodic: [true, false, false] }),
      on(reliefOf(VOLUME), { radius: 1 }),
    ],
  },
  peaks: {
    oracle: givesLabels(flood.peaks),
    cases: [
      on(
        RELIEF,
        ...withEach({ prominence: 2 }, [{}, { prominence: 0 }, { connectivity: 4 }, ...MASKS]),
      ),
      on(reliefOf(VOLUME), { prominence: 1.5 }),
    ],
  },
  watershed: {
    oracle: givesGrid(flood.watershed),
    cases: [
      on([RELIEF, SEEDS], {}, { within: IMAGE }, { connectivity: 4 }, { descending: true }),
      on([reliefOf(VOLUME), seedsOf(VOLUME)], {}),
    ],
  },
  split: {
    oracle: givesLabels(flood.split),
    cases: [
      on(DISCS, {}, { prominence: 2 }, { connectivity: 4 }, { periodic: true }, { background: 2 }),
      on(
        DISCS,
        { minSize: 20 },
        { maxSize: 40 },
        { threshold: 1 },
        { range: [1, 2] },
        { invert: true },
      ),
      on(VOLUME, {}),
      on(DISCS, { along: RELIEF }, { along: RELIEF, threshold: 0, prominence: 30 }),
    ],
  },
  geodesicDistance: {
    oracle: givesGrid(flood.geodesicDistance),
    cases: [
      on(
        IMAGE,
        ...withEach({ from: SEEDS }, [{}, { from: RELIEF }, { connectivity: 4 }, ...MASKS]),
      ),
      on(VOLUME, { from: seedsOf(VOLUME) }),
    ],
    compare: within1e4((lengths) => (at) => lengths[at]),
  },
};
