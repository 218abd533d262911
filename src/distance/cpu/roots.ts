// Converts integer squares to distances. The kernels, the shaders and the host all round them in
// the same way.
import type { Triple } from "../../core/grid.js";
import { highestSquare, type Metric } from "../../core/metric.js";

/** Lengths within this factor of 1 have squares that are ordinary float32 numbers. */
const FLOAT32_LENGTHS = 1e18;

export function needsFloat64Roots(metric: Metric, size: Triple): boolean {
  return (
    Math.max(Math.sqrt(highestSquare(metric, size)), metric.unit, 1 / metric.unit) > FLOAT32_LENGTHS
  );
}

/** `size` is that of the whole grid. */
export function writeRoots(
  squares: ArrayLike<number>,
  metric: Metric,
  size: Triple,
  distances: Float32Array,
): void {
  const round = needsFloat64Roots(metric, size) ? Number : Math.fround;
  const unit = round(metric.unit);
  for (let at = 0; at < squares.length; at++)
    distances[at] = round(Math.sqrt(round(squares[at]))) * unit;
}
