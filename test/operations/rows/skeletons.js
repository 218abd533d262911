import assert from "node:assert/strict";
import { gridOf } from "../../../bench/workloads.js";
import * as oracle from "../../oracles/skeleton.js";
import { assertAgree } from "../../support/checks.js";
import { givesGrid, gridLike, IMAGE, MASKS, on, shadesOf, VOLUME } from "../cases.js";

const [LINES, CURVES] = [IMAGE, VOLUME].map((grid) =>
  gridLike(grid, oracle.skeletonize(grid, { perLabel: grid === IMAGE, prune: 0 })),
);

/** A winding vessel whose value rises from 1 to 4 along it, and which cuts the background in two. */
const VESSEL = gridOf([44, 68], (x, y) =>
  Math.abs(y - 17 - 9 * Math.sin(x / 9)) < 3 + x / 30 ? 1 + Math.floor(x / 17) : 0,
);
const TUBE = {
  ...gridOf(
    [9, 14, 36],
    (x, y, z) => Math.hypot(1.5 * (z - 4), y - 6.7 - 2 * Math.sin(x / 6)) < 3.3,
  ),
  spacing: [1.5, 1, 1],
};
const markAt = (column, row) => gridOf(VESSEL.shape, (x, y) => Math.hypot(x - column, y - row) < 2);

/** The engines round costs to whole numbers, and so may take another path of nearly the same cost. */
function assertSameCourse(found, expected, { inputs: [{ shape }] }) {
  assert.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort());
  const pointsOf = ({ positions, radii }) =>
    Array.from(radii, (radius, at) => [
      ...positions.subarray(at * shape.length, (at + 1) * shape.length),
      radius,
    ]);
  const isNear = (a, b) => a.every((value, axis) => Math.abs(value - b[axis]) <= 1);
  const [ours, theirs] = [found, expected].map(pointsOf);
  assert.ok(isNear(ours[0], theirs[0]) && isNear(ours.at(-1), theirs.at(-1)), "the ends differ");
  assert.ok(
    ours.every((point) => theirs.some((other) => isNear(point, other))),
    "the line strays",
  );
  assert.ok(
    Math.abs(found.length / expected.length - 1) < 0.01,
    `the length is ${found.length}, not ${expected.length}`,
  );
}

const ON_HOST = { givesHostArrays: true, callOptions: ["signal", "onProgress"] };

export default {
  skeletonize: {
    oracle: givesGrid(oracle.skeletonize),
    cases: [
      on(IMAGE, {}, ...MASKS, { prune: 0 }, { perLabel: true }),
      on(VOLUME, {}, { perLabel: true, prune: 1 }),
    ],
  },
  branches: {
    ...ON_HOST,
    oracle: oracle.branches,
    compare: (found, expected) => assertAgree(found, expected),
    cases: [
      on(LINES, { radii: { ...LINES, data: Float32Array.from(shadesOf(LINES).data) } }, {}),
      on(CURVES, {}),
    ],
  },
  centerline: {
    ...ON_HOST,
    oracle: oracle.centerline,
    compare: assertSameCourse,
    cases: [
      on(
        VESSEL,
        {},
        ...MASKS,
        { from: markAt(50, 11) },
        { to: markAt(9, 40) },
        { from: markAt(60, 20), to: markAt(9, 25) },
      ),
      on(TUBE, {}),
    ],
  },
};
