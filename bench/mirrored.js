// Real files from the folder `jobs` beside VICINAL_CORPUS, mirrored up to the size of a benchmark.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readCloud, readGrid } from "vicinal/node";

export const jobFile = (name) => join(process.env.VICINAL_CORPUS ?? "", "../jobs", name);
export const hasJobFile = (name) => existsSync(jobFile(name));

/** Tiles a grid with mirrored copies, from the position `shifts` on. */
export function mirror({ data, shape: tile }, shape, shifts = []) {
  const [slices, rows, columns] = [
    [0],
    ...shape.map((length, axis) =>
      Int32Array.from({ length }, (_, at) => {
        const place = (at + (shifts[axis] ?? 0)) % (2 * tile[axis]);
        return Math.min(place, 2 * tile[axis] - 1 - place);
      }),
    ),
  ].slice(-3);
  const result = new data.constructor(slices.length * rows.length * columns.length);
  let pixel = 0;
  for (const z of slices) {
    for (const y of rows) {
      const row = (z * tile.at(-2) + y) * tile.at(-1);
      for (let x = 0; x < columns.length; x++) result[pixel++] = data[row + columns[x]];
    }
  }
  return { data: result, shape };
}

export async function mirroredGrid(shape, name) {
  return mirror(await readGrid(jobFile(name)), shape);
}

/** The pixels above a threshold are 1, or with `invert` the others. */
export async function mirroredMask(shape, name, threshold, invert = false) {
  const grid = await readGrid(jobFile(name));
  const data = Uint8Array.from(grid.data, (value) => value > threshold !== invert);
  return mirror({ data, shape: grid.shape }, shape);
}

/** The file's points `side` × `side` times, each copy the mirror image of the one beside it. */
export async function mirroredSurvey(name, side) {
  const file = await readCloud(jobFile(name));
  const { length } = file.positions;
  const bounds = [0, 1].map((axis) => {
    const values = file.positions.filter((_, at) => at % 3 === axis).sort();
    return [values[0], values.at(-1) - values[0]];
  });
  const positions = new Float64Array(side * side * length);
  for (let copy = 0; copy < side * side; copy++) {
    const own = positions.subarray(copy * length, (copy + 1) * length);
    own.set(file.positions);
    for (const [axis, place] of [copy % side, Math.floor(copy / side)].entries()) {
      const [least, extent] = bounds[axis];
      for (let at = axis; at < length; at += 3)
        own[at] = least + place * extent + (place % 2 ? least + extent - own[at] : own[at] - least);
    }
  }
  const repeated = (values) => {
    const all = new values.constructor(side * side * values.length);
    for (let at = 0; at < all.length; at += values.length) all.set(values, at);
    return all;
  };
  const attributes = Object.entries(file.attributes).map(([key, values]) => [
    key,
    repeated(values),
  ]);
  return { ...file, positions, attributes: Object.fromEntries(attributes) };
}

/** About `size` such points. As float32, they are relative to the first point. */
export async function mirroredCloud(size, name, isFloat64) {
  const count = (await readCloud(jobFile(name))).positions.length / 3;
  const { positions } = await mirroredSurvey(name, Math.round(Math.sqrt(size / count)));
  return isFloat64
    ? positions
    : Float32Array.from(positions, (value, at) => value - positions[at % 3]);
}
