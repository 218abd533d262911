// Surfaces of random grids, and searches on random meshes, against brute force.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { openCpu, transform } from "vicinal";
import { balls, gridOf, hash, numberedBalls } from "../../bench/workloads.js";
import * as oracle from "../oracles/mesh.js";
import { assertClose, assertRefused, assertSame, forAll } from "../support/checks.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  assertEncloses,
  assertHits,
  assertVertices,
  assertWatertight,
  box,
  partOf,
  ring,
  scanOf,
  scattered,
  unitAt,
  withTriangles,
} from "../support/meshes.js";

const seeds = fc.integer({ min: 1, max: 1e6 });
const side = fc.integer({ min: 1, max: 4 });
/** Rows end before, at and after a word of bits. */
const shapes = fc.tuple(side, side, fc.constantFrom(1, 2, 5, 30, 31, 32, 33, 65));
const SURVEY = [512_345.25, 5_412_345.5, 300];

const volumeOf = (mesh) => oracle.volumeOf(oracle.trianglesOf(mesh));
const shifted = (positions, by) => Float64Array.from(positions, (value, at) => value + by[at % 3]);

/** Adds what must change no distance: flipped faces, triangles without area, and vertices of their own. */
function spoiled(mesh, seed) {
  const { positions, indices } = withTriangles(mesh, ([a, b, c], at) => [
    ...(unitAt(seed + at) < 0.2 ? [a, c, b] : [a, b, c]),
    ...(at % 7 === 0 ? [a, a, b, c, c, c] : []),
  ]);
  return {
    positions: positions.constructor.from(
      [...indices].flatMap((index) => [...positions.subarray(3 * index, 3 * index + 3)]),
    ),
    indices: indices.map((_, at) => at),
  };
}

async function withTree(engine, mesh, use) {
  const tree = await engine.buildMeshTree(mesh);
  return Promise.resolve(use(tree)).finally(() => tree.dispose());
}

forEachEngine((open, { backend }) => {
  const isBrief = backend === "gpu" && process.env.VICINAL_BRIEF;
  const TYPES = isBrief
    ? [Uint8Array, Float32Array]
    : [Uint8Array, Int8Array, Int16Array, Uint32Array, Float32Array, Float64Array, BigInt64Array];
  const randomGrid = (shape, seed, Type, values) => {
    const pick = (_, at) => values[hash(seed + 31 * at) % values.length];
    const numbers = Array.from({ length: shape[0] * shape[1] * shape[2] }, pick);
    return {
      shape,
      spacing: [2, 1, 0.5],
      data: Type.from(Type === BigInt64Array ? numbers.map((one) => BigInt(one | 0)) : numbers),
    };
  };
  const grids = (values) =>
    fc.tuple(shapes, seeds, fc.constantFrom(...TYPES)).map((parts) => randomGrid(...parts, values));

  test("each of the 256 cubes gives a closed surface around its corners", async () => {
    const grid = gridOf(
      [2, 2, 3 * 256],
      (x, y, z) => x % 3 < 2 && (Math.floor(x / 3) >> ((x % 3) + 2 * y + 4 * z)) & 1,
    );
    const surface = await (await open()).isosurface(grid, { level: 0.5 });
    assertEncloses(surface, grid, Boolean);
  });

  test("the surface of a random grid is closed and faces outward, also where values equal the level", async () => {
    const engine = await open();
    await forAll(
      fc.tuple(grids([0, 1, 2, 2, 3, 7, NaN, Infinity]), fc.constantFrom(2, 1.25)),
      async ([grid, level]) => {
        const isInside = (value) => value > level;
        const surface = await engine.isosurface(grid, { level });
        assertVertices(surface, oracle.cutPoints(grid, isInside, level));
        assertEncloses(surface, grid, isInside);
        const opened = await engine.isosurface(grid, { level, closed: false });
        assertVertices(opened, oracle.cutPoints(grid, isInside, level, false));
        const all = new Set(oracle.trianglesOf(surface).map(String));
        assert.ok(oracle.trianglesOf(opened).every((triangle) => all.has(String(triangle))));
      },
      25,
    );
  });

  test("each label gets the surface of its own mask", async () => {
    const engine = await open();
    await forAll(
      fc.constantFrom([0, 1, 2, 5], [0, 0, -3, 100, 2.5, NaN], [9, 3e9]).chain(grids),
      async (grid) => {
        const found = await engine.meshLabels(grid);
        assertSame(
          found.label,
          grid.data.constructor.from(new Set(grid.data.filter(Boolean))).sort(),
        );
        for (const [part, label] of found.label.entries()) {
          const mask = {
            ...grid,
            data: Uint8Array.from(grid.data, (value) => Number(value === label)),
          };
          assert.deepEqual(partOf(found, part), await engine.isosurface(mask, { level: 0.5 }));
        }
        assert.equal(3 * found.triangleOffsets.at(-1), found.indices.length);
      },
      25,
    );
  });

  test("smoothing keeps each label's volume within 1%, that of a single voxel too", async () => {
    const engine = await open();
    const cases = fc.tuple(
      shapes,
      seeds,
      fc.constantFrom(1, 2, 20, 61),
      fc.constantFrom([0, 1], [0, 0, 0, 0, 0, 1, 2, 3], [1, 1, 1, 1, 2]),
    );
    await forAll(
      cases,
      async ([shape, seed, smooth, values]) => {
        const grid = randomGrid(shape, seed, Uint8Array, values);
        grid.data[0] = 9;
        const [raw, smoothed] = [
          await engine.meshLabels(grid),
          await engine.meshLabels(grid, { smooth }),
        ];
        assertSame(smoothed.indices, raw.indices);
        for (let part = 0; part < raw.count; part++) {
          const ratio = volumeOf(partOf(smoothed, part)) / volumeOf(partOf(raw, part));
          assert.ok(
            Math.abs(ratio - 1) < 0.01,
            `label ${raw.label[part]} keeps ${ratio} of its volume`,
          );
        }
      },
      25,
    );
  });

  test("smoothing is Taubin's filter, and brings a ball's area near that of a sphere", async () => {
    const engine = await open();
    const ball = gridOf([19, 19, 19], (x, y, z) => Math.hypot(x - 9, y - 9.2, z - 8.7) < 8);
    const [raw, smoothed] = [
      await engine.meshLabels(ball),
      await engine.meshLabels(ball, { smooth: 20 }),
    ];
    assertClose(smoothed.positions, oracle.relaxed(raw, 20).flat(), "positions", () => 4e4);
    const sphere = Math.cbrt(36 * Math.PI * volumeOf(raw) ** 2);
    const [rough, even] = [raw, smoothed].map(
      (mesh) => oracle.areaOf(oracle.trianglesOf(mesh)) / sphere,
    );
    assert.ok(rough > 1.07 && even < 1.015, `${rough} and ${even}`);
    assertWatertight(smoothed);
  });

  test("a large volume gives the surfaces of one thread, bit for bit", async (context) => {
    const [engine, single] = [await open(), await openCpu({ threads: 1 })];
    context.after(() => single.dispose());
    const labels = numberedBalls(largeShape(70, 83, 101), 150, 6);
    const grid = {
      shape: labels.shape,
      spacing: [1.1, 0.7, 0.3],
      data: Uint8Array.from(labels.data),
    };
    for (const call of [
      (on) => on.isosurface(grid, { level: 40.3 }),
      (on) => on.isosurface(grid, { level: 40, smooth: 3 }),
      (on) => on.meshLabels(grid, { smooth: 4 }),
    ]) {
      const [found, expected] = [await call(engine), await call(single)];
      for (const name of ["positions", "indices"]) assertSame(found[name], expected[name], name);
      assert.ok(await withTree(single, found, (tree) => tree.closed));
    }
  });

  test("a grid without foreground has no triangles, and an image is refused", async () => {
    const engine = await open();
    for (const shape of [
      [2, 3, 4],
      [0, 3, 4],
    ]) {
      assert.equal(
        (
          await engine.isosurface(
            gridOf(shape, () => 0),
            { level: 0, smooth: 2 },
          )
        ).indices.length,
        0,
      );
      const { count, triangleOffsets } = await engine.meshLabels(
        gridOf(shape, () => 0),
        { smooth: 2 },
      );
      assert.deepEqual([count, [...triangleOffsets]], [0, [0]]);
    }
    await assertRefused(
      () => engine.meshLabels(gridOf([3, 4], () => 1)),
      "invalid-input",
      /use outlines/,
    );
    const options = { level: 0, closed: false, smooth: 1 };
    await assertRefused(
      () =>
        engine.isosurface(
          gridOf([2, 2, 2], () => 1),
          options,
        ),
      "invalid-input",
      /open surface/,
    );
  });

  const scenes = fc.tuple(
    seeds,
    fc.integer({ min: 5, max: 14 }),
    fc.constantFrom([0, 0, 0], SURVEY),
  );

  test("distances, sides and rays equal brute force, with flipped and degenerate faces and survey coordinates", async () => {
    const engine = await open();
    await forAll(
      scenes,
      async ([seed, around, origin]) => {
        const [plain, near, directions] = [
          ring(around, 5, seed),
          scattered(60, 1.8, seed),
          scattered(60, 3, seed + 1),
        ];
        const [mesh, points] = [
          spoiled({ ...plain, positions: shifted(plain.positions, origin) }, seed),
          shifted(near, origin),
        ];
        const [triangles, queries] = [oracle.trianglesOf(plain), oracle.triplesOf(near)];
        const inside = queries.map((query) => oracle.crossesOddly(triangles, query));
        const distances = queries.map(
          (query, at) => oracle.distanceTo(triangles, query) * (inside[at] ? -1 : 1),
        );
        const hits = oracle
          .triplesOf(directions)
          .map((direction, at) => Math.min(...oracle.hitsAlong(triangles, queries[at], direction)));
        const within = (all, most) =>
          all.map((one) => (Math.abs(one) <= most ? one : Math.sign(one) * Infinity));
        const tolerance = backend === "cpu" ? 3e-7 : 2e-6;
        await withTree(engine, mesh, async (tree) => {
          assert.equal(tree.closed, true);
          assertHits(await tree.closest(points), distances.map(Math.abs), mesh, points, tolerance);
          assertHits(
            await tree.closest(points, { signed: true, maxDistance: 0.15 }),
            within(distances, 0.15),
            mesh,
            points,
            tolerance,
          );
          assertSame(await tree.contains(points), Uint8Array.from(inside));
          const rays = { origins: points, directions };
          assertHits(
            await tree.raycast(rays, { normals: true }),
            hits,
            mesh,
            points,
            10 * tolerance,
          );
          assertHits(
            await tree.raycast(rays, { maxDistance: 0.5 }),
            within(hits, 0.5),
            mesh,
            points,
            10 * tolerance,
          );
        });
      },
      12,
    );
  });

  test("an open mesh is turned as most of its area faces, and then has sides and a winding number", async () => {
    const engine = await open();
    await forAll(
      fc.tuple(seeds, fc.boolean()),
      async ([seed, isReversed]) => {
        const plain = withTriangles(ring(12, 6, seed), ([a, b, c], at) =>
          at < 12 + 2 * (seed % 15) ? [] : isReversed ? [a, c, b] : [a, b, c],
        );
        const [mesh, points, triangles] = [
          spoiled(plain, seed),
          scattered(100, 1.5, seed).map((at, place) => (place % 3 === 2 ? at / 2 : at)),
          oracle.trianglesOf(plain),
        ];
        const queries = oracle.triplesOf(points);
        const distances = queries.map(
          (query) =>
            oracle.distanceTo(triangles, query) * (oracle.isBehind(triangles, query) ? -1 : 1),
        );
        await withTree(engine, mesh, async (tree) => {
          assert.equal(tree.closed, false);
          assertHits(await tree.closest(points, { signed: true }), distances, mesh, points, 2e-6);
          assertSame(
            await tree.contains(points),
            Uint8Array.from(queries, (query) => oracle.windingNumber(triangles, query) > 0.5),
          );
        });
      },
      10,
    );
  });

  test("a surface with many holes has the winding number of all its triangles, also in line with their corners", async () => {
    const engine = await open();
    await forAll(
      seeds,
      async (seed) => {
        const grid = randomGrid([4, 5, 6], seed, Uint8Array, [0, 1]);
        const mesh = await engine.isosurface(grid, { level: 0.5, closed: false });
        const points = scattered(150, 6, seed).map((at, place) =>
          place % 3 ? Math.round(at + 6) / 2 : at / 3 + 1.2,
        );
        const triangles = oracle.trianglesOf(mesh);
        const windings = oracle
          .triplesOf(points)
          .map(
            (point) =>
              oracle.distanceTo(triangles, point) > 1e-5 && oracle.windingNumber(triangles, point),
          );
        const found = await withTree(engine, mesh, (tree) => tree.contains(points));
        const isWrong = (winding, at) =>
          winding !== false &&
          Math.abs(winding - 0.5) > 1e-4 &&
          found[at] !== Number(winding > 0.5);
        assert.deepEqual(windings.filter(isWrong), []);
      },
      6,
    );
  });

  test("an open mesh's voxels are those that it contains, around small holes and a wide one", async () => {
    const engine = await open();
    const { positions, indices } = await engine.isosurface(balls([14, 16, 40], 6, 6), {
      level: 0.5,
    });
    const isKept = (triangle) =>
      hash(triangle) % 150 > 0 && positions[3 * indices[3 * triangle]] < 30;
    const mesh = { positions, indices: indices.filter((_, at) => isKept(Math.floor(at / 3))) };
    const voxelSize = 0.7;
    const { data, shape, meta } = await engine.voxelize(mesh, { voxelSize });
    const [, height, width] = shape;
    const centres = Array.from(data, (_, at) =>
      [at % width, Math.floor(at / width) % height, Math.floor(at / width / height)].map(
        (place, axis) => meta.origin[2 - axis] + voxelSize * place,
      ),
    );
    const points = Float64Array.from(centres.flat());
    assertSame(data, await withTree(engine, mesh, (tree) => tree.contains(points)));
    assert.equal(new Set(data).size, 2);
  });

  test("a line through edges and corners counts each crossing once, and no ray passes between triangles", async () => {
    const engine = await open();
    const mask = balls([12, 13, 14], 9, 3);
    const surface = await engine.meshLabels(mask);
    const centres = [];
    oracle.forEachVoxel(mask, 0, (voxel) => centres.push(...voxel));
    await withTree(engine, surface, async (tree) => {
      assertSame(await tree.contains(Float32Array.from(centres)), mask.data);
      const inner = oracle.triplesOf(centres).filter((_, at) => mask.data[at]);
      const rays = inner.flatMap((origin, at) => [...origin, 1, at % 3, (at >> 2) % 2]);
      assert.ok((await tree.raycast(Float32Array.from(rays))).distances.every(Number.isFinite));
    });
    const moved = { ...surface, positions: surface.positions.map((at) => at + 0.5) };
    const extent = mask.shape.toReversed().map((length) => [0, length]);
    assertSame((await engine.voxelize(moved, { voxelSize: 1, box: extent })).data, mask.data);
    const opened = withTriangles(moved, (corners, at) => (at % 97 === 0 ? [] : corners));
    assertSame((await engine.voxelize(opened, { voxelSize: 1, box: extent })).data, mask.data);
  });

  test("a sliver has its right distance, and a query that is not finite has none", async () => {
    const mesh = {
      positions: Float32Array.of(0, 0, 0, 100, 50, 25, 100, 50.0001, 25, 1, 1, 9, 2, 2, 9, 3, 3, 9),
      indices: Uint32Array.of(0, 1, 2, 3, 4, 5),
    };
    const points = Float32Array.of(
      50,
      25,
      12.6,
      130,
      65,
      32.5,
      -8,
      -4,
      -2,
      2.5,
      2.5,
      9.5,
      5,
      5,
      9,
      NaN,
      0,
      0,
    );
    const expected = oracle
      .triplesOf(points)
      .map((point) => oracle.distanceTo(oracle.trianglesOf(mesh), point));
    await withTree(await open(), mesh, async (tree) =>
      assertHits(await tree.closest(points), expected, mesh, points, 3e-5),
    );
  });

  test("a mesh may have no indices or short ones, and a faulty one is refused", async () => {
    const engine = await open();
    const { positions, indices } = box(2);
    const soup = Float32Array.from(oracle.trianglesOf({ positions, indices }).flat(2));
    for (const mesh of [{ positions: soup }, { positions, indices: Uint16Array.from(indices) }]) {
      await withTree(engine, mesh, async (tree) => {
        assert.deepEqual(
          [tree.size, tree.closed, tree.box],
          [12, true, { min: [0, 0, 0], max: [2, 2, 2] }],
        );
        assertClose(
          (await tree.closest(Float32Array.of(1, 1, 1.5), { signed: true })).distances,
          [-0.5],
        );
        assert.equal((await tree.closest(new Float32Array())).distances.length, 0);
      });
    }
    const refuses = (mesh, message) =>
      assertRefused(() => engine.buildMeshTree(mesh), "invalid-input", message);
    await refuses({ positions, indices: indices.with(16, 8) }, /triangle 5 .* 8 vertices/);
    await refuses({ positions: positions.with(0, NaN), indices }, /triangle 0 .* not finite/);
    await refuses({ positions, indices: indices.subarray(1) }, /no multiple of 3/);
    await refuses({ positions, indices: new Uint32Array() }, /no triangles/);
    await assertRefused(
      () => engine.voxelize({ positions, indices }, { voxelSize: 1e-4 }),
      "too-large",
      /voxelSize/,
    );
    const tree = await withTree(engine, { positions, indices }, (built) => built);
    await assertRefused(() => tree.contains(soup), "invalid-input", /disposed/);
  });

  test("only a tree of the CPU answers one query at once", async () => {
    await withTree(
      await open(),
      withTriangles(box(2), (corners, at) => (at === 3 ? [] : corners)),
      (tree) => {
        if (backend === "gpu")
          return assert.throws(() => tree.closestTo([0, 0, 0]), /cannot answer at once/);
        const top = { position: [1.5, 0.5, 2], triangle: 9 };
        assert.deepEqual(tree.closestTo({ x: 1.5, y: 0.5, z: 1.75 }, { signed: true }), {
          ...top,
          distance: -0.25,
        });
        assert.deepEqual(tree.castRay([1.5, 0.5, 5], [0, 0, -2], { normals: true }), {
          ...top,
          distance: 3,
          normal: [0, 0, 1],
        });
        assert.equal(tree.closestTo([9, 9, 9], { maxDistance: 1 }), undefined);
        assert.deepEqual(
          [tree.containsPoint([0.5, 1, 1]), tree.containsPoint([3, 1, 1])],
          [true, false],
        );
      },
    );
  });

  test("align lays a scan onto a mesh, or onto its tree", async () => {
    const [engine, mesh] = [await open(), ring(9, 5)];
    const [scan, [cosine, sine]] = [scanOf(mesh, 1500), [Math.cos(0.1), Math.sin(0.1)]];
    const moved = transform(scan, [
      [cosine, -sine, 0, 0.1],
      [sine, cosine, 0, -0.05],
      [0, 0, 1, 0.08],
      [0, 0, 0, 1],
    ]);
    const found = await engine.align(moved, mesh);
    assert.ok(found.converged && found.fitness === 1 && found.rmse < 1e-5, JSON.stringify(found));
    assertClose(transform(moved, found.matrix), scan, "points", () => 30);
    assert.deepEqual(await withTree(engine, mesh, (tree) => engine.align(moved, tree)), found);
  });

  if (backend !== "gpu") return;
  test("a surface stays on the GPU as vertex and index buffers, and so does all that follows", async () => {
    const gpu = await open();
    const grid = await gpu.upload(balls([9, 10, 11], 4, 3));
    const surface = await gpu.isosurface(grid, { level: 0.5 });
    const [INDEX, VERTEX] = [16, 32];
    assert.ok(surface.positions.buffer.usage & VERTEX && surface.indices.buffer.usage & INDEX);
    await withTree(gpu, surface, async (tree) => {
      const { distances, positions } = await tree.closest(surface.positions);
      assert.ok((await gpu.download(distances)).every((distance) => distance < 1e-5));
      const [found, own] = [await gpu.download(positions), await gpu.download(surface.positions)];
      assertClose(found.positions, own.positions, "positions", () => 10);
    });
  });
});
