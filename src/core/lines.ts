/** Paths through a grid, such as the branches of a skeleton. */
export interface Lines {
  /** The points, in pixels, with one number for each axis of the grid, slowest first. */
  positions: Float64Array;
  /** Path `i` has the points from `offsets[i]` up to `offsets[i + 1]`. Without them there is one path. */
  offsets?: Uint32Array;
  /** The radius at each point, in the unit of the spacing. */
  radii?: Float32Array;
}

export function offsetsOf({ positions, offsets }: Lines, axes: number): Uint32Array {
  return offsets ?? Uint32Array.from(positions.length > 0 ? [0, positions.length / axes] : [0]);
}

/** The straight distance between two of the points, in the unit of `steps`, which has one for each axis. */
export function distanceBetween(
  positions: ArrayLike<number>,
  steps: readonly number[],
  a: number,
  b: number,
): number {
  const axes = steps.length;
  let sum = 0;
  for (let axis = 0; axis < axes; axis++)
    sum += (steps[axis] * (positions[axes * a + axis] - positions[axes * b + axis])) ** 2;
  return Math.sqrt(sum);
}

/** The positions of pixels that are given by their indices in C order. */
export function positionsOf(pixels: Uint32Array, shape: readonly number[]): Float64Array {
  const axes = shape.length;
  const [height, width] = shape.slice(-2);
  const positions = new Float64Array(axes * pixels.length);
  for (let point = 0, at = 0; point < pixels.length; point++) {
    const row = (pixels[point] / width) | 0;
    const z = (row / height) | 0;
    if (axes === 3) positions[at++] = z;
    positions[at++] = row - z * height;
    positions[at++] = pixels[point] - row * width;
  }
  return positions;
}

/** The spacing, or 1 for each axis. */
export function stepsIn(grid: {
  shape: readonly number[];
  spacing?: readonly number[];
}): readonly number[] {
  return grid.spacing ?? grid.shape.map(() => 1);
}
