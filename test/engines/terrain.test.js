// IDW, footprints, planes and alignment from any start, on generated scenes and on real files.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Matrix4 } from "three";
import { select, transform, where } from "vicinal";
import { readCloud, readMatrix } from "vicinal/node";
import { cloudOf } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { assertCase } from "../operations/run.js";
import { rowNamed } from "../operations/table.js";
import { assertRefused, assertSame, forAll } from "../support/checks.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import { poseOf } from "../support/poses.js";
import { errorOf, floorPlan, product, randomFrom, randomPose } from "../support/scenes.js";

const corpusFile = (name) => jobFile(`../corpus/clouds/${name}`);
const near = (found, expected, slack) =>
  assert.ok(Math.abs(found - expected) <= slack, `${found} is not ${expected}`);

/** On a lattice, so that distances tie, points coincide, and some lie on pixels' centres and on the hull. */
const ON_LATTICE = fc
  .array(fc.tuple(fc.nat(24), fc.nat(16), fc.nat(999)), { minLength: 12, maxLength: 90 })
  .map((points) =>
    Float32Array.from(
      [[0, 0, 1], [9, 1, 2], [2, 7, 3], ...points].flatMap(([x, y, z]) => [
        x / 4 - 2,
        y / 4,
        z / 7,
      ]),
    ),
  );

/** The six faces of a room of 8 by 5 by 3, with a tenth of the points in the air. */
const ROOM = cloudOf(6000, (u, v, w, index) => {
  const [face, sides, place] = [index % 7, [8, 5, 3], [u, v, w]];
  if (index % 70 < 66 && face < 6)
    place[face >> 1] = (face & 1) + (0.01 * place[face >> 1] - 0.005) / sides[face >> 1];
  return place.map((at, axis) => at * sides[axis]);
});

/** How many of the random starts end in the right pose. No other may claim to have converged. */
async function countFound(engine, [source, target], truth, starts, limits) {
  let found = 0;
  for (let seed = 0; seed < starts; seed++) {
    const pose = randomPose(randomFrom(seed), source.dimensions);
    const { matrix, converged, doubt } = await engine.align(transform(source, pose), target, {
      global: true,
    });
    assert.equal(converged, doubt === undefined);
    const { degrees, shift } = errorOf(product(matrix, pose), truth);
    if (converged)
      assert.ok(
        degrees < limits[0] && shift < limits[1],
        `start ${seed} is off by ${degrees}° and ${shift}`,
      );
    found += Number(converged);
  }
  return found;
}

forEachEngine((open, { name }) => {
  // The search runs on the CPU for every engine, so one engine tries all starts.
  const starts = name === "cpu" || (name === "gpu" && !process.env.VICINAL_BRIEF) ? 20 : 1;

  test("IDW maps of points with ties equal brute force", async () => {
    const options = fc.constantFrom(
      { fill: "idw" },
      { take: "idw" },
      { take: "idw", maxDistance: 0.75 },
      { take: "min", fill: "idw" },
    );
    await assertRandomCases(
      await open(),
      "rasterize",
      fc.tuple(
        ON_LATTICE,
        options.map((own) => ({ cellSize: 0.5, ...own })),
      ),
    );
  });

  test("heights above known ground equal brute force", async () => {
    const calls = ON_LATTICE.map((points) => [
      points,
      { isGround: new Uint8Array(points.length / 3).map((_, at) => at % 3) },
    ]);
    await assertRandomCases(await open(), "ground", calls);
  });

  test("the hull of a large cloud is exact", async () => {
    const diamond = cloudOf(30_000, (u, v, w, index) =>
      index < 4
        ? [
            [0, 20, 0],
            [20, 0, 0],
            [40, 20, 0],
            [20, 40, 0],
          ][index]
        : [20 + 19 * (u - v), 1 + 19 * (u + v), w],
    );
    const { data, shape } = await (
      await open()
    ).rasterize(diamond, {
      cellSize: 0.5,
      take: "idw",
      box: [
        [0, 40],
        [0, 40],
      ],
    });
    assert.deepEqual(shape, [80, 80]);
    const isInside = (_, at) =>
      Math.abs((at % 80) - 39.5) + Math.abs(Math.floor(at / 80) - 39.5) <= 40;
    assertSame(
      Uint8Array.from(data, Number.isFinite),
      Uint8Array.from(data, isInside),
      "the filled pixels",
    );
  });

  test("no point, one point and points on a line give an empty result or a clear error", async () => {
    const engine = await open();
    const [none, one, line] = [0, 1, 30].map((size) =>
      cloudOf(size, (u, v, w, index) => [index, 2 * index, index % 1]),
    );
    await assertRefused(
      () => engine.rasterize(none, { cellSize: 1, fill: "idw" }),
      "invalid-input",
      /no finite point/,
    );
    assert.deepEqual([...(await engine.rasterize(one, { cellSize: 1, take: "idw" })).data], [0]);
    assert.equal(
      (await engine.rasterize(line, { cellSize: 1, fill: "idw" })).data.filter(Number.isFinite)
        .length,
      30,
    );
    assert.equal((await engine.ground(none, { isGround: new Uint8Array() })).height.length, 0);
    await assertRefused(
      () => engine.ground(one, { isGround: new Uint8Array(1) }),
      "invalid-input",
      /no finite point/,
    );
    await assertRefused(
      () => engine.ground(line, { isGround: new Uint8Array(3) }),
      "invalid-input",
      /each of the 30 points/,
    );
    for (const cloud of [none, one, line]) {
      const clusters = { count: 1, labels: new Uint32Array(cloud.length / 3).fill(1) };
      assert.deepEqual(
        [...(await engine.footprints(clusters, cloud, { radius: 99 })).polygonOffsets],
        [0, 0],
      );
      assert.deepEqual((await engine.fitPlanes(cloud, { distance: 0.1 })).planes, []);
    }
    for (const cloud of [none, one])
      await assertRefused(
        () => engine.align(cloud, line, { global: true }),
        "invalid-input",
        /needs 10/,
      );
    assert.equal((await engine.align(line, line, { global: true })).converged, false);
  });

  test("footprints of random clusters equal brute force", async () => {
    const calls = fc.tuple(fc.nat(), fc.constantFrom(0.08, 0.12, 0.2)).map(([seed, radius]) => {
      const random = randomFrom(seed);
      const labels = new Uint32Array(70).map((_, at) => (at % 5 ? 1 : 2));
      return [{ count: 2, labels }, new Float32Array(210).map(random), { radius }];
    });
    const [engine, row] = [await open(), rowNamed("footprints")];
    await forAll(calls, ([clusters, points, options]) =>
      assertCase(engine, row, { inputs: [clusters, points], options }),
    );
  });

  test("fitPlanes finds the six faces of a room", async () => {
    const { planes } = await (await open()).fitPlanes(ROOM, { distance: 0.02, minSize: 200 });
    const faces = planes.map(({ normal, offset }) => {
      const axis = normal.findIndex((part) => Math.abs(part) > 0.9999);
      return `${"xyz"[axis]} ${Math.abs(offset).toFixed(1)}`;
    });
    assert.deepEqual(faces.toSorted(), ["x 0.0", "x 8.0", "y 0.0", "y 5.0", "z 0.0", "z 3.0"]);
    assert.ok(planes.every(({ size }, at) => at === 0 || size <= planes[at - 1].size));
  });

  test("align finds a floor plan's pose in 2D, from a near start and from any", async () => {
    const [engine, pose] = [await open(), poseOf(8, [0.4, -0.3, 0])];
    const { matrix, converged } = await engine.align(floorPlan(1), transform(floorPlan(2), pose));
    const { degrees, shift } = errorOf(matrix, pose);
    assert.ok(converged && degrees < 0.05 && shift < 0.01);
    assert.deepEqual(matrix[2].map(Math.abs), [0, 0, 1, 0]);
    const parts = [floorPlan(1, (x) => x > 4), floorPlan(2, (x) => x < 16.5)];
    assert.ok((await countFound(engine, parts, poseOf(0), starts, [0.1, 0.02])) >= 0.9 * starts);
  });

  test("floor plans that share nothing, and a bare rectangle, are in doubt", async () => {
    const engine = await open();
    for (const isFirst of [(x) => x > 10, (x, y) => y > 6.1]) {
      const halves = [floorPlan(1, isFirst), floorPlan(2, (x, y) => !isFirst(x, y))];
      assert.equal(await countFound(engine, halves, poseOf(0), starts, [0, 0]), 0);
    }
    const outline = (u, v, w, index) =>
      index % 3 ? [8 * u, 4 * Math.round(v), 0] : [8 * Math.round(u), 4 * v, 0];
    const rectangle = { positions: cloudOf(900, outline), stride: 3, dimensions: 2 };
    for (let seed = 0; seed < starts; seed++) {
      const moved = transform(rectangle, randomPose(randomFrom(seed), 2));
      assert.equal((await engine.align(moved, rectangle, { global: true })).doubt, "ambiguous");
    }
  });

  test("a bare room, which fits itself in four poses, is in doubt", async () => {
    for (let seed = 0; seed < starts / 4; seed++) {
      const moved = transform(ROOM, randomPose(randomFrom(seed)));
      assert.equal((await (await open()).align(moved, ROOM, { global: true })).doubt, "ambiguous");
    }
  });

  test("align takes a built tree and three.js's Matrix4", async (context) => {
    const [engine, pose] = [await open(), poseOf(100, [5, 1, 0])];
    const matrix = new Matrix4().set(...pose.flat());
    const target = transform(floorPlan(2), matrix);
    assertSame(target.positions, transform(floorPlan(2), pose).positions, "the moved points");
    const tree = await engine.buildOctree(target);
    context.after(() => tree.dispose());
    const found = await engine.align(floorPlan(1), tree, { initial: matrix });
    assert.deepEqual(found, await engine.align(floorPlan(1), target, { initial: pose }));
    assert.ok(found.converged);
    await assertRefused(() => engine.align(ROOM, tree), "invalid-input", /same dimensions/);
  });

  test(
    "real scans are aligned from random starts, and halves of them are not",
    NEEDS_CORPUS,
    async () => {
      for (const [source, target, pose, shift] of [
        [jobFile("room-2.laz"), "room-1.laz", "room-pose.txt", 0.03],
        [corpusFile("lidar-sweep.ply"), "lidar-sweep-next.ply", "lidar-sweep-pose.txt", 0.05],
      ]) {
        const clouds = [
          (await readCloud(source)).positions,
          (await readCloud(jobFile(target))).positions,
        ];
        const [engine, truth] = [await open(), await readMatrix(jobFile(pose))];
        assert.equal(await countFound(engine, clouds, truth, starts, [0.5, shift]), starts);
        if (starts === 1) continue;
        const part = (cloud, condition) => select(cloud, where(condition)(cloud));
        const halves = [part(transform(clouds[0], truth), "x > 0"), part(clouds[1], "x < 0")];
        assert.equal(await countFound(engine, halves, poseOf(0), 2, [0, 0]), 0);
      }
    },
  );

  test("real terrain has the heights and the maps of lidR", NEEDS_CORPUS, async () => {
    const [engine, autzen] = [await open(), await readCloud(corpusFile("autzen-1.2.laz"))];
    const assertMap = ({ data, shape, meta: { origin }, spacing }, pixels) => {
      for (const [x, y, value] of pixels)
        near(data[((y - origin[0]) * shape[1] + x - origin[1]) / spacing[0]], value, 0.01);
      return data.filter(Number.isFinite);
    };
    const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
    const isGround = where("classification == 2")(autzen);
    const terrain = await engine.rasterize(autzen, { cellSize: 3, take: "idw", isGround });
    assert.deepEqual(terrain.shape, [188, 394]);
    const known = assertMap(terrain, [
      [636526.5, 849280.5, 410.526],
      [636523.5, 849217.5, 425.259],
      [636271.5, 849094.5, 428.077],
      [636901.5, 849112.5, 426.221],
    ]);
    near(188 * 394 - known.length, 11_818, 20);
    near(meanOf(known), 419.223, 0.01);
    const heights = (await engine.ground(autzen, { isGround })).height.sort();
    [6.172, -5.609, 108.305].forEach((value, at) =>
      near([meanOf(heights), heights[0], heights.at(-1)][at], value, 0.01),
    );
    const filled = assertMap(await engine.rasterize(autzen, { cellSize: 3, fill: "idw" }), [
      [636529.5, 849280.5, 410.6],
      [636520.5, 849385.5, 410.057],
    ]);
    assert.equal(filled.length, known.length);
    near(meanOf(filled), 423.485, 0.01);
    const sample = await readCloud(jobFile("ground/sample-53.laz"));
    const map = await engine.rasterize(select(sample, where("user_data == 1")(sample)), {
      cellSize: 1,
      take: "idw",
    });
    assertMap(map, [
      [494679.5, 5420537.5, 269.36],
      [494851.5, 5420700.5, 284.62],
    ]);
  });
});
