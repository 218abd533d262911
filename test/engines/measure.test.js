// Measuring and comparing: random cases, answers from geometry, and inputs that strain the tables.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { distanceTransform, squaredDistanceTransform, thickness } from "vicinal";
import { gridOf, hash } from "../../bench/workloads.js";
import { assertRandomCases } from "../operations/random.js";
import { positionOf, valuesOf } from "../oracles/cells.js";
import { assertClose, assertRefused, assertSame } from "../support/checks.js";
import { forEachEngine, largeShape } from "../support/engines.js";
import {
  grids,
  intensities,
  maskOptions,
  oneOf,
  optional,
  valuesIn,
  WIDE_SHAPES,
  withOptions,
} from "../support/grids.js";

const spacings = (shape) => optional(fc.tuple(...shape.map(() => oneOf(1, 1, 2, 0.3, 1.7))));
const anyGrid = grids(700, [0.3, 0.6, 0.9, 1], spacings);
const maybe = (name, arbitrary) => fc.record({ [name]: arbitrary }, { requiredKeys: [] });
const connectivities = ({ shape }) =>
  maybe("connectivity", shape.length === 2 ? oneOf(4, 8) : oneOf(6, 18, 26));
const shapes = ({ shape }) => [
  fc.constant({ shapes: true }),
  maybe("intensity", intensities(shape)),
];

const backgrounds = (grid) => maybe("background", fc.oneof(valuesIn(grid), oneOf(0.25)));
/** Nearly every cell has a value of its own. */
const noisyGrid = anyGrid.chain(({ shape }) => intensities(shape));
const manyLabels = fc
  .tuple(anyGrid, oneOf(Int16Array, Float64Array))
  .map(([{ shape, spacing }, Type]) => ({
    ...gridOf(shape, (x, y, z) => (hash((x >> 2) + 99 * (y >> 1) + 9999 * z) % 20) - 4, Type),
    spacing,
  }));

const RANDOM_CALLS = {
  measure: withOptions(anyGrid, (grid) => [...shapes(grid), backgrounds(grid)]),
  contacts: withOptions(fc.oneof(anyGrid, noisyGrid), (grid) => [connectivities(grid)]),
  overlaps: anyGrid.chain((grid) => intensities(grid.shape).map((other) => [grid, other, {}])),
  thickness: withOptions(grids(1200, [0.7, 0.9, 0.99, 1], spacings), (grid) => [
    maskOptions(grid),
    maybe("border", fc.boolean()),
  ]),
  compareMasks: fc.tuple(manyLabels, oneOf(1, 3, 40)).map(([grid, shift]) => {
    const values = valuesOf(grid);
    const data = grid.data.constructor.from(values, (_, cell) =>
      values.at(cell - (shift % values.length)),
    );
    return [grid, { data, shape: grid.shape }, {}];
  }),
  outlines: fc
    .oneof(anyGrid, manyLabels)
    .filter(({ shape }) => shape.length === 2)
    .map((grid) => [grid, {}]),
  fillHoles: anyGrid.map((grid) => [grid, { perLabel: true }]),
  keepLargest: anyGrid.map((grid) => [grid, { perLabel: true, count: 2 }]),
  opening: anyGrid.map((grid) => [grid, { perLabel: true, radius: 1 }]),
};

function assertWithin(found, wanted, share) {
  assert.ok(Math.abs(found / wanted - 1) <= share, `${found} is not within ${share} of ${wanted}`);
}

/** The shapes of the one region in which `isInside(x, y, z)` holds, in the spacing's unit. */
async function shapesOf(engine, shape, spacing, isInside) {
  const grid = gridOf(shape, (x, y, z) => isInside(x * spacing[2], y * spacing[1], z * spacing[0]));
  return (await engine.measure({ ...grid, spacing }, { shapes: true })).shapes;
}

forEachEngine((open) => {
  for (const [name, calls] of Object.entries(RANDOM_CALLS)) {
    test(`${name} equals brute force in random cases`, async () => {
      await assertRandomCases(await open(), name, calls, 20);
    });
  }

  test("a ball's surface is within 2%, in cubes and in tall cells", async () => {
    for (const spacing of [
      [1, 1, 1],
      [3, 1, 1],
      [1, 1, 3],
    ]) {
      const shape = spacing.map((step) => 45 / step);
      const isInside = (x, y, z) => Math.hypot(x - 21.7, y - 21.4, z - 21.2) <= 20;
      const { surface, roundness, axes, euler } = await shapesOf(
        await open(),
        shape,
        spacing,
        isInside,
      );
      assertWithin(surface[0], 4 * Math.PI * 20 ** 2, 0.02);
      for (const length of axes) assertWithin(length, 40, 0.02);
      assertWithin(roundness[0], 1, 0.02);
      assertSame(euler, [1]);
    }
  });

  // Equal weights for the 13 directions would read these faces as 129% and 65% of their area.
  test("a plate's faces have near their area in tall cells, whichever way it lies", async () => {
    const spacing = [3, 1, 1];
    for (const across of [0, 2]) {
      const surfaceOf = async (...sides) => {
        const shape = across === 0 ? [4, ...sides] : [...sides, 4];
        return (await shapesOf(await open(), shape, spacing, () => 1)).surface[0];
      };
      // The rim cancels, which leaves the two faces of 10 × 10 cells.
      const mixed = (await surfaceOf(20, 20)) + (await surfaceOf(10, 10));
      const faces = mixed - (await surfaceOf(20, 10)) - (await surfaceOf(10, 20));
      assertWithin(faces, 200 * (across === 0 ? 1 : 3), 0.16);
    }
  });

  test("a sparse label for each cell", async () => {
    const engine = await open();
    const [height, width] = largeShape(400, 330);
    const grid = gridOf([height, width], (x, y) => hash(1 + x + width * y), Uint32Array);
    const ids = grid.data.slice().sort();
    const touching = await engine.contacts(grid);
    assert.equal(touching.count, 2 * height * width - height - width);
    assert.ok(touching.a.every((a, row) => a < touching.b[row] && a >= (touching.a[row - 1] ?? 0)));
    assertSame((await engine.overlaps(grid, grid)).b, ids);
    const table = await engine.measure(grid, { shapes: true });
    assertSame(table.label, ids);
    assertSame(table.shapes.feret, Array(ids.length).fill(Math.SQRT2));
  });

  test("the widest disc of large, ragged regions is where their distances peak", async () => {
    const engine = await open();
    const spacings = [undefined, [1, 3], [Math.PI, Math.E]];
    for (let seed = 0; seed < 9; seed++) {
      const wave = (at, turn) => Math.sin(at / (9 + (hash(3 * seed + turn) % 40)) + seed);
      const valueAt = (x, y) =>
        hash(seed + x + 333 * y) % 20000 < seed ** 3
          ? 0
          : Math.floor(2 + (wave(x, 0) + wave(y, 1) + wave(x + y, 2)) / 2);
      const grid = { ...gridOf([150, 230], valueAt), spacing: spacings[seed % 3] };
      const { data } = await distanceTransform(grid, { multiLabel: true, border: true });
      const { label, shapes } = await engine.measure(grid, { shapes: true });
      const peakOf = (id) =>
        data.reduce((peak, distance, at) => Math.max(peak, grid.data[at] === id ? distance : 0), 0);
      assertSame(shapes.inscribedRadius, Array.from(label, peakOf));
    }
  });

  test("a wall that reaches the frame has its own thickness", async () => {
    const engine = await open();
    const pipe = gridOf([6, 40, 30], (x, y) => y >= 15 && y < 25);
    const { data } = await engine.thickness(pipe);
    assertSame(
      data,
      Float32Array.from(pipe.data, (isWall) => 10 * isWall),
    );
    assertSame((await engine.thickness(gridOf([3, 4], () => 1))).data, Array(12).fill(Infinity));
  });

  test("wide balls give each pixel the widest that covers it", async () => {
    const engine = await open();
    for (const grid of WIDE_SHAPES) {
      const { data: squares } = await squaredDistanceTransform(grid);
      const steps = grid.spacing ?? [1, 1, 1];
      const places = Array.from(squares, (_, cell) =>
        positionOf(grid.shape, cell).map((at, axis) => at * steps[axis]),
      );
      const centres = [...squares.keys()].sort((a, b) => squares[b] - squares[a]);
      const covers = ([a, b, c = 0], [d, e, f = 0], square) =>
        (a - d) ** 2 + (b - e) ** 2 + (c - f) ** 2 < square;
      const widestAt = (cell) =>
        centres.find((centre) => covers(places[cell], places[centre], squares[centre]));
      const expected = Array.from(
        squares,
        (own, cell) => own && 2 * Math.sqrt(squares[widestAt(cell)]),
      );
      assertClose((await engine.thickness(grid)).data, expected);
    }
  });

  test("thickness is the same bit for bit, also where squares pass 32 bits", async () => {
    const disc = gridOf(
      [190, 200],
      (x, y) => Math.hypot(x - 99, y - 94) < 90 && (x < 185 || y % 9 > 0),
    );
    for (const spacing of [
      [1, 0.977],
      [Math.PI, Math.E],
    ]) {
      const { data } = await (await open()).thickness(disc, { spacing });
      assertSame(data, (await thickness(disc, { spacing })).data);
      const { data: radii } = await distanceTransform(disc, { spacing });
      const highest = (values) => values.reduce((a, b) => Math.max(a, b));
      assertWithin(highest(data), 2 * highest(radii), 1e-5);
    }
  });

  test("grids without cells have no rows", async () => {
    const [engine, grid] = [await open(), { data: new Uint8Array(0), shape: [0, 5] }];
    assert.equal((await engine.contacts(grid)).count, 0);
    assert.equal((await engine.overlaps(grid, grid)).count, 0);
    assert.equal((await engine.compareMasks(grid, grid)).count, 0);
    assert.equal((await engine.outlines(grid)).count, 0);
    assert.equal((await engine.thickness(grid)).data.length, 0);
    assert.equal((await engine.regions(grid, { shapes: true })).shapes.feret.length, 0);
  });

  test("bad input is refused by name", async () => {
    const engine = await open();
    const [grid, other] = [gridOf([4, 6], () => 1), gridOf([6, 4], () => 1)];
    for (const [call, message] of [
      [() => engine.overlaps(grid, other), /6 × 4.*4 × 6/],
      [
        () => engine.compareMasks({ ...grid, spacing: [1, 2] }, { ...grid, spacing: [1, 3] }),
        /1, 3.*1, 2/,
      ],
      [() => engine.outlines(gridOf([2, 2, 2], () => 1)), /images/],
      [() => engine.erode(grid, { radius: 1, perLabel: true, threshold: 0 }), /perLabel/],
      [() => engine.contacts(grid, { connectivity: 6 }), /connectivity 6/],
      [() => engine.regions(grid, { shapes: true, periodic: true }), /shapes.*periodic/],
    ]) {
      await assertRefused(call, "invalid-input", message);
    }
  });
});
