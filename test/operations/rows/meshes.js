// A surface must fit one binding, so these inputs are small.
import assert from "node:assert/strict";
import { gridOf } from "../../../bench/workloads.js";
import * as oracle from "../../oracles/mesh.js";
import { assertClose, assertSame } from "../../support/checks.js";
import {
  assertEncloses,
  assertHits,
  assertVertices,
  assertWatertight,
  partOf,
  ring,
  scattered,
} from "../../support/meshes.js";
import { CLOUD, on, shadesOf } from "../cases.js";

const SHADES = { ...shadesOf({ shape: [3, 4, 5] }), spacing: [2, 1, 0.5] };
const LABELS = gridOf([3, 4, 5], (x, y, z) => [0, 3, 3, 200, 7][(x + (y >> 1) + z) % 5]);
const [RING, POINTS] = [ring(), scattered(700, 1.7)];

/** A smoothed surface keeps its triangles, and only moves their corners. */
function assertSurface(found, { points, smooth }, grid, isInside, closed = true) {
  if (!smooth) assertVertices(found, points);
  else assert.throws(() => assertVertices(found, points), /positions\[/);
  if (smooth) assertWatertight(found);
  else if (closed) assertEncloses(found, grid, isInside);
}

const aboveLevel =
  ({ level, invert = false }) =>
  (value) =>
    value > level !== invert;

export default {
  isosurface: {
    oracle: (grid, options) => ({
      points: oracle.cutPoints(grid, aboveLevel(options), options.level, options.closed),
      smooth: options.smooth ?? 0,
    }),
    compare: (found, expected, { inputs: [grid], options }) =>
      assertSurface(found, expected, grid, aboveLevel(options), options.closed),
    sizeVaries: true,
    neverSplits: true,
    cases: [
      on(
        SHADES,
        { level: 100 },
        { level: 180.5 },
        { level: 100, invert: true },
        { level: 100, closed: false },
        { level: 100, smooth: 3 },
      ),
    ],
  },
  meshLabels: {
    oracle: (grid, { smooth = 0 }) =>
      [3, 7, 200].map((label) => ({
        label,
        smooth,
        points: oracle.cutPoints(grid, (value) => value === label),
      })),
    compare(found, expected, { inputs: [grid] }) {
      assertSame(
        found.label,
        Uint8Array.from(expected, ({ label }) => label),
      );
      assert.equal(found.count, expected.length);
      expected.forEach((one, part) =>
        assertSurface(partOf(found, part), one, grid, (value) => value === one.label),
      );
    },
    sizeVaries: true,
    neverSplits: true,
    madeAnew: ["label", "vertexOffsets", "triangleOffsets"],
    staysOnHost: ["label", "vertexOffsets", "triangleOffsets"],
    cases: [on(LABELS, {}, { smooth: 2 })],
  },
  buildMeshTree: {
    oracle(mesh) {
      const triangles = oracle.trianglesOf(mesh);
      return oracle
        .triplesOf(POINTS)
        .map(
          (point) =>
            oracle.distanceTo(triangles, point) * (oracle.crossesOddly(triangles, point) ? -1 : 1),
        );
    },
    read: (tree) => tree.closest(POINTS, { signed: true }),
    compare: (found, expected) => assertHits(found, expected, RING, POINTS, 2e-6),
    callOptions: ["signal", "onProgress"],
    cases: [on(RING, {})],
  },
  voxelize: {
    oracle: oracle.voxelize,
    read: async (result, engine) => ({
      ...(result.data ? result : await engine.download(result)),
      meta: result.meta,
    }),
    compare({ data, shape, spacing, meta }, expected, { options: { voxelSize } }) {
      assert.deepEqual(
        [shape, spacing, meta.origin],
        [expected.shape, [voxelSize, voxelSize, voxelSize], expected.origin],
      );
      assert.equal(data.constructor, expected.data.constructor);
      assertClose(data, expected.data, "data", () => 2);
    },
    cases: [
      on(
        CLOUD,
        { voxelSize: 0.07 },
        { voxelSize: 0.25 },
        {
          voxelSize: 0.25,
          box: [
            [0.1, 0.6],
            [-1, 0.5],
            [0, 2],
          ],
        },
      ),
      on(RING, { voxelSize: 0.37 }, { voxelSize: 0.37, signed: true }),
    ],
  },
};
