// Smoothing and the grey opening, from their definitions.
import { arrayLike, positionOf, valuesOf } from "./cells.js";

/** For each cell, the cells of its line along an axis at the given offsets. Edges reflect or wrap. */
function alongAxis(shape, axis, periodic, values, reach, combine) {
  const wraps = periodic?.[axis] ?? periodic;
  const length = shape[axis];
  const stride = shape.slice(axis + 1).reduce((cells, side) => cells * side, 1);
  return values.map((_, cell) => {
    const at = positionOf(shape, cell)[axis];
    return combine(
      Array.from({ length: 2 * reach + 1 }, (_, tap) => {
        const turn = (((at + tap - reach) % (2 * length)) + 2 * length) % (2 * length);
        return values[
          cell + ((wraps ? turn % length : Math.min(turn, 2 * length - 1 - turn)) - at) * stride
        ];
      }),
    );
  });
}

export function smooth(grid, { sigma, periodic }) {
  const { shape, spacing } = grid;
  const blur = (start) =>
    shape.reduce((values, _, axis) => {
      const cells = (sigma[axis] ?? sigma) / (spacing?.[axis] ?? 1);
      const reach = Math.floor(4 * cells + 0.5);
      const weightAt = (tap) =>
        tap === reach ? 1 : Math.exp(-((tap - reach) ** 2) / (2 * cells ** 2));
      const weigh = (window) => window.reduce((sum, value, tap) => sum + value * weightAt(tap), 0);
      return alongAxis(shape, axis, periodic, values, reach, weigh);
    }, start);
  const values = valuesOf(grid).map((value) => Math.fround(Number(value)));
  const sums = blur(values.map((value) => (Number.isFinite(value) ? value : 0)));
  const weights = blur(values.map((value) => Number(Number.isFinite(value))));
  return values.map((value, cell) => (Number.isFinite(value) ? sums[cell] / weights[cell] : value));
}

/** For each cell, the largest finite magnitude among the cells that `smooth` reads for it. */
export function largestInWindows(grid, { sigma, periodic }) {
  const magnitudes = valuesOf(grid).map((value) => Math.abs(Math.fround(Number(value))));
  return grid.shape.reduce(
    (values, _, axis) => {
      const reach = Math.floor((4 * (sigma[axis] ?? sigma)) / (grid.spacing?.[axis] ?? 1) + 0.5);
      return alongAxis(grid.shape, axis, periodic, values, reach, (window) => Math.max(...window));
    },
    magnitudes.map((magnitude) => (magnitude < Infinity ? magnitude : 0)),
  );
}

export function subtractBackground(grid, { radius, light, periodic }) {
  const { shape, spacing, data } = grid;
  const values = valuesOf(grid);
  const filter = (start, takesLeast) => {
    const pick = (best, value) =>
      Number.isNaN(best) || (takesLeast ? value < best : value > best) ? value : best;
    const filtered = shape.reduce((before, length, axis) => {
      const reach = Math.min(Math.floor(radius / (spacing?.[axis] ?? 1) + 1e-9), length);
      return alongAxis(shape, axis, periodic, before, reach, (window) => window.reduce(pick));
    }, start);
    return filtered.map((value, cell) => (Number.isNaN(values[cell]) ? NaN : value));
  };
  const background = filter(filter(values, !light), light);
  const apart = values.map((value, cell) => {
    if (value == background[cell]) return typeof value === "bigint" ? 0n : 0;
    return light ? background[cell] - value : value - background[cell];
  });
  return arrayLike(
    { [Symbol.toStringTag]: data[Symbol.toStringTag].replace("Int", "Uint") },
    apart,
  );
}

/** For integers of a small range: tries every cut, in float64. */
export function otsu(grid) {
  const values = valuesOf(grid);
  const meanOf = (list) => list.reduce((sum, value) => sum + value, 0) / list.length;
  const cuts = [...new Set(values)].sort((a, b) => a - b).slice(0, -1);
  const variances = cuts.map((cut) => {
    const [low, high] = [
      values.filter((value) => value <= cut),
      values.filter((value) => value > cut),
    ];
    return low.length * high.length * (meanOf(low) - meanOf(high)) ** 2;
  });
  return cuts[variances.indexOf(Math.max(...variances))];
}
