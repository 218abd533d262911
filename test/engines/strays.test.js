// One far point, or one extreme value, changes a result only where the operation's definition says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { transform } from "vicinal";
import { rasterOf, strayPoints } from "vicinal/io";
import { cloudOf, hash } from "../../bench/workloads.js";
import { pointsOf } from "../oracles/points.js";
import { dot, mean } from "../oracles/surveys.js";
import { assertClose, assertSame, forAll } from "../support/checks.js";
import { withTree } from "../support/clouds.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf } from "../support/grids.js";
import { gapBetween, poseOf } from "../support/poses.js";

const SIZE = 500;
const RUNS = 12;
const CORNER = [500_000, 5_400_000, 300];
/** A few kilometres, a slip of the hand, and the usual no-data values of float32. */
const EXTREMES = [9000.5, -1e7, 1e12, -3.4028234663852886e38, 3.4028234663852886e38];

/** Hills of 20 by 20 at survey coordinates, with a few points above them. */
function scanOf(seed, lift = 0) {
  const place = (_u, _v, _w, at) => {
    const [u, v, w] = [1, 2, 3].map((part) => hash(3 * (seed * SIZE + at) + part) / 2 ** 32);
    const z = Math.sin(7 * u) * Math.cos(6 * v) + (at % 50 ? 0.02 * w : 4) + lift;
    return [20 * u, 20 * v, z].map((offset, axis) => CORNER[axis] + offset);
  };
  return cloudOf(SIZE, place, Float64Array);
}

/** The stray point comes last, so that the others keep their indices. */
const cases = fc
  .tuple(fc.nat(1000), fc.subarray([0, 1, 2], { minLength: 1 }), oneOf(...EXTREMES))
  .map(([seed, axes, far]) => {
    const stray = CORNER.map((at, axis) => at + (axes.includes(axis) ? far : 10.5));
    const plus = (cloud) => Float64Array.of(...cloud, ...stray);
    return { seed, axes, far, plus, clean: scanOf(seed), spoilt: plus(scanOf(seed)) };
  });

/** The part of a result that belongs to the points that are no strays. */
const shared = (values, each = 1) => values.slice(0, SIZE * each);

const PROPERTIES = {
  async trees(engine, { clean, spoilt }) {
    const box = [...CORNER.map((at) => at - 2), ...CORNER.map((at) => at + 9)];
    const search = async (tree) => {
      const near = await tree.nearest("self", { k: 4 });
      const { offsets, indices } = await tree.within(clean, { radius: 1.5 });
      const counts = shared(await tree.count("self", { radius: 1.5 }));
      const inBox = (await tree.inBox(Float64Array.from(box))).indices;
      return {
        distances: shared(near.distances, 4),
        exact: [shared(near.indices, 4), offsets, indices, counts, inBox],
      };
    };
    const [found, expected] = [
      await withTree(engine, spoilt, search),
      await withTree(engine, clean, search),
    ];
    assert.deepEqual(found.exact, expected.exact);
    assertClose(found.distances, expected.distances);
    const bytes = await withTree(engine, spoilt, (tree) => tree.toBytes());
    const loaded = await engine.loadOctree(bytes);
    assert.deepEqual((await search(loaded).finally(() => loaded.dispose())).exact, expected.exact);
  },

  async cluster(engine, { clean, spoilt }) {
    const options = { radius: 1.1, minPoints: 3 };
    const { labels } = await engine.cluster(spoilt, options);
    assertSame(labels, [...(await engine.cluster(clean, options)).labels, 0]);
  },

  async downsample(engine, { clean, spoilt }) {
    const { positions, voxelOf } = await engine.downsample(clean, { voxelSize: 3 });
    const found = await engine.downsample(spoilt, { voxelSize: 3 });
    assertSame(found.positions, [...positions, ...spoilt.slice(-3)]);
    assertSame(found.voxelOf, [...voxelOf, positions.length / 3]);
  },

  async normals(engine, { clean, spoilt }) {
    for (const options of [
      { k: 8, orient: "surface" },
      { radius: 3, viewpoint: [500_010, 5_400_010, 340] },
    ]) {
      const [found, expected] = [
        await engine.normals(spoilt, options),
        await engine.normals(clean, options),
      ];
      assertClose(shared(found.normals, 3), expected.normals, "normals", () => 1000);
      assertClose(shared(found.curvature), expected.curvature, "curvature", () => 2);
    }
  },

  async outliers(engine, { clean, spoilt }) {
    const byCount = { radius: 1.5, minNeighbors: 2 };
    assertSame(await engine.outliers(spoilt, byCount), [
      ...(await engine.outliers(clean, byCount)),
      1,
    ]);
    const strays = await strayPoints(engine, { positions: clean }, { ratio: 2 });
    assertSame(await strayPoints(engine, { positions: spoilt }, { ratio: 2 }), [...strays, 1]);
    // PCL's rule cuts at a deviation of the whole cloud, so the stray point hides all other outliers.
    assertSame(await engine.outliers(spoilt, { k: 4 }), [...new Uint8Array(SIZE), 1]);
  },

  async compareClouds(engine, { seed, clean, spoilt, plus }) {
    const other = scanOf(seed + 1);
    const expected = await engine.compareClouds(clean, other);
    const found = await engine.compareClouds(spoilt, plus(other));
    for (const part of ["aToB", "bToA"]) assertClose(found[part], [...expected[part], 0], part);
    const sums = [(expected.chamfer * SIZE) / (SIZE + 1), expected.hausdorff];
    assertClose([found.chamfer, found.hausdorff], sums, "chamfer and Hausdorff");
  },

  async change(engine, { seed, clean, spoilt, plus }) {
    const [after, options] = [scanOf(seed, 0.2), { normalRadius: 3, radius: 2, maxDepth: 1 }];
    const expected = await engine.change(clean, after, options);
    const found = await engine.change(spoilt, plus(after), options);
    for (const part of ["distance", "uncertainty"])
      assertClose(found[part], [...expected[part], NaN], part, () => 100);
  },

  /** Its sample of the points changes with their number, so the pose may differ within its accuracy. */
  async align(engine, { clean, spoilt, plus }) {
    const pose = poseOf(3, [0.4, -0.3, 0.1], CORNER);
    const { matrix, fitness, converged } = await engine.align(spoilt, plus(transform(clean, pose)));
    assert.ok(converged && fitness >= SIZE / (SIZE + 1));
    assert.ok(gapBetween(matrix, pose, pointsOf(clean)) < 1e-4);
  },

  /** So do its trials. The plane is level to 1e-4, and a stray point may lie on it. */
  async fitPlane(engine, { clean, plus }) {
    const floor = clean.map((at, index) =>
      index % 3 < 2 || index % 150 === 2 ? at : 300 + (at - 300) / 1e4,
    );
    const { normal, offset, inliers } = await engine.fitPlane(plus(floor), { distance: 0.05 });
    assertSame(
      shared(inliers),
      Uint8Array.from(shared(inliers), (_, at) => at % 50 > 0),
    );
    assert.ok(normal[2] > 1 - 1e-8 && Math.abs(dot(normal, CORNER) + offset) < 1e-3);
  },

  async ground(engine, { axes, far, clean, spoilt }) {
    const [found, expected] = [
      await engine.ground(spoilt, { window: 4 }),
      await engine.ground(clean, { window: 4 }),
    ];
    assert.equal(found.isGround[SIZE], 0);
    // A point straight above the survey has a height, and may be the only one of its cell.
    if (String(axes) === "2" && far === EXTREMES[0]) {
      assert.ok(Math.abs(found.height[SIZE] - far) < 2);
      return assert.ok(
        mean(expected.isGround.map((flag, at) => flag !== found.isGround[at])) < 0.01,
      );
    }
    assertSame(found.isGround, [...expected.isGround, 0]);
    assertSame(found.height, [...expected.height, NaN]);
  },

  /** The map covers every point, so only z and attributes can be extreme. */
  async rasterize(engine, { far, clean }) {
    const spoilt = clean.with(2, far);
    const heights = (cloud) => cloud.filter((_, at) => at % 3 === 2);
    const maps = {
      z: (cloud, options) => engine.rasterize(cloud, options),
      attribute: (cloud, options) =>
        rasterOf(
          engine,
          { positions: clean, attributes: { level: heights(cloud) }, meta: {} },
          { ...options, of: "level" },
        ),
    };
    for (const [name, mapOf] of Object.entries(maps)) {
      for (const take of ["min", "max", "mean"]) {
        const options = { cellSize: 4, take };
        const [found, expected] = [await mapOf(spoilt, options), await mapOf(clean, options)];
        const [column, row] = [0, 1].map((axis) => Math.floor((clean[axis] - CORNER[axis]) / 4));
        const own = row * found.shape[1] + column;
        assertSame(found.data.with(own, 0), expected.data.with(own, 0), `the ${take} of ${name}`);
        const entersIt = take === "mean" || (take === "max") === far > 0;
        assert.ok(!entersIt || found.data[own] !== expected.data[own]);
      }
    }
  },
};

forEachEngine((open) => {
  for (const [name, check] of Object.entries(PROPERTIES)) {
    test(`one stray point or value changes only its own part of ${name}`, async () => {
      const engine = await open();
      await forAll(cases, (given) => check(engine, given), RUNS);
    });
  }
});

test("one stray point does not keep a cloud in float32 when it moves far", () => {
  const cloud = cloudOf(SIZE, (u, v, w, at) => [at === 0 ? 1e12 : u, v, w]);
  assert.equal(transform(cloud, poseOf(0, CORNER))[4], CORNER[1] + cloud[4]);
});
