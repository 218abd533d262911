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

/** Li's iteration on the values themselves. */
function li(values, isInteger) {
  const meanOf = (list) => list.reduce((sum, value) => sum + value, 0) / list.length;
  const distinct = [...new Set(values)].sort((a, b) => a - b);
  const shifted = values.map((value) => value - distinct[0]);
  const gaps = distinct.slice(1).map((value, at) => value - distinct[at]);
  const tolerance = isInteger ? 0.5 : Math.min(...gaps) / 2;
  let [last, next] = [-Infinity, meanOf(shifted)];
  while (Math.abs(next - last) > tolerance) {
    last = next;
    const low = meanOf(shifted.filter((value) => value <= last));
    const high = meanOf(shifted.filter((value) => value > last));
    if (low > 0) next = (low - high) / (Math.log(low) - Math.log(high));
  }
  return next + distinct[0];
}

/** For integers of a small range: tries every value of the longer tail. */
function triangle(values) {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const counts = Array(max - min + 1).fill(0);
  for (const value of values) counts[value - min]++;
  const peak = counts.indexOf(Math.max(...counts));
  const isRight = peak < max - min - peak;
  const tail = isRight ? counts.slice(peak + 1).reverse() : counts.slice(0, peak);
  const depths = tail.map((count, x) => counts[peak] * x - tail.length * count);
  const deepest = depths.indexOf(Math.max(...depths));
  return isRight ? max - deepest : min + deepest;
}

export function findThreshold(grid, { method = "otsu" }) {
  if (method === "otsu") return otsu(grid);
  const values = valuesOf(grid).map(Number).filter(Number.isFinite);
  const isInteger = !grid.data[Symbol.toStringTag].startsWith("Float");
  return method === "li" ? li(values, isInteger) : triangle(values);
}

/** How far each pixel is above its threshold; NaN where it is not finite. */
export function heightsAboveMeans(grid, options) {
  const means = smooth(grid, options);
  return valuesOf(grid).map(
    (value, at) => Math.fround(Number(value)) - means[at] - (options.offset ?? 0),
  );
}

export function localThreshold(grid, options) {
  return Uint8Array.from(heightsAboveMeans(grid, options), (height) => height > 0);
}

export function median(grid, { radius, periodic }) {
  const { shape, spacing, data } = grid;
  const values = valuesOf(grid);
  const windows = shape.reduce(
    (before, _, axis) => {
      const reach = Math.floor(radius / (spacing?.[axis] ?? 1) + 1e-9);
      return alongAxis(shape, axis, periodic, before, reach, (window) => window.flat());
    },
    values.map((value) => (Number.isNaN(value) ? [] : [value])),
  );
  return arrayLike(
    data,
    windows.map((window, at) =>
      Number.isNaN(values[at]) ? NaN : arrayLike(data, window).sort()[window.length >> 1],
    ),
  );
}
