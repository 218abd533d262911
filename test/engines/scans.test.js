// Two scans of one scene: their alignment, and the change between them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { align, select, transform, where } from "vicinal";
import { readCloud } from "vicinal/node";
import { cloudOf, hash } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { pointsOf } from "../oracles/points.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { scenes } from "../support/clouds.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine } from "../support/engines.js";
import { oneOf } from "../support/grids.js";
import { gapBetween, poseOf } from "../support/poses.js";

const corpusCloud = (name) => readCloud(jobFile(`../corpus/clouds/${name}`));

const FAR = [500_000, 5_400_000, 300];

/** A scan of a shape of about 20 by 20, with noise of 0.02. Another `seed` hits other places. */
function scanOf(shape, seed, size = 3000) {
  const random = (point, part) => hash(6 * (seed * size + point) + part + 1) / 2 ** 32;
  const places = Array.from({ length: size }, (_, point) =>
    shape(...[0, 1, 2].map((part) => random(point, part))).map(
      (at, axis) => FAR[axis] + at + 0.04 * (random(point, 3 + axis) - 0.5),
    ),
  );
  return Float64Array.from(places.flat());
}

const hills = (u, v) => [20 * u, 20 * v, Math.sin(9 * u * u) * Math.cos(9 * v) + 3 * u * v];
const OPEN_SHAPES = {
  plane: (u, v) => [20 * u, 20 * v, 0],
  pipe: (u, v) => [20 * u, 3 * Math.cos(2 * Math.PI * v), 3 * Math.sin(2 * Math.PI * v)],
  corridor: (u, v, w) => (w < 0.5 ? [20 * u, 4 * v, 0] : [20 * u, w < 0.75 ? 0 : 4, 3 * v]),
};
const POSE = poseOf(6, [0.8, -0.5, 0.3], FAR);

/** Rough ground whose points crowd around the scanner, and one point in fifty on walls 25 m away. */
function simulatedSweep() {
  return cloudOf(20_000, (u, v, _, at) => {
    const [cos, sin] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
    const isWall = at % 50 === 0;
    const reach = isWall ? 25 / Math.max(Math.abs(cos), Math.abs(sin)) : 3 / (1 - 0.85 * v);
    const [x, y] = [reach * cos, reach * sin];
    const bumps =
      Math.sin(1.5 * x + 3 * Math.sin(0.7 * y)) * Math.sin(1.5 * y + 3 * Math.sin(0.9 * x));
    return [x, y, isWall ? 5 * v : bumps];
  });
}

const changeOptions = (radii) => {
  const lengths = radii.filter((radius) => radius > 0).map((radius) => 1.07 * Math.min(radius, 9));
  const sizes = fc.record({
    normalRadius: lengths.map((r) => 2 * r),
    radius: lengths,
    maxDepth: lengths,
  });
  // Random points have no surface for the normals to follow.
  const sides = oneOf({ orient: "up" }, { viewpoint: [3, -20, 1] });
  return fc.tuple(sizes, sides).map((parts) => Object.assign({}, ...parts));
};

forEachEngine((open) => {
  test("scans at survey coordinates align, and the engines agree", async () => {
    const [source, target] = [scanOf(hills, 0), transform(scanOf(hills, 1), POSE)];
    source.set([NaN, 0, 0, 1e12, 0, 0]);
    const points = pointsOf(source).slice(2);
    const found = await (await open()).align(source, target);
    assert.ok(found.converged && found.fitness > 0.99, found.doubt);
    assert.ok(gapBetween(found.matrix, POSE, points) < 0.03);
    assert.ok(gapBetween(found.matrix, (await align(source, target)).matrix, points) < 20e-6);
  });

  test("scans that overlap by half align", async () => {
    const part = (seed, condition) =>
      select(scanOf(hills, seed), where(condition)(scanOf(hills, seed)));
    const [source, target] = [part(0, "y < 5400014"), transform(part(1, "y > 5400007"), POSE)];
    const { matrix, converged, fitness } = await (await open()).align(source, target);
    assert.ok(converged && fitness < 0.65 && gapBetween(matrix, POSE, pointsOf(source)) < 0.06);
  });

  test("a pose that the scans do not hold comes with a doubt", async () => {
    const engine = await open();
    const doubtOf = async (shape, pose, options) =>
      (await engine.align(scanOf(shape, 0, 1000), transform(scanOf(shape, 1, 1000), pose), options))
        .doubt;
    for (const [name, shape] of Object.entries(OPEN_SHAPES))
      assert.equal(await doubtOf(shape, POSE, { iterations: 10 }), "ambiguous", name);
    assert.equal(await doubtOf(hills, poseOf(0, [100, 0, 0])), "no-overlap");
    const near = poseOf(0, [0.05, 0, 0]);
    assert.equal(await doubtOf(hills, near, { maxDistance: 1e-4 }), "no-overlap");
    const turned = poseOf(100, [0, 0, 0], [FAR[0] + 10, FAR[1] + 10]);
    assert.equal(await doubtOf(hills, turned, { iterations: 30 }), "poor-fit");
    assert.equal(await doubtOf(hills, POSE, { initial: POSE, iterations: 1 }), "unsettled");
    const none = () => engine.align(new Float64Array(0), scanOf(hills, 0));
    await assertRefused(none, "invalid-input", /the source has 0 finite points/);
    const onePlace = () => engine.align(scanOf(hills, 0), new Float64Array(300));
    await assertRefused(onePlace, "invalid-input", /the target has all its points in one place/);
  });

  test("a raw sweep finds itself from 3 m away", NEEDS_CORPUS, async () => {
    for (const name of ["lidar-sweep-kitti.bin", "lidar-sweep.ply"]) {
      const sweep = await corpusCloud(name);
      for (const shift of [
        [3, 0, 0],
        [-3, 0, 0],
        [0, 3, 0],
        [0, -3, 0],
      ]) {
        const { matrix, converged } = await (
          await open()
        ).align(sweep, sweep, { initial: poseOf(0, shift) });
        assert.ok(
          converged && gapBetween(matrix, poseOf(0), [[20, 0, 0]]) < 1e-3,
          `${name} from ${shift}`,
        );
      }
    }
  });

  test("the dense near field of a sweep does not outweigh the rest", async () => {
    const sweep = simulatedSweep();
    const { matrix, converged } = await (
      await open()
    ).align(sweep, sweep, { initial: poseOf(0, [3, 0, 0]) });
    assert.ok(
      converged && gapBetween(matrix, poseOf(0), [[20, 0, 0]]) < 1e-3,
      `the pose is ${matrix}`,
    );
  });

  test("the first pose must be rigid, and its rounding does not reach the result", async () => {
    const [engine, scan] = [await open(), scanOf(hills, 0).map((at, index) => at - FAR[index % 3])];
    const from = (change) =>
      engine.align(scan, scan, {
        initial: poseOf(4).map((row, at) => (at < 3 ? row.map(change) : row)),
      });
    await assertRefused(
      from((entry) => 1.1 * entry),
      "invalid-input",
      /initial must be a turn .* 1.1, 1.1, 1.1/,
    );
    await assertRefused(
      from((entry) => -entry),
      "invalid-input",
      /mirrors/,
    );
    const { matrix } = await from((entry) => Number(entry.toFixed(2)));
    assert.ok(gapBetween(matrix, poseOf(0), pointsOf(scan)) < 1e-4);
  });

  test("change has one sign along a wall, and along a cliff that overhangs", async () => {
    const engine = await open();
    const wall = (by) => (u, v) => [20 * u, by, 10 * v];
    // Its profile is three quarters of a circle, from the ground up and over.
    const cliff = (by) => (u, v) => [
      10 * u,
      ...(v < 0.5
        ? [-30 * (0.5 - v), by - 3]
        : [Math.sin, (angle) => -Math.cos(angle)].map((part) => (3 - by) * part(5 * (v - 0.5)))),
    ];
    for (const shape of [wall, cliff]) {
      const scans = [0, 0.1].map((by, seed) => scanOf(shape(by), seed, 4000));
      const options = { normalRadius: 1, radius: 0.6, maxDepth: 0.5 };
      const wrong = async (more) =>
        (await engine.change(...scans, { ...options, ...more })).distance.filter(
          (moved) => Math.abs(moved - 0.1) > 0.06,
        ).length;
      assert.equal(await wrong({}), 0);
      assert.ok((await wrong({ orient: "up" })) > 300);
    }
  });

  test("two lidar sweeps align within 3 cm and 0.3°", NEEDS_CORPUS, async () => {
    const sweeps = [
      await corpusCloud("lidar-sweep.ply"),
      await readCloud(jobFile("lidar-sweep-next.ply")),
    ];
    const known = readFileSync(jobFile("lidar-sweep-pose.txt"), "utf8").trim().split(/\s+/);
    const { matrix, converged } = await (await open()).align(...sweeps);
    const errors = matrix.flat().map((entry, at) => entry - known[at]);
    const [shift, turn] = [true, false].map((isShift) =>
      Math.hypot(...errors.filter((_, at) => (at % 4 === 3) === isShift)),
    );
    assert.ok(converged && shift < 0.03 && turn / Math.SQRT2 < (0.3 * Math.PI) / 180);
  });

  test("change equals brute force in random cases", async () => {
    const calls = scenes(changeOptions, [3]).chain(({ cloud, other, options }) =>
      oneOf([cloud, other, options], [cloud, cloud, { ...options, cores: other }]),
    );
    await assertRandomCases(await open(), "change", calls, 20);
  });

  test("change finds a pit and a heap at survey coordinates, and nothing in the noise", async () => {
    const shift = (x) => (x < 6 ? -0.3 : x > 14 ? 0.2 : 0);
    const after = scanOf((u, v) => [20 * u, 20 * v, shift(20 * u)], 1, 20_000);
    const cores = Float64Array.from(
      [3, 10, 17, 90].flatMap((x) => [FAR[0] + x, FAR[1] + 9, FAR[2]]),
    );
    const options = { normalRadius: 1, radius: 0.5, maxDepth: 1, cores, registrationError: 0.005 };
    const found = await (await open()).change(scanOf(OPEN_SHAPES.plane, 0, 20_000), after, options);
    assertSame(
      found.distance.map((moved) => Math.round(100 * moved)),
      [-30, 0, 20, NaN],
    );
    assertSame(found.significant, [1, 0, 1, 0]);
  });

  test("change agrees with CloudCompare's M3C2", NEEDS_CORPUS, async () => {
    const [before, cores] = [await corpusCloud("bmx-1.4.las"), await corpusCloud("bmx-change.csv")];
    const options = { normalRadius: 1.390432, radius: 2.890432, maxDepth: 5.5, cores };
    const found = await (
      await open()
    ).change(before, await readCloud(jobFile("bmx-2023.las")), options);
    for (const [part, name] of [
      ["distance", "M3C2 distance"],
      ["uncertainty", "distance uncertainty"],
    ]) {
      const errors = found[part].map((value, at) => Math.abs(value - cores.attributes[name][at]));
      const sorted = errors.filter(Number.isFinite).sort();
      assert.ok(sorted.length > 85 && sorted[sorted.length >> 1] < 0.001, part);
      assert.ok(part !== "distance" || sorted.at(-1) < 0.36, `one is off by ${sorted.at(-1)}`);
    }
    assertSame(found.significant, [...cores.attributes["significant change"]]);
  });
});
