// Random grids of every element type and layout, with options that suit them.
import fc from "fast-check";
import { gridOf, hash } from "../../bench/workloads.js";
import { cellCount, positionOf } from "../oracles/cells.js";

/** For each type, 0 and then values that are easily confused. */
const PALETTES = new Map([
  [Uint8Array, [0, 1, 255, 2, 128]],
  [Int8Array, [0, -1, 1, 127, -128]],
  [Uint16Array, [0, 256, 257, 1, 65535]],
  [Int16Array, [0, -256, 256, 1, -32768]],
  [Uint32Array, [0, 65536, 65537, 1, 2 ** 32 - 1]],
  [Int32Array, [0, -65536, 2 ** 24 + 1, 2 ** 24, -(2 ** 31)]],
  [BigUint64Array, [0n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 53n, 2n ** 64n - 1n]],
  [BigInt64Array, [0n, -(2n ** 32n), 2n ** 53n + 1n, 2n ** 53n, 1n]],
  [Float32Array, [0, 0.1, NaN, -0, -2.5, 1e-42, Infinity]],
  [Float64Array, [0, 0.1, NaN, -0, 0.1 + 2 ** -50, -1e300, 5e-324]],
]);

export const ARRAY_TYPES = [...PALETTES.keys()];

/** fast-check favours the ends of a range, which would leave most grids tiny. */
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
export const oneOf = (...values) => fc.noBias(fc.constantFrom(...values));
export const optional = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
export const seeds = between(0, 2 ** 30);

/** Images and volumes of up to about `cells` cells. */
function shapes(cells) {
  const widths = fc.oneof(between(1, 70), oneOf(1, 2, 31, 32, 33, 63, 64, 65, 129, 200));
  return widths.chain((width) => {
    const rows = Math.min(Math.ceil(cells / width), 80);
    const side = between(1, Math.ceil(Math.sqrt(rows)) + 1);
    return fc
      .oneof(fc.tuple(between(1, rows)), fc.tuple(side, side))
      .map((outer) => [...outer, width]);
  });
}

/** The same cells as a view: padded, transposed, flipped or as one channel of three. */
export function viewOf({ data, shape, ...rest }, layout) {
  if (layout === "packed") return { data, shape, ...rest };
  const stride = [];
  let length = layout === "channel" ? 3 : 1;
  const axes = [...shape.keys()];
  for (const axis of layout === "transposed" ? axes : axes.reverse()) {
    stride[axis] = length;
    length = length * shape[axis] + (layout === "padded" ? 3 : 0);
  }
  let offset = 1;
  if (layout === "flipped") {
    offset = length;
    stride.forEach((step, axis) => (stride[axis] = -step));
  }
  const stored = new data.constructor(length + 2).fill(data[0]).subarray(1);
  data.forEach((value, cell) => {
    stored[positionOf(shape, cell).reduce((at, n, axis) => at + n * stride[axis], offset)] = value;
  });
  return { data: stored, shape, stride, offset, ...rest };
}

const layouts = oneOf("packed", "packed", "packed", "padded", "transposed", "flipped", "channel");

function randomGrid({ shape, Type, density, grain, kinds, seed, layout }) {
  const palette = PALETTES.get(Type);
  const valueAt = (...position) => {
    const random = position.reduce((state, at) => hash(state + Math.floor(at / grain)), seed);
    if (random >= density * 2 ** 32) return palette[0];
    return palette[1 + (hash(random) % Math.min(kinds, palette.length - 1))];
  };
  return viewOf(gridOf(shape, valueAt, Type), layout);
}

export function grids(cells, densities, spacings) {
  return gridsOf(shapes(cells), densities, spacings);
}

export function gridsOfShape(shape, densities) {
  return gridsOf(fc.constant(shape), densities);
}

function gridsOf(shape, densities, spacings = () => fc.constant(undefined)) {
  return fc
    .record({
      shape,
      Type: oneOf(Uint8Array, Uint8Array, ...ARRAY_TYPES),
      density: oneOf(...densities),
      grain: oneOf(1, 1, 2, 5),
      kinds: oneOf(1, 2, 6),
      seed: seeds,
      layout: layouts,
    })
    .chain((recipe) =>
      spacings(recipe.shape).map((spacing) => ({
        ...randomGrid(recipe),
        ...(spacing && { spacing }),
      })),
    );
}

/** Grids of any type, to be summed over regions. */
export function intensities(shape) {
  return fc.tuple(oneOf(...ARRAY_TYPES), seeds, layouts).map(([Type, seed, layout]) => {
    const data = Type.from({ length: cellCount(shape) }, (_, cell) => {
      const random = hash(seed + cell) | 0;
      if (Type.name.startsWith("Float")) return random % 5 === 0 ? NaN : random / 1000;
      if (Type === BigUint64Array) return BigInt(random >>> 0) * 3n;
      return Type === BigInt64Array ? BigInt(random) * 3n : random;
    });
    return viewOf({ data, shape }, layout);
  });
}

/** Values of the grid's type. */
export function valuesIn({ data }) {
  const stored = data.constructor.from(PALETTES.get(data.constructor));
  return oneOf(...stored.filter((value) => !Number.isNaN(value)));
}

/** At most one of the named ways to tell the foreground, and sometimes `invert`. */
export function maskOptions(grid, ...names) {
  const bound = fc.oneof(valuesIn(grid), oneOf(0.1, -0.5, 1.5, 1e30));
  const range = fc.tuple(bound, bound).map(([a, b]) => (a <= b ? [a, b] : [b, a]));
  const ways = { threshold: bound, range, sites: range, background: valuesIn(grid) };
  const choices = ["threshold", "range", ...names].map((name) => fc.record({ [name]: ways[name] }));
  return fc
    .tuple(fc.oneof({ arbitrary: fc.constant({}), weight: 3 }, ...choices), oneOf(0, 0, 0, 1))
    .map(([options, invert]) => ({ ...options, ...(invert && { invert: true }) }));
}

export function periodicOptions({ shape }) {
  const flags = fc.tuple(...shape.map(() => fc.boolean()));
  return fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, fc.constant(true), flags);
}

/** `[grid, options]`, where the options join all that `partsOf(grid)` lists. */
export function withOptions(arbitraryGrid, partsOf) {
  return arbitraryGrid.chain((grid) =>
    fc.tuple(...partsOf(grid)).map((parts) => [grid, Object.assign({}, ...parts)]),
  );
}

/** A disc and the spaces around grains, whose balls are so wide that `thickness` searches among them. */
export const WIDE_SHAPES = [
  gridOf([190, 201], (x, y) => Math.hypot(x - 99.3, y - 94.1) < 93),
  { ...gridOf([90, 170], (x, y) => Math.hypot(x - 70.3, 2 * y - 84.1) > 19), spacing: [2, 1] },
  gridOf([33, 35, 37], (x, y, z) => Math.hypot(x - 17.3, y - 18.1, z - 15.6) > 4),
  gridOf([3, 110, 120], (x, y, z) => Math.hypot(x - 57.3, y - 52.1, 6 * z) > 12),
];
