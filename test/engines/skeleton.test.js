import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { centerline, skeletonize } from "vicinal";
import { readGrid } from "vicinal/node";
import { balls, filled, gridOf, hash, mask } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { positionOf } from "../oracles/cells.js";
import { isRemovable, pixelsOf, topologyOf } from "../oracles/skeleton.js";
import { assertAgree, assertRefused, assertSame, forAll } from "../support/checks.js";
import { drawn } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import { openLimitedGpu } from "../support/gpu.js";
import { grids, maskOptions, oneOf, optional, seeds, withOptions } from "../support/grids.js";

const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(1, 1, 2, 3))));
const sum = (values) => values.reduce((total, value) => total + value, 0);

function assertWithin(value, expected, share, what) {
  assert.ok(Math.abs(value / expected - 1) <= share, `${what} is ${value}, not ${expected}`);
}

/** A straight tube with round ends. `apart` gives a position's offset from the axis, in physical units. */
function tubeOf(spacing, seed) {
  const unit = (k) => hash(16 * seed + k + 1) / 2 ** 32;
  const radius = Math.max(...spacing) * (1.5 + 1.5 * unit(0));
  const half = 5 * radius;
  // Every fourth tube runs along an axis or a diagonal, where distances tie.
  const slant = spacing.map((_, axis) =>
    seed % 4 ? unit(1 + axis) - 0.5 : axis ? Math.round(unit(axis)) : 1,
  );
  const direction = slant.map((part) => part / Math.hypot(...slant));
  const shape = spacing.map(
    (step, axis) => Math.ceil((2 * (half * Math.abs(direction[axis]) + radius)) / step) + 4,
  );
  const apart = (position) => {
    const offset = spacing.map(
      (step, axis) => step * (position[axis] - shape[axis] / 2 + unit(5 + axis)),
    );
    const along = sum(offset.map((part, axis) => part * direction[axis]));
    const onAxis = Math.min(Math.max(along, -half), half);
    const distance = Math.hypot(...offset.map((part, axis) => part - onAxis * direction[axis]));
    return { distance, isBeyond: along !== onAxis };
  };
  const grid = gridOf(shape, (x, y, z) => apart([z, y, x].slice(-shape.length)).distance <= radius);
  return { grid: { ...grid, spacing }, apart, length: 2 * half, radius };
}

function assertOnAxis({ positions }, { grid, apart }) {
  const axes = grid.shape.length;
  for (let at = 0; at < positions.length; at += axes) {
    const { distance, isBeyond } = apart(positions.subarray(at, at + axes));
    assert.ok(
      isBeyond || distance <= Math.max(...grid.spacing),
      `a point lies ${distance} from the axis`,
    );
  }
}

const TUBE_SPACINGS = [
  [1, 1],
  [2.5, 1],
  [1, 1, 1],
  [2, 1, 1],
  [0.6, 0.9, 1.3],
];

forEachEngine((open, { name, backend }) => {
  // Each element type costs a software adapter several compilations, so it gets the table's type.
  const inputs = grids(400, [0.3, 0.6, 0.8, 0.95], spacings).map((grid) =>
    process.env.VICINAL_BRIEF ? { ...grid, data: Uint8Array.from(grid.data, Boolean) } : grid,
  );

  test("skeletonize matches the oracle", async () => {
    const calls = withOptions(inputs, (grid) => [
      fc.oneof(maskOptions(grid), fc.constant({ perLabel: true })),
      fc.record({ prune: oneOf(0, 1, 2, 5) }),
    ]);
    await assertRandomCases(await open(), "skeletonize", calls);
  });

  test("branches matches the oracle, on grids that are no skeletons too", async () => {
    const calls = withOptions(inputs, (grid) => [fc.record({ radii: oneOf(undefined, grid) })]);
    await assertRandomCases(
      await open(),
      "branches",
      calls.map(([grid, { radii }]) => [
        grid,
        { radii: radii && gridOf(grid.shape, (x, y) => hash(x + 99 * y)) },
      ]),
    );
  });

  test("a skeleton has its input's topology, and no pixel but an end could go", async () => {
    const shapes = oneOf([17, 140], [8, 9, 35], [12, 11, 10]);
    const cases = fc.tuple(
      shapes,
      oneOf(0.3, 0.5, 0.7, 0.85),
      oneOf(1, 1, 2, 3),
      oneOf(0, 2, 9),
      seeds,
    );
    await forAll(
      cases,
      async ([shape, density, grain, prune, seed]) => {
        const grid = mask(shape, density, grain);
        grid.data = grid.data.map((value, pixel) => value ^ (hash(seed + pixel) % 23 === 0));
        const [before, after] = [grid, await (await open()).skeletonize(grid, { prune })].map(
          pixelsOf,
        );
        assert.deepEqual(topologyOf(after, shape), topologyOf(before, shape));
        assert.deepEqual(
          [...after].filter((pixel) => !before.has(pixel) || isRemovable(after, shape, pixel)),
          [],
        );
      },
      10,
    );
  });

  test("the skeleton and the centerline of a tube lie within a pixel of its axis, at any angle and spacing", async () => {
    const engine = await open();
    for (let seed = 0; seed < (backend === "cpu" ? 30 : 5); seed++) {
      const tube = tubeOf(TUBE_SPACINGS[seed % 5], seed);
      const pixel = Math.max(...tube.grid.spacing);
      const found = await engine.branches(await engine.skeletonize(tube.grid));
      assert.deepEqual([found.count, found.ends], [1, 2]);
      assert.ok(
        Math.abs(found.chord[0] - tube.length) < 7 * pixel,
        `${found.chord[0]} of ${tube.length}`,
      );
      const line = await engine.centerline(tube.grid);
      assert.ok(
        Math.abs(line.length - tube.length) < tube.radius + 4 * pixel,
        `${line.length} of ${tube.length}`,
      );
      assert.ok(Math.abs(line.radii[line.radii.length >> 1] - tube.radius) < pixel);
      for (const lines of [found, line]) assertOnAxis(lines, tube);
    }
  });

  test("a skeleton of a loop, of a single pixel, of the whole frame and of nothing", async () => {
    const engine = await open();
    const summaryOf = async (grid) => {
      const { type, components, isolated, ends, junctions } = await engine.branches(
        await engine.skeletonize(grid),
      );
      return [[...type], components, isolated, ends, junctions];
    };
    const ring = gridOf([30, 30], (x, y) => Math.abs(Math.hypot(x - 15, y - 15) - 10) < 3);
    assert.deepEqual(await summaryOf(ring), [[3], 1, 0, 0, 0]);
    for (const dot of [drawn("...", ".1.", "..."), drawn("1")])
      assert.deepEqual(await summaryOf(dot), [[], 1, 1, 0, 0]);
    for (const nothing of [drawn("..", ".."), { data: new Uint8Array(), shape: [0, 4] }]) {
      assert.deepEqual(await summaryOf(nothing), [[], 0, 0, 0, 0]);
      assert.equal(
        (await engine.skeletonize(nothing, { perLabel: true })).data.length,
        nothing.data.length,
      );
      assert.equal((await engine.centerline(nothing)).positions.length, 0);
    }
    for (const shape of [
      [9, 40],
      [1, 9, 40],
      [9, 1, 40],
    ]) {
      const middle = [...pixelsOf(await engine.skeletonize(filled(shape)))];
      assert.ok(
        middle.length > 28 && middle.every((pixel) => Math.floor(pixel / 40) === 4),
        String(shape),
      );
    }
    assert.equal(Math.max(...(await engine.centerline(filled([9, 40]))).radii), 5);
    assert.deepEqual([...(await engine.centerline(drawn("...", ".1.", "..."))).positions], [1, 1]);
  });

  test("touching labels get a skeleton each, whose branches stay apart", async () => {
    const engine = await open();
    const labels = drawn("111111", "222222", "333333");
    const skeletons = await engine.skeletonize(labels, { perLabel: true });
    assertSame(skeletons.data, labels.data);
    const { label, length } = await engine.branches(skeletons);
    assert.deepEqual([...label, ...length], [1, 2, 3, 5, 5, 5]);
  });

  test("a skeleton loses its shortest spur first, and a junction keeps two branches", async () => {
    const fork = drawn(
      "1......",
      ".1.....",
      "..1...1",
      "...111.",
      "...1...",
      "...1...",
      "...1...",
      "...1...",
    );
    const { data } = await (await open()).skeletonize(fork, { prune: 50 });
    assert.deepEqual([data[0], data[20], data[52]], [1, 0, 1]);
  });

  test("skeletonize and centerline refuse what has no answer", async () => {
    const engine = await open();
    const [grid, from, to] = [drawn("11.11"), drawn("1...."), drawn("....1")];
    await assertRefused(
      () => engine.centerline(grid, { from, to }),
      "invalid-input",
      /no path .* joins from and to/,
    );
    await assertRefused(
      () => engine.centerline(grid, { to: drawn(".....") }),
      "invalid-input",
      /to has no foreground/,
    );
    await assertRefused(
      () => engine.centerline(grid, { from: drawn("1") }),
      "invalid-input",
      /same shape/,
    );
    await assertRefused(() => engine.skeletonize(grid, { prune: -1 }), "invalid-input", /prune/);
  });

  if (backend === "cpu") {
    test("a centerline whose cost passes 32 bits is found with coarser costs", async () => {
      const thread = gridOf([3, 9000], (_, y) => y === 1);
      assert.equal((await (await open()).centerline(thread)).length, 8997);
    });

    test("the skeleton of a disc with levels above one byte is its middle", async () => {
      const disc = gridOf([301, 301], (x, y) => Math.hypot(x - 150, y - 150) < 145);
      const pixels = [...pixelsOf(await (await open()).skeletonize(disc, { prune: 5 }))];
      assert.ok(
        pixels.includes(150 * 301 + 150) && pixels.length < 5,
        String(pixels.map((at) => positionOf(disc.shape, at))),
      );
    });
  }

  test("large skeletons and centerlines are the same on every engine", async () => {
    const engine = await open();
    for (const shape of [largeShape(700, 900), largeShape(70, 90, 150)]) {
      const grid = balls(shape, process.env.VICINAL_BRIEF ? 60 : 700, shape.length === 2 ? 14 : 6);
      assertSame((await engine.skeletonize(grid)).data, (await skeletonize(grid)).data);
      assert.deepEqual(await engine.centerline(grid), await centerline(grid));
    }
  });

  if (name === "gpu-default-limits") {
    test("a skeleton whose bits exceed a binding is the same", async (context) => {
      const tight = await openLimitedGpu({
        maxStorageBufferBindingSize: 2 ** 13,
        maxBufferSize: 2 ** 20,
      });
      context.after(() => tight.dispose());
      for (const shape of [
        [531, 131],
        [23, 47, 35],
      ]) {
        const grid = balls(shape, 200, 3);
        assertAgree(await tight.skeletonize(grid), await skeletonize(grid));
      }
    });
  }

  describe("skeletons of real files", NEEDS_CORPUS, () => {
    const read = (file) => readGrid(jobFile(file));

    test("the branches of a skeleton are skan's", async () => {
      const found = await (await open()).branches(await read("spectrin-skeleton.png"));
      const ofType = (wanted) => found.type.filter((type) => type === wanted).length;
      assert.deepEqual([found.count, ofType(0), ofType(1), ofType(2)], [1039, 20, 496, 523]);
      assert.deepEqual([found.ends, found.junctions], [536, 514]);
      assertWithin(sum(found.length), 37_041.3, 0.001, "the length");
      assertWithin(sum(found.chord), 33_165.2, 0.001, "the chord");
      assert.equal(Math.max(...found.length).toFixed(3), "253.167");
    });

    if (process.env.VICINAL_BRIEF) return;
    const topologyOn = async (engine, grid) => {
      const { count, shapes } = await engine.regions(grid, { threshold: 0, shapes: true });
      const outside = await engine.fillHoles(grid);
      const holes = await engine.combine(outside, grid, { keep: "outside" });
      const { count: cavities } = await engine.label(holes, {
        connectivity: 2 * grid.shape.length,
      });
      return [count, sum(shapes.euler), cavities];
    };

    test("the skeleton of a network", async () => {
      const engine = await open();
      const skeleton = await engine.skeletonize(await read("spectrin-mask.png"));
      assert.deepEqual(await topologyOn(engine, skeleton), [52, 52 - 36, 36]);
      const { count, length } = await engine.branches(skeleton);
      assert.ok(count >= 310 && count <= 430 && sum(length) >= 28_500 && sum(length) <= 33_000);
      const { data } = await engine.distanceTransform(await read("spectrin-skeleton.png"), {
        invert: true,
      });
      const apart = data.filter((_, pixel) => skeleton.data[pixel]);
      assert.ok(apart.filter((distance) => distance <= 2).length >= 0.9 * apart.length);
    });

    test("the skeleton of an aorta keeps its 9 tunnels and 5 cavities", async () => {
      const skeleton = await (await open()).skeletonize(await read("aorta.nii.gz"));
      assert.deepEqual(await topologyOn(await open(), skeleton), [1, 1 - 9 + 5, 5]);
    });

    test("the skeleton of a mended aorta is one line", async () => {
      const engine = await open();
      const aorta = await engine.fillHoles(
        await engine.closing(await read("aorta.nii.gz"), { radius: 3 }),
      );
      const radii = await engine.distanceTransform(aorta);
      const { count, ends, length, meanRadius } = await engine.branches(
        await engine.skeletonize(aorta),
        { radii },
      );
      assert.deepEqual([count, ends], [1, 2]);
      assert.ok(length[0] >= 365 && length[0] <= 400, String(length));
      assertWithin(meanRadius[0], 13, 0.03, "the mean radius");
    });

    test("the centerline of an aorta", async () => {
      const [aorta, from, to] = await Promise.all(
        ["", "-from", "-to"].map((part) => read(`aorta${part}.nii.gz`)),
      );
      const { length, radii } = await (await open()).centerline(aorta, { from, to });
      assertWithin(length, 361, 0.03, "the length");
      assertWithin(radii.toSorted()[radii.length >> 1], 12.9, 0.05, "the median radius");
    });
  });
});
