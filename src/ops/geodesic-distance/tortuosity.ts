// The faces of a grid as places where paths start, and how much longer than straight the paths across it are.
import { cellsIn } from "../../core/boxes.js";
import { invalidOption } from "../../core/errors.js";
import { checkGrid, contiguousData, type Grid, showShape } from "../../core/grid.js";

export const FACES = ["x-min", "x-max", "y-min", "y-max", "z-min", "z-max"] as const;

export type Face = (typeof FACES)[number];

function axisOf(face: Face, shape: readonly number[]): number {
  const axis = shape.length - 1 - "xyz".indexOf(face[0]);
  if (axis >= 0) return axis;
  throw invalidOption("face", `${face} does not suit a grid of ${showShape(shape)}: it has no z`);
}

function* pixelsOfFace(shape: readonly number[], axis: number, isLast: boolean): Generator<number> {
  const inner = cellsIn(shape.slice(axis + 1));
  for (
    let first = isLast ? (shape[axis] - 1) * inner : 0;
    first < cellsIn(shape);
    first += shape[axis] * inner
  ) {
    for (let pixel = first; pixel < first + inner; pixel++) yield pixel;
  }
}

/** A mask of one face of a grid, as `geodesicDistance` takes it for `from`. */
export function faceMask({ shape }: Pick<Grid, "shape">, face: Face): Grid<Uint8Array> {
  const data = new Uint8Array(cellsIn(shape));
  for (const pixel of pixelsOfFace(shape, axisOf(face, shape), face.endsWith("max")))
    data[pixel] = 1;
  return { data, shape };
}

/** The mean length of the shortest paths from a face to the opposite one, divided by the straight distance. */
export function tortuosity(distances: Grid, face: Face): { reached: number; tortuosity?: number } {
  const grid = checkGrid(distances);
  const [{ shape, spacing }, data] = [grid, contiguousData(grid) as Float32Array];
  const axis = axisOf(face, shape);
  let [reached, sum] = [0, 0];
  for (const pixel of pixelsOfFace(shape, axis, face.endsWith("min"))) {
    if (data[pixel] < Infinity) [reached, sum] = [reached + 1, sum + data[pixel]];
  }
  const straight = (shape[axis] - 1) * (spacing?.[axis] ?? 1);
  return {
    reached,
    tortuosity: reached > 0 && straight > 0 ? sum / reached / straight : undefined,
  };
}
