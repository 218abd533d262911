import assert from "node:assert/strict";
import * as oracle from "../../oracles/points.js";
import { assertClose, assertSame } from "../../support/checks.js";
import { ball } from "../../support/clouds.js";
import { CLOUD, on, OTHER_CLOUD, withEach } from "../cases.js";

const { pointsOf } = oracle;

/** The oracles take lists of coordinates in place of clouds. */
const ofPoints =
  (answer) =>
  (...args) =>
    answer(...args.slice(0, -1).map((cloud) => pointsOf(cloud)), args.at(-1));

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Each point's fit, with the direction that its normal must face. */
/** The cases with `orient: "surface"` are balls around the origin, whose normals face outward. */
function normals(points, options) {
  return oracle.normals(points, options).map((fit, row) => {
    if (!fit) return null;
    const usual = options.orient === "surface" ? points[row] : [0, 0, 1];
    const toward = options.viewpoint?.map((at, axis) => at - points[row][axis]) ?? usual;
    const sign = dot(fit.normal, toward) < 0 ? -1 : 1;
    return { ...fit, normal: fit.normal.map((part) => sign * part), toward };
  });
}

function assertNormals({ normals, curvature }, fits) {
  const curvatures = fits.map((fit) => fit?.curvature ?? NaN);
  assertClose(curvature, curvatures, "curvature", () => 1);
  fits.forEach((fit, row) => {
    const normal = normals.subarray(3 * row, 3 * row + 3);
    if (!fit) return assertSame(normal, [NaN, NaN, NaN]);
    assert.ok(Math.abs(dot(normal, normal) - 1) < 1e-5, `normal ${row} is ${normal}`);
    const facing = dot(normal, fit.toward);
    assert.ok(facing >= -1e-3 * Math.hypot(...fit.toward), `normal ${row} faces away`);
    if (fit.gap < 0.01) return;
    const sign = Math.sign(dot(normal, fit.normal));
    const apart = Math.hypot(...fit.normal.map((part, axis) => sign * part - normal[axis]));
    assert.ok(apart < 1e-3, `normal ${row} is ${normal}, but should be ±${fit.normal}`);
  });
}

/** The oracle gives `null` for a point that may fall either way. */
function assertOutliers(found, flags) {
  const expected = Uint8Array.from(flags, (flag, row) => flag ?? found[row]);
  assertSame(found, expected);
}

function assertDownsampled(found, expected, { inputs: [cloud], options: { voxelSize } }) {
  const { positions, dimensions, voxelOf } = found;
  assert.equal(dimensions, cloud.dimensions ?? 3);
  assertSame(voxelOf, expected.voxelOf, "voxelOf");
  assert.equal(positions.constructor, (cloud.positions ?? cloud).constructor);
  // A float64 centroid keeps the digits that tell survey points apart.
  const share = positions instanceof Float64Array ? 1e-6 : 1;
  const scaleAt = (at) => Math.abs(expected.positions[at]) * share + Math.min(voxelSize, 1);
  assertClose(positions, expected.positions, "positions", scaleAt);
}

const CLUSTERINGS = [{}, { radius: 0.08 }, { minPoints: 4 }, { minSize: 3 }, { maxSize: 6 }];

export default {
  cluster: {
    oracle: ofPoints(oracle.cluster),
    cases: on(CLOUD, ...withEach({ radius: 0.11 }, CLUSTERINGS)),
    neverSplits: true,
  },
  normals: {
    oracle: ofPoints(normals),
    compare: assertNormals,
    cases: [
      on(CLOUD, { k: 8 }, { k: 5 }, { k: 8, viewpoint: [0.5, -2, 0.5] }),
      on(CLOUD, { radius: 0.2 }, { radius: 0.15 }, { radius: 0.2, viewpoint: [3, 0, -1] }),
      on(ball(1), { k: 8 }, { k: 8, orient: "surface" }),
    ],
  },
  outliers: {
    oracle: ofPoints(oracle.outliers),
    compare: assertOutliers,
    cases: [
      on(CLOUD, { k: 8 }, { k: 5 }, { k: 8, deviations: 0.25 }),
      on(CLOUD, { radius: 0.1 }, { radius: 0.14 }, { radius: 0.14, minNeighbors: 4 }),
    ],
  },
  downsample: {
    oracle: (cloud, options) =>
      oracle.downsample(oracle.pointsOf(cloud), options, oracle.isSingleCloud(cloud)),
    compare: assertDownsampled,
    cases: on(CLOUD.slice(0, 450), { voxelSize: 0.3 }, { voxelSize: 0.2 }),
    madeAnew: ["positions"],
    neverSplits: true,
  },
  compareClouds: {
    oracle: ofPoints(oracle.compareClouds),
    cases: on([CLOUD, OTHER_CLOUD], {}),
    neverSplits: true,
  },
};
