import assert from "node:assert/strict";
import * as oracle from "../../oracles/label.js";
import { fillHolesPerLabel } from "../../oracles/measure.js";
import { assertClose, assertSame } from "../../support/checks.js";
import { givesGrid, gridLike, IMAGE, MASKS, on, shadesOf, VOLUME } from "../cases.js";

const FOREGROUNDS = [{}, ...MASKS, { background: 2 }];

const COMPONENTS = [
  ...on(IMAGE, ...FOREGROUNDS, { connectivity: 4 }, { periodic: true }),
  ...on(IMAGE, { periodic: [true, false] }),
  ...on(VOLUME, {}, { connectivity: 6 }, { connectivity: 18 }, { periodic: [false, true, true] }),
];

const INTENSITIES = [IMAGE, VOLUME].flatMap((grid) => on(grid, { intensity: shadesOf(grid) }));

const SHAPES = [{ ...IMAGE, spacing: [2, 1] }, VOLUME].flatMap((grid) =>
  on(grid, { shapes: true, intensity: shadesOf(grid) }),
);

function assertShapes(shapes, expected, axes) {
  assert.deepEqual(Object.keys(shapes).sort(), [...Object.keys(expected), "directions"].sort());
  for (const name of ["euler", "onBorder"]) assertSame(shapes[name], expected[name], name);
  for (const name of [
    "surface",
    "openSurface",
    "equivalentDiameter",
    "roundness",
    "inscribedRadius",
    "feret",
    "solidity",
  ]) {
    if (name in expected) assertClose(shapes[name], expected[name], name);
  }
  // A length is the root of an eigenvalue, which is known only relative to the largest.
  const squares = (lengths) => Array.from(lengths, (length) => length ** 2);
  const longest = (at) => 10 * expected.axes[at - (at % axes)] ** 2;
  assertClose(squares(shapes.axes), squares(expected.axes), "axes", longest);
}

/** Equal axes may point anywhere, so directions are tested by what they are: unit eigenvectors at right angles. */
function assertDirections(
  { axes: lengths, directions },
  covariance,
  { shape, spacing = [1, 1, 1] },
) {
  const axes = shape.length;
  const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
  const vectorAt = (at) => directions.subarray(at * axes, (at + 1) * axes);
  assert.equal(directions.length, lengths.length * axes);
  lengths.forEach((length, at) => {
    const [vector, first] = [vectorAt(at), at - (at % axes)];
    const varianceOf = (own) => own ** 2 / (axes === 2 ? 16 : 20);
    const image = shape.map((_, a) =>
      dot(
        vector,
        shape.map((_, b) => covariance[(first + a) * axes + b] * spacing[a] * spacing[b]),
      ),
    );
    const scaled = vector.map((part) => part * varianceOf(length));
    assertClose(
      image,
      scaled,
      "a direction times the covariance",
      () => 20 * varianceOf(lengths[first]),
    );
    const cosines = shape.map((_, other) => dot(vector, vectorAt(first + other)));
    assertClose(
      cosines,
      shape.map((_, other) => +(first + other === at)),
      "cosines",
      () => 1,
    );
    assert.ok(Math.max(...vector) + 1e-5 > -Math.min(...vector), "its largest part is negative");
  });
}

function label(grid, options) {
  const { data, count } = oracle.label(grid, options);
  const Type = { smallest: Uint8Array, uint16: Uint16Array }[options?.dtype] ?? Uint32Array;
  return { labels: gridLike(grid, Type.from(data)), count };
}

/** Covariances and float sums can cancel, so the manual gives them a wider bound. */
export function assertTable(table, expected, { inputs: [grid], options: { intensity } }) {
  const { shape } = grid;
  assert.equal(table.count, expected.count);
  for (const name of ["label", "value", "size", "boxMin", "boxMax"]) {
    assertSame(table[name], expected[name], name);
  }
  for (const name of ["volume", "centroid"]) assertClose(table[name], expected[name], name);
  const axes = shape.length;
  const traceAt = (at) => {
    const first = at - (at % axes ** 2);
    return shape.reduce((sum, _, axis) => sum + expected.covariance[first + axis * (axes + 1)], 0);
  };
  assertClose(table.covariance, expected.covariance, "covariance", traceAt);
  assert.equal("shapes" in table, expected.shapes !== undefined);
  if (expected.shapes) assertShapes(table.shapes, expected.shapes, axes);
  if (expected.shapes) assertDirections(table.shapes, expected.covariance, grid);
  assert.equal(table.intensity === undefined, intensity === undefined);
  if (!intensity) return;
  const { sum, mean, min, max, magnitude } = expected.intensity;
  const isFloat = intensity.data.constructor.name.startsWith("Float");
  assertClose(table.intensity.sum, sum, "sum", (row) => (isFloat ? magnitude[row] : 0));
  assertClose(table.intensity.mean, mean, "mean", (row) => (isFloat ? magnitude : mean)[row]);
  assertSame(table.intensity.min, min, "min");
  assertSame(table.intensity.max, max, "max");
  assert.equal("deviation" in table.intensity, expected.shapes !== undefined);
  if (!expected.shapes) return;
  const spread = (row) => max[row] - min[row] + 1e-6 * magnitude[row];
  assertClose(table.intensity.deviation, expected.intensity.deviation, "deviation", spread);
  assertSame(table.intensity.median, expected.intensity.median, "median");
}

const TABLE = { compare: assertTable, givesHostArrays: true, sizeVaries: true };

export default {
  label: {
    oracle: label,
    cases: [
      COMPONENTS,
      on(IMAGE, { minSize: 5 }, { maxSize: 30 }, { dtype: "smallest" }, { dtype: "uint16" }),
    ],
  },
  regions: {
    ...TABLE,
    oracle: oracle.regions,
    cases: [SHAPES, INTENSITIES, COMPONENTS, on(IMAGE, { minSize: 5 }, { maxSize: 30 })],
  },
  measure: {
    ...TABLE,
    oracle: oracle.measure,
    cases: [SHAPES, INTENSITIES, on(IMAGE, {}, { background: 2 }, { background: 2, shapes: true })],
  },
  fillHoles: {
    oracle: givesGrid((grid, options) =>
      (options?.perLabel ? fillHolesPerLabel : oracle.fillHoles)(grid, options),
    ),
    cases: [
      on(IMAGE, ...FOREGROUNDS, { perLabel: true }, { perLabel: true, background: 2 }),
      on(
        IMAGE,
        { periodic: true },
        { periodic: [false, true] },
        { periodic: true, perLabel: true },
      ),
      on(VOLUME, {}, { perLabel: true }, { periodic: [true, false, true], perLabel: true }),
    ],
  },
  clearBorder: { oracle: givesGrid(oracle.clearBorder), cases: COMPONENTS },
  keepLargest: {
    oracle: givesGrid(oracle.keepLargest),
    cases: [COMPONENTS, on(IMAGE, { count: 6 }, { perLabel: true }, { perLabel: true, count: 3 })],
  },
  removeSmall: {
    oracle: givesGrid(oracle.removeSmall),
    cases: [
      on(IMAGE, { minSize: 30 }, { minSize: 0 }),
      COMPONENTS.map(({ inputs, options }) => ({ inputs, options: { ...options, minSize: 8 } })),
    ],
  },
};
