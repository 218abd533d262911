// A tree's searches.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  cloudOf,
  duplicatesCloud,
  farOutlierCloud,
  flatCloud,
  hash,
  latticeCloud,
  scanCloud,
  surveyCloud,
  uniformCloud,
} from "../../bench/workloads.js";
import * as oracle from "../oracles/points.js";
import { assertRandomCases } from "../operations/random.js";
import { assertClose, assertRefused, assertSame } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf, optional } from "../support/grids.js";
import { assertNeighbors, scenes, withTree } from "../support/clouds.js";

const { pointsOf } = oracle;

const selfModes = oneOf("other", "other", "self", "excludeSelf");

/** The arguments of a search, with the queries `"self"` or another cloud. */
function searches(optionsOf) {
  const withMode = (radii) => fc.record({ mode: selfModes, ...optionsOf(radii) });
  return scenes(withMode).map(({ cloud, other, options: { mode, varies, ...options } }) => {
    const queries = pointsOf(mode === "other" ? other : cloud);
    if (varies) options.radius = queries.map((_, row) => options.radius * (row % 3));
    if (mode === "excludeSelf") options.excludeSelf = true;
    return [cloud, mode === "other" ? other : "self", options];
  });
}

const nearestOptions = (radii) => ({
  k: oneOf(undefined, 2, 8, 16, 17, 40, 200),
  maxDistance: optional(radii),
});
const countOptions = (radii) => ({ radius: radii, varies: oneOf(false, false, true) });
const withinOptions = (radii) => ({
  ...countOptions(radii),
  limit: oneOf(undefined, undefined, undefined, 0, 5, 2000),
  sorted: oneOf(undefined, false),
  distances: oneOf(undefined, false),
});

const boxSearches = scenes((radii) => radii).map(({ cloud, other, options: margin }) => {
  const corners = pointsOf(other).slice(0, 20);
  const boxes = corners.map((corner, at) => [
    corner.map((value) => value - margin),
    at % 2 ? corners[at - 1] : corner.map((value) => (at % 4 ? Infinity : value + margin)),
  ]);
  return [cloud, boxes.flat(2), {}];
});

const builds = scenes((radii) => radii, [3]).map(({ cloud }) => [cloud, {}]);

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

forEachEngine((open, traits) => {
  for (const [name, runs, calls] of [
    ["buildOctree", 15, builds],
    ["tree.nearest", 35, searches(nearestOptions)],
    ["tree.within", 35, searches(withinOptions)],
    ["tree.count", 35, searches(countOptions)],
    ["tree.inBox", 25, boxSearches],
  ]) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, calls, runs);
    });
  }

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

  test("unsorted lists are whole, whether they come from no leaf, a few, many, or copies of a point", async () => {
    const cloud = duplicatesCloud(2000, 100).fill(NaN, 600, 606);
    const points = pointsOf(cloud);
    const radius = points.map((_, row) => (row % 40) / 150);
    await withTree(await open(), cloud, async (tree) => {
      for (const excludeSelf of [false, true]) {
        const expected = oracle.within(points, points, { radius, excludeSelf });
        const found = await tree.within("self", { radius, excludeSelf, sorted: false });
        assertSame(found.offsets, expected.offsets);
        for (const { offsets, indices } of [found, expected])
          for (const row of points.keys()) indices.subarray(offsets[row], offsets[row + 1]).sort();
        assertSame(found.indices, expected.indices);
      }
    });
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

  test("rows of a survey with repeated points and ties are in order", async () => {
    // Only z is off the lattice, as in real surveys, so float32 cannot tell which ties are exact.
    const place = (_, at) => {
      const point = Math.floor(at / 3) % 500;
      return [(hash(point) % 64) / 4, (hash(point + 999) % 32) / 2, 300 + (point % 3) * 0.01][
        at % 3
      ];
    };
    for (const Type of [Float32Array, Float64Array]) {
      const cloud = new Type(3 * 600).map(place);
      const found = await withTree(await open(), cloud, (tree) => tree.nearest("self", { k: 16 }));
      assertNeighbors(found, oracle.nearest(pointsOf(cloud), pointsOf(cloud), { k: 16 }));
    }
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
    await assertSampled(engine, flatCloud(5000), { k: 5, radius: 0.03 });
    await assertSampled(engine, farOutlierCloud(20_000), { k: 16, radius: 0.05 });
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
});
