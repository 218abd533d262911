import assert from "node:assert/strict";
import { cloudOf } from "../../../bench/workloads.js";
import { assertFootprints } from "../../support/footprints.js";
import { labelsBy, footprintsOf, heightsAbove, interpolated } from "../../oracles/terrain.js";
import { ground } from "../../oracles/ground.js";
import { isSingleCloud, pointsOf } from "../../oracles/points.js";
import * as oracle from "../../oracles/surveys.js";
import { assertClose, assertSame } from "../../support/checks.js";
import { ball } from "../../support/clouds.js";
import { gapBetween, poseOf } from "../../support/poses.js";
import { CLOUD, on, withEach } from "../cases.js";

const { dot } = oracle;

/** A hillside with a house, trees and one low outlier. */
const HILLSIDE = cloudOf(600, (u, v, w, index) => {
  const [x, y] = [24 * u - 3, 20 * v];
  const isRoof = Math.abs(x - 8) < 4 && Math.abs(y - 9) < 4;
  const above = isRoof ? 2.5 : index === 7 ? -9 : index % 9 ? 0.3 * w : 6 * w;
  return [x, y, 0.1 * x + Math.sin(y / 3) + above];
}).fill(NaN, 30, 33);

/** The same with a tenth of its points far below, and with an island and a stray point. */
const NOISY = HILLSIDE.map((at, index) => (index % 30 === 2 ? at - 2 - (index % 7) : at));
const ISLANDS = HILLSIDE.map((at, index) =>
  index % 3 ? at : at + (index < 3 ? -1e6 : index % 12 ? 0 : 400),
);

const GROUNDS = [{}, { cellSize: 2 }, { window: 2 }, { slope: 0.9 }, { threshold: 0.1 }];

/** The tree of these points fits the small bindings of `splitting.test.js`. */
const SPARSE = HILLSIDE.slice(0, 3 * 400);
const KNOWN = new Uint8Array(400).map((_, index) => Number(index % 4 === 2));
const BOXES = [
  [
    [0.14, 0.7],
    [-0.07, 0.5],
  ],
  [
    [0.1575, 0.6],
    [0.385, 1.2],
  ],
];

function assertRaster({ data, shape, spacing, meta }, expected, { options }) {
  assert.deepEqual([shape, spacing], [expected.shape, expected.spacing]);
  // Of a handle, only the grid is downloaded.
  if (meta && options.box) assertClose(meta.origin, expected.origin, "origin");
  else if (meta) assert.deepEqual(meta.origin, expected.origin);
  if (options.take !== "mean") return assertSame(data, expected.data, "data");
  assert.equal(data.constructor, expected.data.constructor);
  const share = options.dtype === "float64" ? 1e-8 : 1;
  assertClose(data, expected.data, "data", (cell) => share * expected.largest[cell]);
}

/** Two planes: three points in five lie within 0.01 of the first, and the rest within 0.001 of the second. */
const [RAMP, WALL] = [
  { normal: [0, -0.6, 0.8], offset: -1 },
  { normal: [0.96, 0, 0.28], offset: 2 },
];
const CORNER = cloudOf(340, (u, v, w, index) =>
  index % 5 < 3
    ? [4 * u, 4 * v, (1 + 2.4 * v + 0.02 * w - 0.01) / 0.8]
    : [(-3.4 - 1.12 * u + 0.002 * w - 0.001) / 0.96, 4 * v, 5 + 4 * u],
);

/** With one trial, the seed decides: these draw their three points from the wall, and from the ramp. */
const [WALL_SEED, RAMP_SEED] = [11, 0];

function planeOf(_, { distance, maxTilt, trials, seed = RAMP_SEED }) {
  if (maxTilt) return RAMP;
  return (trials === 1 ? seed === WALL_SEED : distance < 0.003) ? WALL : RAMP;
}

function assertPlane({ normal, offset, inliers }, expected, { inputs: [cloud], options }) {
  const apart = Math.hypot(...oracle.minus(normal, expected.normal), offset - expected.offset);
  assert.ok(apart < (options.maxTilt ? 0.02 : 3e-3), `the plane is ${normal}, ${offset}`);
  const isNear = (point) => Math.abs(dot(normal, point) + offset) <= options.distance;
  assertSame(inliers, Uint8Array.from(pointsOf(cloud), isNear), "inliers");
}

/** The ramp has more points, but the wall is the thinner one. */
function planesOf(cloud, options) {
  const { count, minSize } = options;
  return count === 1 ? [planeOf(cloud, options)] : minSize ? [RAMP] : [RAMP, WALL];
}

function assertPlanes({ planes, labels }, expected, { inputs: [cloud], options }) {
  assert.equal(planes.length, expected.length);
  for (const [at, { normal, offset, size }] of planes.entries()) {
    assert.ok(
      Math.hypot(...oracle.minus(normal, expected[at].normal), offset - expected[at].offset) < 0.03,
    );
    assert.equal(size, labels.filter((label) => label === at + 1).length);
  }
  assertSame(labels, labelsBy(pointsOf(cloud), planes, options), "labels");
}

/** Two clusters that cover each other, one of two points, and noise. */
const PATCH_POINTS = cloudOf(90, (u, v, w) => [u, v, w]).fill(NaN, 12, 15);
const PATCHES = {
  count: 3,
  labels: new Uint32Array(90).map((_, index) => (index < 2 ? 2 : [1, 3, 1, 3, 0][index % 5])),
};

const hills = (u, v) => [8 * u, 8 * v, Math.sin(7 * u) * Math.cos(6 * v)];
const movedBy = (matrix, cloud) =>
  Float32Array.from(pointsOf(cloud).flatMap((point) => oracle.moved(point, matrix)));

const HILLS = cloudOf(170, hills).fill(NaN, 9, 12);
const [NEAR_POSE, FAR_POSE] = [poseOf(5, [0.3, -0.2, 0.1]), poseOf(90, [100, 0, 0])];
const [NEAR, FAR] = [NEAR_POSE, FAR_POSE].map((pose) => movedBy(pose, HILLS));
const DUNES = cloudOf(600, (u, v) => [8 * u, 8 * v, 2 * u * Math.sin(9 * u) * Math.cos(8 * v * v)]);
const FAR_DUNES = movedBy(FAR_POSE, DUNES);
const FLOOR = cloudOf(170, (u, v) => [8 * u, 8 * v, 0]);
const SLID_POSE = poseOf(0, [0.02, 0, 0.1]);
const SLID = movedBy(SLID_POSE, FLOOR);

/** Each target is a moved copy, so the right pose is known. A plane draws no point along itself. */
function alignmentOf(_, target, { initial, iterations, maxDistance, method, global }) {
  if (iterations === 0) return { matrix: poseOf(0), converged: false };
  const isFar = target === FAR || target === FAR_DUNES;
  if (isFar && !initial && !global) return { matrix: poseOf(0), converged: false };
  if (target === SLID)
    return { matrix: method === "point" ? SLID_POSE : poseOf(0, [0, 0, 0.1]), converged: false };
  return { matrix: isFar ? FAR_POSE : NEAR_POSE, converged: true, maxDistance };
}

function assertAlignment(found, expected, { inputs }) {
  const [source, target] = inputs.map((cloud) => pointsOf(cloud));
  assert.ok(
    gapBetween(found.matrix, expected.matrix, source) < 1e-4,
    `the pose is ${found.matrix}`,
  );
  assert.deepEqual([found.converged, "doubt" in found], [expected.converged, !expected.converged]);
  assert.equal(found.maxDistance, expected.maxDistance ?? found.maxDistance);
  const { fitness, rmse } = oracle.evaluate(source, target, found.matrix, found.maxDistance);
  assertClose([found.fitness, found.rmse], [fitness, rmse], "fitness and rmse", () => 8);
}

const BEFORE = cloudOf(160, (u, v, w) => [u, v, 0.3 * u * u + 0.02 * w]).fill(NaN, 9, 12);
const AFTER = cloudOf(150, (u, v, w) => [0.8 * v, w, 0.2 * v * v + 0.02 * u + 0.2 * (w - 0.5)]);
const CHANGES = [
  ...[{}, { normalRadius: 0.1 }, { radius: 0.1 }, { maxDepth: 0.05 }, { registrationError: 0.01 }],
  ...[{ viewpoint: [0, 0, -5] }, { cores: AFTER }],
];

/** A ball that has grown, whose normals face outward if they follow its surface. */
const [BALL, GROWN] = [ball(1, 160), ball(1.1, 160)];

function changeOf(before, after, options) {
  const clouds = [before, after, options.cores ?? before].map((cloud) => pointsOf(cloud));
  return oracle.change(
    ...clouds,
    options,
    before === BALL && options.orient !== "up" ? (core) => core : undefined,
  );
}

function assertChange(found, cores, { options: { radius, maxDepth } }) {
  const scale = 100 * Math.min(Math.max(radius, maxDepth), 100 * radius);
  for (const part of ["distance", "uncertainty"]) {
    const expected = cores.map((core, at) => (core ? core[part] : found[part][at]));
    assertClose(found[part], expected, part, () => scale);
  }
  const isBeyond = (distance, at) => Math.abs(distance) > found.uncertainty[at];
  assertSame(found.significant, Uint8Array.from(found.distance, isBeyond), "significant");
}

export default {
  align: {
    oracle: alignmentOf,
    compare: assertAlignment,
    cases: [
      on([HILLS, NEAR], {}, { maxDistance: 3 }, { iterations: 0 }),
      on([HILLS, FAR], {}, { initial: poseOf(86, [100, 0.2, 0]) }),
      on(
        [DUNES, FAR_DUNES],
        {},
        { global: true },
        { global: true, seed: 1 },
        { global: true, voxelSize: 0.5 },
      ),
      on([FLOOR, SLID], {}, { method: "point" }),
    ],
    hints: ["seed", "voxelSize"],
    // A tree must fit one binding, and a pose from any start needs more points than a small one holds.
    fitsSmallBinding: ({ inputs }) => inputs[0] !== DUNES,
    callOptions: ["signal", "onProgress"],
    givesHostArrays: true,
    neverSplits: true,
  },
  change: {
    oracle: changeOf,
    compare: assertChange,
    cases: [
      on(
        [BEFORE, AFTER],
        ...withEach({ normalRadius: 0.25, radius: 0.15, maxDepth: 0.4 }, CHANGES),
      ),
      on(
        [BALL, GROWN],
        ...withEach({ normalRadius: 0.5, radius: 0.35, maxDepth: 0.3 }, [{}, { orient: "up" }]),
      ),
    ],
    neverSplits: true,
  },
  ground: {
    oracle: (cloud, options) =>
      (options?.isGround ? heightsAbove : ground)(pointsOf(cloud), options),
    cases: [
      on(HILLSIDE, ...GROUNDS),
      on(SPARSE, { isGround: KNOWN }),
      on(NOISY, { window: 3 }),
      on(ISLANDS, { window: 3 }),
    ],
    neverSplits: true,
  },
  rasterize: {
    oracle: (cloud, options) =>
      interpolated(
        oracle.rasterize(pointsOf(cloud), options, isSingleCloud(cloud)),
        pointsOf(cloud),
        options,
      ),
    compare: assertRaster,
    cases: [
      on(
        CLOUD,
        ...withEach({ cellSize: 0.07 }, [{}, { cellSize: 0.3 }]),
        ...["min", "mean", "count"].map((take) => ({ cellSize: 0.07, take })),
        ...["max", "mean"].map((take) => ({ cellSize: 0.07, take, dtype: "float64" })),
        ...BOXES.map((box) => ({ cellSize: 0.07, box })),
      ),
      on(
        SPARSE,
        ...withEach({ cellSize: 0.7 }, [
          {},
          { fill: "idw" },
          { take: "idw", dtype: "float64" },
          { take: "idw" },
        ]),
        ...withEach({ cellSize: 0.7, take: "idw" }, [{ maxDistance: 0.6 }, { isGround: KNOWN }]),
      ),
    ],
    sizeVaries: true,
    neverSplits: true,
  },
  footprints: {
    oracle: (clusters, cloud, options) => footprintsOf(clusters, pointsOf(cloud), options),
    compare: assertFootprints,
    cases: on([PATCHES, PATCH_POINTS], { radius: 0.12 }, { radius: 0.3 }),
    sizeVaries: true,
    givesHostArrays: true,
    neverSplits: true,
  },
  fitPlanes: {
    oracle: planesOf,
    compare: assertPlanes,
    cases: on(
      CORNER,
      ...withEach({ distance: 0.05 }, [
        {},
        { count: 1 },
        { minSize: 150 },
        { maxTilt: 45, count: 1, distance: 0.002 },
        { count: 1, distance: 0.002 },
        { count: 1, trials: 1 },
        { count: 1, trials: 1, seed: WALL_SEED },
      ]),
    ),
    neverSplits: true,
  },
  fitPlane: {
    oracle: planeOf,
    compare: assertPlane,
    cases: on(
      CORNER,
      { distance: 0.05 },
      { distance: 0.002 },
      { distance: 0.002, maxTilt: 45 },
      { distance: 0.05, trials: 1, seed: WALL_SEED },
    ),
    neverSplits: true,
  },
};
