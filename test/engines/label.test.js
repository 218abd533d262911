import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as workloads from "../../bench/workloads.js";
import * as oracle from "../oracles/label.js";
import { assertRandomCases } from "../operations/random.js";
import { assertTable } from "../operations/rows/labelling.js";
import { assertClose, assertRefused, assertSame } from "../support/checks.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  intensities,
  maskOptions,
  oneOf,
  optional,
  periodicOptions,
  valuesIn,
  viewOf,
  withOptions,
} from "../support/grids.js";

const { checkerboard, filled, gridOf, mask, multiValued } = workloads;

const connectivitiesOf = (shape) => (shape.length === 2 ? [4, 8] : [6, 18, 26]);
const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(0.3, 1, 5))));
const anyGrid = grids(4000, [0.1, 0.3, 0.45, 0.6, 0.8, 0.97], spacings);
const componentOptions = (grid) => [
  maskOptions(grid, "background"),
  fc.record({
    connectivity: oneOf(undefined, ...connectivitiesOf(grid.shape)),
    periodic: periodicOptions(grid),
  }),
];
const minSizes = fc.record({ minSize: oneOf(undefined, undefined, 2, 7) });
const keptCounts = fc.record({ count: oneOf(undefined, 0, 2, 5, 1e6) });
const backgrounds = (grid) => fc.record({ background: optional(valuesIn(grid)) });
const intensityOptions = (grid) => fc.record({ intensity: optional(intensities(grid.shape)) });

async function assertLabels(engine, grid, options) {
  const expected = oracle.label(grid, options);
  const { labels, count } = await engine.label(grid, options);
  assert.equal(count, expected.count, `count of ${grid.shape}`);
  assertSame(labels.data, expected.data, `labels of ${grid.shape}`);
  assert.deepEqual(labels.shape, grid.shape);
  assert.deepEqual(labels.spacing, grid.spacing);
  return count;
}

/** A Hilbert curve through a cube of 2^order points a side, by Skilling's transform, a cell wide. */
function hilbertCurve(order) {
  const side = 2 ** (order + 1);
  const data = new Uint8Array(side ** 3);
  let previous = [0, 0, 0];
  for (let step = 0; step < 8 ** order; step++) {
    const gray = step ^ (step >> 1);
    const at = [0, 0, 0];
    for (let bit = 0; bit < 3 * order; bit++) {
      at[2 - (bit % 3)] |= ((gray >> bit) & 1) << Math.floor(bit / 3);
    }
    for (let level = 2; level < 2 ** order; level *= 2) {
      for (const axis of [2, 1, 0]) {
        const swapped = (at[0] ^ at[axis]) & (level - 1);
        if (at[axis] & level) at[0] ^= level - 1;
        else [at[0], at[axis]] = [at[0] ^ swapped, at[axis] ^ swapped];
      }
    }
    for (const other of [previous, at]) {
      data[at.reduce((cell, n, axis) => cell * side + n + other[axis], 0)] = 1;
    }
    previous = at;
  }
  return { data, shape: [side, side, side] };
}

forEachEngine((open, traits) => {
  for (const [name, runs, partsOf] of [
    ["label", 60, (grid) => [...componentOptions(grid), minSizes]],
    ["regions", 35, (grid) => [...componentOptions(grid), minSizes, intensityOptions(grid)]],
    ["measure", 35, (grid) => [backgrounds(grid), intensityOptions(grid)]],
    ["fillHoles", 30, (grid) => [maskOptions(grid, "background")]],
    ["clearBorder", 30, componentOptions],
    ["keepLargest", 30, (grid) => [...componentOptions(grid), keptCounts]],
  ]) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, withOptions(anyGrid, partsOf), runs);
    });
  }

  test("a pixel without data lies on neither side of a threshold", async () => {
    const engine = await open();
    const grid = { data: Float32Array.of(NaN, 1, 9, NaN), shape: [1, 4] };
    for (const mask of [{ threshold: 5 }, { range: [6, 10] }]) {
      const { labels } = await engine.label(grid, { ...mask, invert: true });
      assert.deepEqual([...labels.data], [0, 1, 0, 0]);
    }
  });

  test("dtype follows the count, and one that is too narrow is refused", async () => {
    const engine = await open();
    const dots = (count) => gridOf([1, 2 * count], (x) => x & 1);
    for (const [count, Type] of [
      [0, Uint8Array],
      [255, Uint8Array],
      [256, Uint16Array],
      [65_536, Uint32Array],
    ]) {
      const { labels } = await engine.label(dots(count), { dtype: "smallest" });
      assertSame(
        labels.data,
        Type.from({ length: 2 * count }, (_, x) => (x & 1) * ((x + 1) >> 1)),
      );
    }
    const refusal = /uint8 cannot hold the value 256: give uint16/;
    await assertRefused(engine.label(dots(256), { dtype: "uint8" }), "invalid-input", refusal);
    await assertRefused(
      engine.label(dots(1), { dtype: "int8" }),
      "invalid-input",
      /must be one of "smallest"/,
    );
  });

  test("noise at sizes that are no power of two", async () => {
    const engine = await open();
    await assertLabels(engine, mask([1000, 1000], 0.5), { connectivity: 4 });
    await assertLabels(engine, mask([20_000, 33], 0.45));
    await assertLabels(engine, mask([3, 70_001], 0.6));
    await assertLabels(engine, mask([45, 70, 150], 0.12));
  });

  test("large grids with values, wrapped edges and tables", async () => {
    const engine = await open();
    for (const [grid, connectivity] of [
      [multiValued(largeShape(700, 900), 0.95, 3), 8],
      [multiValued(largeShape(60, 70, 140), 0.7, 2), 6],
    ]) {
      const options = { connectivity, periodic: true, minSize: 10 };
      await assertLabels(engine, grid, options);
      const intensity = gridOf(grid.shape, (x, y, z) => x * y - 900 * z, Int32Array);
      const expected = oracle.regions(grid, { ...options, intensity });
      const given = { inputs: [grid], options: { ...options, intensity } };
      assertTable(await engine.regions(grid, given.options), expected, given);
      const { labels } = await engine.label(grid, options);
      const measured = await engine.measure(labels, { intensity });
      assertTable(measured, { ...expected, value: expected.label }, given);
    }
  });

  test("widths around a word, and one row, column or slice", async () => {
    const engine = await open();
    const widths = [1, 2, 31, 32, 33, 63, 65].map((width) => [37, width]);
    for (const shape of [...widths, [1, 300], [1, 1], [1, 20, 40], [20, 1, 40], [40, 20, 1]]) {
      for (const connectivity of connectivitiesOf(shape)) {
        await assertLabels(engine, mask(shape, 0.5), { connectivity });
      }
    }
  });

  test("an empty axis", async () => {
    const engine = await open();
    for (const shape of [
      [0, 5],
      [5, 0],
      [3, 0, 4],
    ]) {
      const grid = { data: new Uint8Array(0), shape };
      assert.equal(await assertLabels(engine, grid), 0);
      assert.equal((await engine.regions(grid)).count, 0);
      assert.equal((await engine.measure(grid)).count, 0);
      for (const call of ["fillHoles", "clearBorder", "keepLargest"]) {
        assert.deepEqual(await engine[call](grid), grid);
      }
    }
  });

  test("all foreground, all background, and a checkerboard", async () => {
    const engine = await open();
    assert.equal(await assertLabels(engine, filled([130, 257])), 1);
    assert.equal(await assertLabels(engine, filled([130, 257]), { invert: true }), 0);
    const board = checkerboard([400, 402]);
    assert.equal(await assertLabels(engine, board, { connectivity: 4 }), 80_400);
    assert.equal(await assertLabels(engine, board), 1);
    assert.equal(await assertLabels(engine, checkerboard([20, 20, 40]), { connectivity: 6 }), 8000);
    const distinct = gridOf([100, 300], (x, y) => 1 + 300 * y + x, Uint16Array);
    assert.equal(await assertLabels(engine, distinct), 30_000);
  });

  test("a spiral, a comb, a serpentine and a Hilbert curve are one component", async () => {
    const engine = await open();
    const images = ["spiral", "comb", "serpentine"].map((name) => workloads[name]([515, 601]));
    for (const grid of [...images, hilbertCurve(5)]) {
      const { labels, count } = await engine.label(grid, { connectivity: 2 * grid.shape.length });
      assert.equal(count, 1);
      assertSame(labels.data, Uint32Array.from(grid.data));
    }
  });

  test("cells that touch only by an edge or a corner, across every border", async () => {
    const engine = await open();
    const countsOf = async (grid) => {
      const counts = [];
      for (const connectivity of connectivitiesOf(grid.shape)) {
        counts.push((await engine.label(grid, { connectivity })).count);
      }
      return counts;
    };
    for (const isOnLine of [(x, y) => x === y, (x, y) => x === 767 - y]) {
      assert.deepEqual(await countsOf(gridOf([768, 768], isOnLine)), [768, 1]);
    }
    for (const [isOnLine, counts] of [
      [(x, y, z) => x === z + 100 && y === z, [40, 40, 1]],
      [(x, y, z) => x === 147 - z && y === z, [40, 40, 1]],
      [(x, y, z) => x === z + 100 && y === 39 - z, [40, 40, 1]],
      [(x, y, z) => x === 147 - z && y === 39 - z, [40, 40, 1]],
      [(x, y, z) => x === 128 && y === 39 - z, [40, 1, 1]],
      [(x, y, z) => x === 147 - z && y === 16, [40, 1, 1]],
    ]) {
      assert.deepEqual(await countsOf(gridOf([40, 40, 160], isOnLine)), counts);
    }
  });

  test("values that differ only in high bits, negative values, -0 and NaN", async () => {
    const engine = await open();
    for (const [data, expected, options] of [
      [Uint16Array.of(1, 257, 256, 256), [1, 2, 3, 3]],
      [Uint32Array.of(1, 65537, 65536, 0), [1, 2, 3, 0]],
      [BigUint64Array.of(1n, 2n ** 32n + 1n, 2n ** 32n), [1, 2, 3]],
      [BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n, -1n, -1n), [1, 2, 3, 3]],
      [BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n), [0, 1], { threshold: 2n ** 53n }],
      [Int8Array.of(-1, -1, 1, -128), [1, 1, 2, 3]],
      [Float32Array.of(-0, 1, NaN, 1, -1), [0, 1, 0, 2, 3]],
      [Float32Array.of(-0, 0, NaN, 7), [1, 1, 0, 0], { background: 7 }],
      [Float32Array.of(0.1, 0, NaN), [1, 0, 0], { threshold: 0.1 }],
      [Float64Array.of(1, 1 + 2 ** -52, NaN, -0, 5e-324), [1, 2, 0, 0, 3]],
    ]) {
      const { labels } = await engine.label({ data, shape: [1, data.length] }, options);
      assertSame(labels.data, expected, `labels of ${data}`);
    }
  });

  test("views, a Buffer that starts late, and shared memory", async () => {
    const engine = await open();
    const grid = mask([45, 67], 0.4);
    const shared = new Uint8Array(new SharedArrayBuffer(grid.data.length));
    shared.set(grid.data);
    const late = Buffer.concat([Buffer.of(9, 9, 9), grid.data]).subarray(3);
    for (const view of [
      ...["padded", "transposed", "flipped", "channel"].map((layout) => viewOf(grid, layout)),
      ...[shared, late, Uint8ClampedArray.from(grid.data)].map((data) => ({ ...grid, data })),
    ]) {
      assertSame((await engine.label(view)).labels.data, oracle.label(grid).data);
    }
  });

  test("one component whose coordinate sums pass 2³²", async () => {
    const engine = await open();
    const [height, width] = [6, 100_000];
    const intensity = gridOf([height, width], () => 2 ** 32 - 1, Uint32Array);
    const table = await engine.regions(filled([height, width]), { intensity });
    assertSame(table.size, [height * width]);
    assertSame(table.boxMax, [height - 1, width - 1]);
    assertClose(table.centroid, [(height - 1) / 2, (width - 1) / 2]);
    const variances = [(height ** 2 - 1) / 12, 0, 0, (width ** 2 - 1) / 12];
    assertClose(table.covariance, variances, "covariance", () => variances[3]);
    assertSame(table.intensity.sum, [height * width * (2 ** 32 - 1)]);
  });

  test("a small region far from the origin keeps its covariance", async () => {
    const engine = await open();
    const grid = gridOf([2, 300_000], (x, y) => x >= 299_998 + y);
    assertTable(await engine.regions(grid), oracle.regions(grid), { inputs: [grid], options: {} });
  });

  test("bad input is refused by name", async () => {
    const engine = await open();
    const grid = mask([4, 6], 0.5);
    for (const [call, message] of [
      [() => engine.label(grid, { connectivity: 6 }), /connectivity 6 .*4 or 8/],
      [() => engine.label({ ...grid, shape: [5, 6] }), /5 × 6/],
      [() => engine.label({ ...grid, shape: [24] }), /shape/],
      [() => engine.label({ ...grid, data: [...grid.data] }), /typed array/],
      [() => engine.label(grid.data), /data, shape/],
      [() => engine.label(grid, { threshold: 1, range: [0, 1] }), /threshold and range/],
      [() => engine.label(grid, { minSize: -1 }), /minSize/],
      [() => engine.label(grid, { periodic: [true] }), /periodic/],
      [() => engine.regions(grid, { intensity: mask([6, 4], 0.5) }), /6 × 4/],
      [() => engine.measure(grid, { intensity: mask([6, 4], 0.5) }), /6 × 4/],
      [() => engine.keepLargest(grid, { count: 1.5 }), /count/],
      [() => engine.clearBorder(grid, { out: grid }), /out shares/],
    ]) {
      await assertRefused(call, "invalid-input", message);
    }
    const huge = { data: new Uint8Array(1), shape: [65536, 32768], stride: [0, 0] };
    await assertRefused(() => engine.label(huge), "too-large", /2147483648/);
  });

  test("calls at the same time keep apart", async () => {
    const engine = await open();
    const shapes = [
      [600, 900],
      [30, 40],
      [20, 30, 40],
      [200, 100],
    ];
    await Promise.all(shapes.map((shape) => assertLabels(engine, mask(shape, 0.3, 2))));
  });

  test("a disposed engine refuses calls", async () => {
    const engine = await traits.open();
    assert.equal(engine.info.backend, traits.backend);
    engine.dispose();
    await assert.rejects(engine.label(filled([2, 2])), { name: "VicinalError", message: /dispos/ });
  });
});
