// The calls that are built on searches, and downsample.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { cloudOf, uniformCloud } from "../../bench/workloads.js";
import * as oracle from "../oracles/points.js";
import { assertClose, assertSame, forAll } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf, optional } from "../support/grids.js";
import { scenes, withTree } from "./clouds.js";

const { pointsOf } = oracle;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

forEachEngine((open) => {
  test("cluster equals brute force", async () => {
    const engine = await open();
    const optionsOf = (radii) =>
      fc.record({
        radius: radii,
        minPoints: oneOf(undefined, undefined, 2, 3, 5, 12),
        minSize: oneOf(undefined, undefined, 3),
        maxSize: oneOf(undefined, undefined, 30),
      });
    await forAll(
      scenes(optionsOf),
      async ({ cloud, options }) => {
        const found = await engine.cluster(cloud, options);
        const expected = oracle.cluster(pointsOf(cloud), options);
        assertSame(found.labels, expected.labels, "labels");
        assert.equal(found.count, expected.count);
      },
      50,
    );
  });

  test("normals equal a float64 eigensolver", async () => {
    const engine = await open();
    const viewpoint = optional(oneOf([0, 0, 0], [3, -20, 1]));
    const optionsOf = (radii) =>
      fc.oneof(
        fc.record({ k: oneOf(2, 3, 10, 40), viewpoint }),
        fc.record({ radius: radii, viewpoint }),
      );
    await forAll(
      scenes(optionsOf, [3]),
      async ({ cloud, options }) => {
        const points = pointsOf(cloud);
        const { normals, curvature } = await engine.normals(cloud, options);
        const expected = oracle.normals(points, options);
        assertClose(
          curvature,
          expected.map((fit) => fit?.curvature ?? NaN),
          "curvature",
          () => 1,
        );
        expected.forEach((fit, row) => {
          const normal = normals.subarray(3 * row, 3 * row + 3);
          if (!fit) return assertSame(normal, [NaN, NaN, NaN]);
          assert.ok(Math.abs(dot(normal, normal) - 1) < 1e-5, `normal ${row} is ${normal}`);
          const toward = options.viewpoint?.map((at, axis) => at - points[row][axis]) ?? [0, 0, 1];
          assert.ok(
            dot(normal, toward) >= -1e-3 * Math.hypot(...toward),
            `normal ${row} faces away`,
          );
          if (fit.gap < 0.01) return;
          const sign = Math.sign(dot(normal, fit.normal));
          const apart = Math.hypot(...fit.normal.map((part, axis) => sign * part - normal[axis]));
          assert.ok(apart < 1e-3, `normal ${row} is ${normal}, but should be ±${fit.normal}`);
        });
      },
      25,
    );
  });

  test("outliers equal brute force", async () => {
    const engine = await open();
    const optionsOf = (radii) =>
      fc.oneof(
        fc.record({ k: oneOf(1, 8, 50), deviations: oneOf(undefined, 0.5, 2) }),
        fc.record({ radius: radii, minNeighbors: oneOf(undefined, 0, 4) }),
      );
    await forAll(
      scenes(optionsOf),
      async ({ cloud, options }) => {
        const found = await engine.outliers(cloud, options);
        const expected = oracle.outliers(pointsOf(cloud), options);
        assertSame(
          found,
          Uint8Array.from(expected, (flag, row) => flag ?? found[row]),
        );
      },
      30,
    );
  });

  test("downsample equals brute force", async () => {
    const engine = await open();
    const optionsOf = (radii) => radii.map((radius) => ({ voxelSize: radius || 1e-12 }));
    await forAll(
      scenes(optionsOf),
      async ({ cloud, options }) => {
        const { positions, dimensions, voxelOf } = await engine.downsample(cloud, options);
        assert.equal(dimensions, cloud.dimensions ?? 3);
        const expected = oracle.downsample(pointsOf(cloud), options);
        assertSame(voxelOf, expected.voxelOf, "voxelOf");
        assert.equal(positions.constructor, (cloud.positions ?? cloud).constructor);
        // A float64 centroid keeps the digits that tell survey points apart.
        const share = positions instanceof Float64Array ? 1e-6 : 1;
        const scaleAt = (at) =>
          Math.abs(expected.positions[at]) * share + Math.min(options.voxelSize, 1);
        assertClose(positions, expected.positions, "positions", scaleAt);
      },
      30,
    );
  });

  test("compareClouds equals brute force", async () => {
    const engine = await open();
    await forAll(
      scenes((radii) => radii),
      async ({ cloud, other }) => {
        const found = await engine.compareClouds(cloud, other);
        const expected = oracle.compareClouds(pointsOf(cloud), pointsOf(other));
        for (const name of ["aToB", "bToA"]) assertClose(found[name], expected[name], name);
        assertClose([found.chamfer, found.hausdorff], [expected.chamfer, expected.hausdorff]);
      },
      25,
    );
  });

  test("DBSCAN where every point has thousands of neighbours", async () => {
    const cloud = cloudOf(12_000, (x, y, z, index) => [x + 3 * (index % 2), y, z]);
    const { labels, count } = await (await open()).cluster(cloud, { radius: 0.9, minPoints: 1000 });
    assert.equal(count, 2);
    assert.ok(labels.every((label, index) => label === 1 + (index % 2)));
  });

  test("clusters of a large cloud are the components of its neighbour lists", async () => {
    const engine = await open();
    await withTree(engine, uniformCloud(70_000), async (tree) => {
      const { offsets, indices } = await tree.within("self", { radius: 0.02, sorted: false });
      const expected = { labels: new Uint32Array(tree.size), count: 0 };
      for (let seed = 0; seed < tree.size; seed++) {
        if (expected.labels[seed]) continue;
        expected.count++;
        const members = new Set([seed]);
        for (const member of members) {
          expected.labels[member] = expected.count;
          indices.subarray(offsets[member], offsets[member + 1]).forEach((i) => members.add(i));
        }
      }
      assertSame((await engine.cluster(tree, { radius: 0.02 })).labels, expected.labels);
    });
  });

  test("voxel indices beyond 32 bits stay apart", async () => {
    const cloud = Float64Array.of(0, 0, 0, 4096, 0, 0, 4096 + 2 ** -21, 0, 0, 0, -4096, 0);
    const { voxelOf } = await (await open()).downsample(cloud, { voxelSize: 2 ** -20 });
    assertSame(voxelOf, [0, 1, 1, 2]);
  });
});
