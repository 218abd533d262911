import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as workloads from "../../bench/workloads.js";
import * as oracle from "../oracles/points.js";
import {
  assertAborts,
  assertCallOptions,
  assertClose,
  assertRefused,
  assertSame,
  forAll,
} from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf, optional, seeds } from "../support/grids.js";

const { cloudOf, hash, latticeCloud, scanCloud, surveyCloud, uniformCloud } = workloads;
const { pointsOf } = oracle;

/** Each places a point from a number in [0, 1) an axis; `step` is a typical radius. */
const KINDS = [
  { step: 0.1, place: (u) => u },
  { step: 1, place: (u) => Math.floor(u * 7) - 3 },
  { step: 0.1, place: (u) => Math.floor(u * 8) * 0.1 },
  { step: 0.01, place: (u) => (2 * u - 1) ** 9 },
  { step: 0.05, place: (u, axis) => (axis === 1 ? 2 : u) },
  { step: 0.5, place: (u) => Math.floor(u * 2) },
  { step: 0.002, place: (u, axis) => Math.floor(u * 20) * 0.001 + [5e5, 54e5, 300][axis] },
];

function randomCloud({ kind, dimensions }, { Type, size, padding, seed, hasGaps }) {
  const stride = dimensions + padding;
  const positions = Type.from({ length: size * stride }, (_, at) => {
    const random = hash(seed + at);
    if (at % stride >= dimensions) return NaN;
    if (hasGaps && random % 31 < 2) return random % 31 ? NaN : -Infinity;
    return kind.place(random / 2 ** 32, at % stride);
  });
  return dimensions === 3 && !padding ? positions : { positions, stride, dimensions };
}

/** Two clouds of one kind, each with a type and layout of its own, and options that suit them. */
function scenes(optionsOf, dimensionChoices = [3, 3, 2]) {
  const layouts = fc.record({
    Type: oneOf(Float32Array, Float64Array),
    size: oneOf(0, 1, 2, 20, 33, 70, 150, 150, 300, 300, 500),
    padding: oneOf(0, 0, 1),
    seed: seeds,
    hasGaps: oneOf(false, false, true),
  });
  const spaces = fc.record({ kind: oneOf(...KINDS), dimensions: oneOf(...dimensionChoices) });
  return spaces.chain((space) => {
    const clouds = layouts.map((layout) => randomCloud(space, layout));
    const radii = oneOf(0, 1, 1, 1.5, 2, 3, 1e4).map((steps) => steps * space.kind.step);
    return fc.record({ cloud: clouds, other: clouds, options: optionsOf(radii) });
  });
}

const selfModes = oneOf("other", "other", "self", "excludeSelf");

async function withTree(engine, cloud, use) {
  const tree = await engine.buildOctree(cloud);
  try {
    return await use(tree);
  } finally {
    tree.dispose();
  }
}

/** A property of a search, with the queries `"self"` or another cloud. */
function forAllSearches(engine, optionsOf, check) {
  const withMode = (radii) => fc.record({ mode: selfModes, ...optionsOf(radii) });
  return forAll(scenes(withMode), ({ cloud, other, options: { mode, ...options } }) =>
    withTree(engine, cloud, (tree) =>
      check(tree, {
        queries: mode === "other" ? other : "self",
        points: pointsOf(cloud),
        queryPoints: pointsOf(mode === "other" ? other : cloud),
        options: { ...options, ...(mode === "excludeSelf" && { excludeSelf: true }) },
      }),
    ),
  );
}

function assertNeighbors(found, expected) {
  assertSame(found.indices, expected.indices, "indices");
  assert.ok(found.distances instanceof Float32Array);
  assertClose(found.distances, expected.distances, "distances");
}

/** Searches from every point, and compares a sample of them with brute force. */
function assertSampled(engine, cloud, { k, radius }, samples = 25) {
  const points = pointsOf(cloud);
  return withTree(engine, cloud, async (tree) => {
    const { indices } = await tree.nearest("self", { k });
    const lists = radius === undefined ? undefined : await tree.within("self", { radius });
    for (let sample = 0; sample < samples; sample++) {
      const row = hash(sample) % points.length;
      const nearest = indices.subarray(row * k, row * k + k);
      const reach = Math.sqrt(oracle.squaredDistance(points[row], points[nearest[k - 1]])) * 1.01;
      const expected = oracle.nearest(points, [points[row]], { k, maxDistance: reach });
      assertSame(nearest, expected.indices, `nearest to ${row}`);
      if (!lists) continue;
      const list = lists.indices.subarray(lists.offsets[row], lists.offsets[row + 1]);
      assertSame(list, oracle.within(points, [points[row]], { radius }).indices, `near ${row}`);
    }
  });
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

forEachEngine((open, traits) => {
  test("nearest equals brute force", async () => {
    const optionsOf = (radii) => ({
      k: oneOf(undefined, 2, 8, 16, 17, 40, 200),
      maxDistance: optional(radii),
    });
    await forAllSearches(await open(), optionsOf, async (tree, search) => {
      const { queries, points, queryPoints, options } = search;
      assert.equal(tree.size, points.length);
      assert.equal(tree.skipped, points.filter((point) => !oracle.isFinitePoint(point)).length);
      const expected = oracle.nearest(points, queryPoints, options);
      assertNeighbors(await tree.nearest(queries, options), expected);
    });
  });

  test("within and count equal brute force", async () => {
    const optionsOf = (radii) => ({
      radius: radii,
      varies: oneOf(false, false, true),
      limit: oneOf(undefined, undefined, undefined, 0, 5, 2000),
      sorted: oneOf(undefined, false),
      distances: oneOf(undefined, false),
    });
    await forAllSearches(await open(), optionsOf, async (tree, search) => {
      const { queries, points, queryPoints } = search;
      const { varies, ...options } = search.options;
      if (varies) options.radius = queryPoints.map((_, row) => options.radius * (row % 3));
      const expected = oracle.within(points, queryPoints, options);
      const found = await tree.within(queries, options);
      assertSame(found.offsets, expected.offsets, "offsets");
      assertSame(found.counts, expected.counts, "counts");
      assert.equal(found.distances === undefined, options.distances === false);
      queryPoints.forEach((query, row) => {
        const [start, end] = expected.offsets.subarray(row);
        const [list, wanted] = [found, expected].map(({ indices }) => indices.slice(start, end));
        const squared = Array.from(list, (index) => oracle.squaredDistance(query, points[index]));
        if (found.distances) assertClose(found.distances.slice(start, end), squared.map(Math.sqrt));
        if (options.sorted === false) [list, wanted].forEach((indices) => indices.sort());
        assertSame(list, wanted, `list ${row}`);
      });
      const { radius, excludeSelf } = options;
      assertSame(await tree.count(queries, { radius, excludeSelf }), expected.counts, "count");
    });
  });

  test("inBox equals brute force", async () => {
    const engine = await open();
    await forAll(
      scenes((radii) => radii),
      async ({ cloud, other, options: margin }) => {
        const corners = pointsOf(other).slice(0, 20);
        const boxes = corners.map((corner, at) => [
          corner.map((value) => value - margin),
          at % 2 ? corners[at - 1] : corner.map((value) => (at % 4 ? Infinity : value + margin)),
        ]);
        const found = await withTree(engine, cloud, (tree) => tree.inBox(boxes.flat(2)));
        assert.deepEqual(found, oracle.inBox(pointsOf(cloud), boxes));
      },
      25,
    );
  });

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

  test("0, 1 and 2 points, k above the size, radius 0 and a radius that covers all", async () => {
    const engine = await open();
    for (const size of [0, 1, 2]) {
      const cloud = uniformCloud(size);
      const points = pointsOf(cloud);
      await withTree(engine, cloud, async (tree) => {
        const expected = oracle.nearest(points, [[5, 5, 5]], { k: 3 });
        assertNeighbors(await tree.nearest(Float32Array.of(5, 5, 5), { k: 3 }), expected);
        assertSame(await tree.count("self", { radius: 0 }), Array(size).fill(1));
        assertSame(await tree.count("self", { radius: Infinity }), Array(size).fill(size));
        assertSame((await tree.within(new Float32Array(0), { radius: 1 })).offsets, [0]);
        assert.equal((await engine.cluster(tree, { radius: 0 })).count, size);
        assert.equal((await engine.cluster(tree, { radius: Infinity })).count, Math.min(size, 1));
      });
    }
  });

  test("k of 1,024, and a limit above it", async () => {
    const [cloud, queries] = [latticeCloud(3000), latticeCloud(12)];
    const [points, queryPoints] = [pointsOf(cloud), pointsOf(queries)];
    await withTree(await open(), cloud, async (tree) => {
      const expected = oracle.nearest(points, queryPoints, { k: 1024 });
      assertNeighbors(await tree.nearest(queries, { k: 1024 }), expected);
      const options = { radius: 18, limit: 1500 };
      assertNeighbors(
        await tree.within(queries, options),
        oracle.within(points, queryPoints, options),
      );
    });
  });

  test("short and long lists, full of near ties, are in order", async () => {
    const cloud = latticeCloud(700).map((value) => 0.1 * value);
    const queries = cloud.slice(0, 180);
    const options = { radius: Array.from({ length: 60 }, (_, row) => 0.025 * row) };
    const found = await withTree(await open(), cloud, (tree) => tree.within(queries, options));
    assertNeighbors(found, oracle.within(pointsOf(cloud), pointsOf(queries), options));
  });

  test("epsilon keeps its promise", async () => {
    const cloud = scanCloud(600);
    const points = pointsOf(cloud);
    const exact = oracle.nearest(points, points, { k: 8 }).distances;
    const { indices, distances } = await withTree(await open(), cloud, (tree) =>
      tree.nearest("self", { k: 8, epsilon: 0.5 }),
    );
    const actual = Array.from(indices, (index, at) =>
      Math.sqrt(oracle.squaredDistance(points[index], points[at >> 3])),
    );
    assertClose(distances, actual);
    assert.ok(actual.every((distance, at) => distance <= 1.5 * exact[at]));
  });

  test("100,000 identical points", async () => {
    const engine = await open();
    const size = 100_000;
    await withTree(engine, new Float32Array(3 * size).fill(0.7), async (tree) => {
      const { indices } = await tree.nearest("self", { k: 3, excludeSelf: true });
      assertSame(indices.subarray(0, 12), [1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2]);
      assert.ok(indices.subarray(9).every((index, at) => index === at % 3));
      assertSame(await tree.count("self", { radius: 0 }), Array(size).fill(size));
      const { labels, count } = await engine.cluster(tree, { radius: 0.1, minPoints: 5 });
      assert.equal(count, 1);
      assertSame(labels, Array(size).fill(1));
      await assertRefused(() => tree.within("self", { radius: 1 }), "too-large", /10000000000/);
    });
  });

  test("a line, a plane, an outlier at 1e12, and an uneven scan", async () => {
    const engine = await open();
    await assertSampled(
      engine,
      cloudOf(5000, (u) => [u, 2 * u, -u]),
      { k: 5, radius: 0.003 },
    );
    await assertSampled(engine, workloads.flatCloud(5000), { k: 5, radius: 0.03 });
    await assertSampled(engine, workloads.farOutlierCloud(20_000), { k: 16, radius: 0.05 });
    await assertSampled(engine, scanCloud(70_000), { k: 16, radius: 0.05 });
  });

  test("coordinates whose squares leave float32", async () => {
    const engine = await open();
    for (const [scale, Type] of [
      [1e-25, Float32Array],
      [1e25, Float32Array],
      [1e100, Float64Array],
    ]) {
      const cloud = Type.from(uniformCloud(300), (value) => value * scale);
      await assertSampled(engine, cloud, { k: 4, radius: 0.2 * scale });
    }
  });

  test("no-data values, subnormal numbers, and a tree hundreds of levels deep", async () => {
    const engine = await open();
    const halving = (u, v, w, index) => [u, v, w].map((at) => (1 + at) * 2 ** -(index % 140));
    for (const [cloud, radius] of [
      [uniformCloud(200).fill(-3.4e38, 0, 30), 0.2],
      [Float64Array.from(uniformCloud(200)).fill(Number.MAX_VALUE, 0, 4), 0.2],
      [uniformCloud(200).map((value) => value * 1e-42), 2e-43],
      [cloudOf(420, halving), 1e-20],
      // Two specks, in each of which float32 sees one place.
      [cloudOf(160, (u, v, w, index) => [u + (index % 2) * 1e11, v, w], Float64Array), 0.3],
    ]) {
      const points = pointsOf(cloud);
      await withTree(engine, cloud, async (tree) => {
        const { indices } = await tree.nearest("self", { k: 4 });
        assertSame(indices, oracle.nearest(points, points, { k: 4 }).indices);
        const { counts } = oracle.within(points, points, { radius });
        assertSame(await tree.count("self", { radius }), counts);
      });
    }
  });

  test("queries far outside the cloud, and NaN rows", async () => {
    const cloud = uniformCloud(2000).fill(NaN, 300, 900);
    const queries = Float64Array.of(1e6, 0, 0, -1e9, 1e9, 3, 0.5, NaN, 0.5, 0.5, 0.5, -1e15);
    await withTree(await open(), cloud, async (tree) => {
      assert.equal(tree.skipped, 200);
      const expected = oracle.nearest(pointsOf(cloud), pointsOf(queries), { k: 6 });
      assertNeighbors(await tree.nearest(queries, { k: 6 }), expected);
      assertSame(await tree.count(queries, { radius: Infinity }), [1800, 1800, 0, 1800]);
    });
  });

  test("survey coordinates with millimetre steps", async () => {
    const engine = await open();
    await assertSampled(engine, surveyCloud(8000, 0.03), { k: 8, radius: 0.003 }, 150);
    const sites = Float64Array.from(surveyCloud(2000, 0.02), (at, i) => at + (i % 6 ? 0 : 9000));
    await assertSampled(engine, sites, { k: 8, radius: 0.003 }, 150);
  });

  test("a lattice with the radius on its step, and ties at the k-th place", async () => {
    const engine = await open();
    const cloud = latticeCloud(1000);
    await assertSampled(engine, cloud, { k: 4, radius: 1 }, 200);
    const counts = await withTree(engine, cloud, (tree) => tree.count("self", { radius: 1 }));
    assert.deepEqual([counts[0], counts[555]], [4, 7]);
    assert.equal((await engine.cluster(cloud, { radius: 1 })).count, 1);
    assert.equal((await engine.cluster(cloud, { radius: 1 - 2 ** -53 })).count, 1000);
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

  test("a tree stands in for its points, and outlives changes to them", async () => {
    const engine = await open();
    const [cloud, other] = [scanCloud(300), uniformCloud(50)];
    const changing = cloud.slice();
    await withTree(engine, changing, async (tree) => {
      changing.fill(0);
      for (const call of [
        (points) => engine.cluster(points, { radius: 1 }),
        (points) => engine.normals(points, { k: 8 }),
        (points) => engine.outliers(points, { k: 8 }),
        (points) => engine.compareClouds(other, points),
      ]) {
        assert.deepEqual(await call(tree), await call(cloud));
      }
    });
  });

  test("a saved tree loads, and a damaged one is refused", async () => {
    const engine = await open();
    const cloud = { positions: surveyCloud(200).fill(NaN, 0, 1), stride: 3, dimensions: 2 };
    const bytes = await withTree(engine, cloud, (tree) => tree.toBytes());
    const loaded = await engine.loadOctree(Buffer.concat([Buffer.of(0), bytes]).subarray(1));
    assert.deepEqual([loaded.size, loaded.skipped, loaded.dimensions], [200, 1, 2]);
    const points = pointsOf(cloud);
    assertNeighbors(
      await loaded.nearest("self", { k: 3 }),
      oracle.nearest(points, points, { k: 3 }),
    );
    loaded.dispose();
    for (const damaged of [bytes.slice(0, -8), bytes.slice(0, 5), bytes.with(99, ~bytes[99])]) {
      await assertRefused(() => engine.loadOctree(damaged), "corrupt-file", /saved octree/);
    }
    await assertRefused(
      () => engine.loadOctree(bytes.with(8, 2)),
      "unsupported-format",
      /version 2/,
    );
  });

  test("nearestTo answers at once on the CPU, and is refused elsewhere", async () => {
    const cloud = uniformCloud(500);
    await withTree(await open(), cloud, (tree) => {
      const [point, options] = [[0.3, 0.1, 0.7], { k: 20, maxDistance: 0.15 }];
      if (traits.backend !== "cpu") {
        return assert.throws(() => tree.nearestTo(point), { name: "VicinalError" });
      }
      assertNeighbors(
        tree.nearestTo(point, options),
        oracle.nearest(pointsOf(cloud), [point], options),
      );
      assert.throws(() => tree.nearestTo([1, 2]), { code: "invalid-input" });
    });
  });

  test("bad input is refused by name", async () => {
    const engine = await open();
    const cloud = uniformCloud(10);
    const flat = { positions: cloud, dimensions: 2 };
    const tree = await engine.buildOctree(cloud);
    for (const [call, message] of [
      [() => engine.buildOctree(cloud.subarray(1)), /29 numbers/],
      [() => engine.buildOctree([1, 2, 3]), /Float32Array/],
      [() => tree.nearest("self", { k: 1025 }), /k must/],
      [() => tree.nearest("all"), /"all"/],
      [() => tree.nearest(cloud, { excludeSelf: true }), /excludeSelf/],
      [() => tree.nearest(flat), /dimensions/],
      [() => tree.within("self", { radius: NaN }), /radius/],
      [() => tree.count("self", { radius: [1, 2] }), /2 values for 10/],
      [() => tree.inBox([0, 0, 1, 1]), /boxes/],
      [() => engine.cluster(cloud, {}), /radius/],
      [() => engine.normals(cloud, { k: 5, radius: 1 }), /either/],
      [() => engine.normals(flat, { k: 5 }), /xyz/],
      [() => engine.outliers(cloud, {}), /either/],
      [() => engine.downsample(cloud, { voxelSize: 0 }), /voxelSize/],
      [() => engine.compareClouds(cloud, flat), /dimensions/],
    ]) {
      await assertRefused(call, "invalid-input", message);
    }
    tree.dispose();
    await assertRefused(() => tree.nearest("self"), "invalid-input", /disposed/);
  });

  test("out, signal and onProgress", async () => {
    const engine = await open();
    const cloud = uniformCloud(200);
    await withTree(engine, cloud, async (tree) => {
      for (const call of [
        (options) => tree.nearest("self", { k: 4, ...options }),
        (options) => tree.count(cloud, { radius: 0.2, ...options }),
        (options) => engine.cluster(cloud, { radius: 0.1, ...options }),
        (options) => engine.normals(cloud, { k: 8, ...options }),
        (options) => engine.outliers(cloud, { k: 8, ...options }),
        (options) => engine.compareClouds(cloud, cloud.subarray(300), options),
      ]) {
        await assertCallOptions(call);
      }
      for (const call of [
        (options) => tree.within("self", { radius: 0.2, ...options }),
        (options) => tree.inBox([0, 0, 0, 0.5, 0.5, 1], options),
        (options) => engine.downsample(cloud, { voxelSize: 0.3, ...options }),
      ]) {
        await assertCallOptions(call, { reuses: false });
      }
    });
    const large = uniformCloud(40_000);
    await assertAborts((options) => engine.cluster(large, { radius: 0.02, ...options }));
  });
});
