// The ground, maps and planes.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fitPlane, ground, rasterize } from "vicinal";
import { strayPoints } from "vicinal/io";
import { readCloud } from "vicinal/node";
import { cloudOf, hash } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { isFinitePoint, pointsOf } from "../oracles/points.js";
import { dot, mean, rasterize as rasterizeByForce } from "../oracles/surveys.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { scenes } from "../support/clouds.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf } from "../support/grids.js";

const sizesOf = (radii) => radii.filter(Boolean);
const groundOptions = (radii) =>
  fc
    .tuple(sizesOf(radii), oneOf(0, 1, 3, 30), oneOf(undefined, 0, 1), oneOf(0, 0.4, 2))
    .map(([cellSize, cells, slope, share]) => ({
      cellSize: 2 * cellSize,
      window: cells * 2 * cellSize,
      slope,
      threshold: share * cellSize,
    }))
    .filter(({ cellSize, window }) => cellSize >= 0.1 || window < 0.1);
const rasterOptions = (radii) =>
  fc
    .record({
      cellSize: sizesOf(radii),
      take: oneOf("min", "max", "mean", "count"),
      dtype: oneOf(undefined, "float64"),
    })
    .filter(({ take, dtype }) => take !== "count" || !dtype);
const onOneCloud = (options) => scenes(options, [3]).map(({ cloud, options }) => [cloud, options]);

const FAR = [500_000, 5_400_000, 300];

/** A slope with a house of 30 by 20, trees, and echoes below the ground. `kinds` tells them apart. */
function survey(size) {
  const kinds = [];
  const positions = new Float64Array(3 * size);
  for (let point = 0; point < size; point++) {
    const [x, y, w] = [120, 90, 1].map(
      (side, axis) => (side * hash(3 * point + axis + 1)) / 2 ** 32,
    );
    const isRoof = Math.abs(x - 50) < 15 && Math.abs(y - 40) < 10;
    const above = isRoof ? 8 : point % 997 === 0 ? -5 - 20 * w : point % 5 ? 0.1 * w : 2 + 15 * w;
    kinds.push({ above, isGround: above >= 0 && above < 1 });
    positions.set([FAR[0] + x, FAR[1] + y, FAR[2] + 0.1 * x + Math.sin(y / 15) + above], 3 * point);
  }
  return { positions, kinds };
}

forEachEngine((open) => {
  test("ground equals the filter's definition in random cases", async () => {
    await assertRandomCases(await open(), "ground", onOneCloud(groundOptions), 25);
  });

  test("rasterize equals brute force in random cases", async () => {
    const calls = onOneCloud(rasterOptions).filter(([cloud]) =>
      pointsOf(cloud).some(isFinitePoint),
    );
    await assertRandomCases(await open(), "rasterize", calls, 30);
  });

  test("ground finds a slope under a house, trees and low outliers", async () => {
    const { positions, kinds } = survey(210_000);
    const { isGround, height } = await (await open()).ground(positions);
    assertSame(
      isGround,
      Uint8Array.from(kinds, (kind) => kind.isGround),
    );
    assert.ok(kinds.every(({ above }, point) => Math.abs(height[point] - above) < 0.7));
  });

  test("ground is found where noise lies below many of its cells", async () => {
    for (const size of [2600, 10_400, 41_600]) {
      const isNoise = (point) => point % 26 === 0;
      const cloud = cloudOf(size, (u, v, w, point) => [
        50 * u,
        50 * v,
        5 * u + Math.sin(5 * v) + (isNoise(point) ? -2 - 6 * w : 0.06 * w),
      ]);
      const { isGround } = await (await open()).ground(cloud);
      assert.ok(
        mean(isGround.map((flag, point) => flag === +isNoise(point))) < 0.002,
        `${size} points`,
      );
    }
  });

  test("points on the edges of pixels and voxels fall into one each", async () => {
    const engine = await open();
    for (const [ArrayType, start] of [
      [Float64Array, 5_000_000],
      [Float64Array, -25],
      [Float32Array, -25],
    ]) {
      const place = (_u, _v, _w, at) =>
        [at % 50, Math.floor(at / 50), 0].map((steps) => (start + steps) / 10);
      const lattice = cloudOf(2500, place, ArrayType);
      const { data, shape } = await engine.rasterize(lattice, { cellSize: 0.1, take: "count" });
      assert.deepEqual([shape, new Set(data)], [[50, 50], new Set([1])]);
      assert.equal((await engine.downsample(lattice, { voxelSize: 0.1 })).positions.length, 7500);
    }
  });

  test("maps of times keep their digits, and have the same bits on every engine", async () => {
    const times = cloudOf(
      900,
      (u, v, w, at) => [9 * u - 4, 9 * v, (at % 3 ? 1 : -1) * (3e8 + w)],
      Float64Array,
    );
    for (const take of ["min", "max", "mean"]) {
      const options = { cellSize: 1, take, dtype: "float64" };
      const { data } = await (await open()).rasterize(times, options);
      const expected = rasterizeByForce(pointsOf(times), options).data;
      assert.ok(
        data.every((time, cell) => Math.abs(time - expected[cell]) < 1e-6),
        take,
      );
      assert.deepEqual(data, (await rasterize(times, options)).data);
    }
  });

  test("strayPoints spares a clean scene, and finds single points and a small group above it", async () => {
    const isRoof = (u, v) => Math.abs(u - 0.5) < 0.1 && Math.abs(v - 0.5) < 0.1;
    const place = (u, v, w, at) => {
      if (at < 20) return [3 * at, 60 * v, 16];
      if (at < 35) return [10 + u, 10 + v, -12 + w];
      // The points lie ever sparser along x, as they do away from a scanner.
      return [60 * u * u, 60 * v, 6 * isRoof(u, v) + 0.05 * w];
    };
    const positions = cloudOf(6000, place).fill(NaN, 105, 106);
    const flags = await strayPoints(await open(), { positions });
    assertSame(
      flags,
      Uint8Array.from(flags, (_, at) => at <= 35),
    );
  });

  test("ground misclasses under 4.1% of the ISPRS samples", NEEDS_CORPUS, async () => {
    const errors = [];
    for (const sample of [11, 21, 23, 31, 42, 51, 53, 71]) {
      const cloud = await readCloud(jobFile(`ground/sample-${sample}.laz`));
      const found = await (await open()).ground(cloud);
      assert.deepEqual(found, await ground(cloud));
      errors.push(mean(found.isGround.map((flag, at) => flag !== cloud.attributes.user_data[at])));
    }
    assert.ok(mean(errors) < 0.041, `the errors are ${errors}`);
  });

  test("a plane at survey coordinates is the same on every engine, whatever strays", async () => {
    const cloud = Float64Array.from({ length: 3 * 210_000 }, (_, at) => {
      const [x, y, w] = [1, 2, 3].map((axis) => hash(at - (at % 3) + axis) / 2 ** 27);
      return FAR[at % 3] + [x, y, at % 15 < 6 ? 0.75 * x + w / 1600 : w][at % 3];
    });
    cloud.set([NaN, 0, 0, 1e12, 0, 0], 30);
    const options = { distance: 0.02, seed: 5 };
    const found = await (await open()).fitPlane(cloud, options);
    assert.deepEqual(found, await fitPlane(cloud, options));
    assert.ok(dot(found.normal, [-0.6, 0, 0.8]) > 1 - 1e-8);
    assert.ok(found.inliers.every((flag, at) => flag || at % 5 > 1 || at === 10 || at === 11));
  });

  test("points that have no plane, no map or too large a one are refused", async () => {
    const engine = await open();
    const line = cloudOf(50, (x) => [x, 2 * x, 1]);
    const plane = (points) => () => engine.fitPlane(points, { distance: 0.1 });
    await assertRefused(plane(line), "invalid-input", /one line/);
    await assertRefused(
      plane(line.slice(0, 6)),
      "invalid-input",
      /3 finite points, and there are 2/,
    );
    const none = new Float32Array(6).fill(NaN);
    await assertRefused(
      () => engine.rasterize(none, { cellSize: 1 }),
      "invalid-input",
      /no finite/,
    );
    const strays = Float32Array.of(0, 0, 0, 1e6, 1e6, 0);
    await assertRefused(() => engine.rasterize(strays, { cellSize: 1 }), "too-large", /cellSize/);
    await assertRefused(() => engine.ground(strays), "too-large", /stray points/);
    const flat = { positions: line, dimensions: 2 };
    await assertRefused(() => engine.ground(flat), "invalid-input", /needs xyz/);
  });

  test("positionOffset finds x within each stride, on the host and in handles", async () => {
    const engine = await open();
    const bare = cloudOf(300, (x, y, z) => [9 * x, 9 * y, z]);
    const positions = Float32Array.from({ length: 1500 }, (_, at) =>
      at % 5 < 2 ? NaN : bare[3 * Math.floor(at / 5) + (at % 5) - 2],
    );
    const cloud = { positions, stride: 5, positionOffset: 2 };
    const calls = [
      (points) => engine.ground(points).then(({ height }) => height),
      (points) => engine.cluster(points, { radius: 0.5 }).then(({ labels }) => labels),
      (points) => engine.downsample(points, { voxelSize: 2 }).then(({ voxelOf }) => voxelOf),
    ];
    const handle = await engine.uploadPoints?.(cloud);
    for (const call of calls) {
      assertSame(await call(cloud), await call(bare));
      if (handle) assertSame(await engine.download(await call(handle)), await call(bare));
    }
    if (handle) assert.deepEqual(await engine.download(handle), { ...cloud, dimensions: 3 });
    handle?.dispose();
    await assertRefused(() => calls[0]({ ...cloud, positionOffset: 3 }), "invalid-input", /0 to 2/);
  });
});
