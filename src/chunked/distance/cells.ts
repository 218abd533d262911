// The steps on the host that only some options need: changes of value, the border, signs and
// integer squares.
import { type Box, cellsIn, indexIn, type View } from "../../core/boxes.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import type { Metric } from "../../core/metric.js";
import { joinRanges, rangeOf, type ValueRange } from "../../core/value-range.js";
import type { Squares } from "../../distance/cpu/pencil.js";
import { writeRoots } from "../../distance/cpu/roots.js";
import { NO_SQUARED_DISTANCE, squaredDistanceOverflow } from "../../distance/plan.js";
import type { PencilPlan } from "./plan.js";

export function foregroundOf(values: TypedArray, { low, high, inside, nan }: MaskRule): Uint8Array {
  const mask = new Uint8Array(values.length);
  const [flip, forNan] = [+!inside, +nan];
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    mask[cell] = value !== value ? forNan : (+(value >= low) & +(value <= high)) ^ flip;
  }
  return mask;
}

/**
 * Returns a bit for each cell of `padded`, which is set if its value differs from the previous one
 * along the axis, wrapping around.
 */
export function changesAlong(
  values: TypedArray,
  size: Triple,
  padded: Triple,
  axis: number,
): Uint8Array {
  const bits = new Uint8Array(Math.ceil(cellsIn(padded) / 8) + 8);
  const step = cellsIn(size.slice(axis + 1));
  for (let z = 0, cell = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0, bit = indexIn(padded, [z, y, 0]); x < size[2]; x++, cell++, bit++) {
        const along = axis === 2 ? x : axis === 1 ? y : z;
        const value = values[cell];
        const before = values[along > 0 ? cell - step : cell + (size[axis] - 1) * step];
        if (value !== before && (value === value || before === before))
          bits[bit >> 3] |= 1 << (bit & 7);
      }
    }
  }
  return bits;
}

/**
 * Limits a block's squared distances to those from the grid's border. With a mask, only the
 * foreground changes.
 */
export function stopAtBorder(
  squares: Squares,
  block: Triple,
  { start, size }: Box,
  whole: Triple,
  { border, metric }: PencilPlan,
  mask?: View,
): void {
  const [zs, ys, xs] = [0, 1, 2].map((axis) =>
    Float64Array.from({ length: size[axis] }, (_, at) => {
      const apart = Math.min(start[axis] + at + 1, whole[axis] - start[axis] - at);
      return border[axis] ? metric.weights[axis] * apart ** 2 : Infinity;
    }),
  );
  for (let z = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const row = indexIn(block, [z, y, 0]);
      const from = mask ? mask.offset + z * mask.stride[0] + y * mask.stride[1] : 0;
      for (let x = 0; x < size[2]; x++) {
        if (!mask || mask.data[from + x])
          squares[row + x] = Math.min(squares[row + x], zs[z], ys[y], xs[x]);
      }
    }
  }
}

/**
 * Converts float64 squares to distances, rounded as the kernels round them. For a `Uint32Array`
 * they stay squares.
 */
export function narrow<T extends Float32Array | Uint32Array>(
  squares: Squares,
  metric: Metric,
  whole: Triple,
  result: T,
): T {
  const { unit } = metric;
  if (result instanceof Float32Array) {
    writeRoots(squares, metric, whole, result);
    return result;
  }
  for (let at = 0; at < squares.length; at++) {
    const scaled = squares[at] * unit * unit;
    if (scaled >= NO_SQUARED_DISTANCE && scaled < Infinity) throw squaredDistanceOverflow();
    result[at] = Math.min(scaled, NO_SQUARED_DISTANCE);
  }
  return result;
}

export function negateInside(
  distances: Float32Array,
  block: Triple,
  mask: View,
  size: Triple,
): void {
  for (let z = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const [row, from] = [
        indexIn(block, [z, y, 0]),
        mask.offset + z * mask.stride[0] + y * mask.stride[1],
      ];
      for (let x = 0; x < size[2]; x++) if (mask.data[from + x]) distances[row + x] *= -1;
    }
  }
}

/** Returns the range of a block's cells, leaving out its padding beyond the grid. */
export function extremesOf(
  cells: Float32Array | Uint32Array,
  block: Triple,
  size: Triple,
): ValueRange {
  let range: ValueRange = [Infinity, -Infinity];
  for (let z = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const first = indexIn(block, [z, y, 0]);
      range = joinRanges(range, rangeOf(cells.subarray(first, first + size[2])));
    }
  }
  return range;
}
