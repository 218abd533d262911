// The operations that take one pixel at a time, from their definitions.
import { arrayLike, elementOf, isForeground, keepsValues, positionOf, valuesOf } from "./cells.js";

export function extremes(grid, options) {
  const coversAll = keepsValues(options) && options.background === undefined;
  const values = valuesOf(grid).filter(
    (value) => !Number.isNaN(value) && (coversAll || isForeground(value, options)),
  );
  if (values.length === 0) return { min: Infinity, max: -Infinity };
  values.sort((a, b) => Number(a > b) - Number(a < b));
  const [min, max] = [values[0], values.at(-1)].map((value) => (value === 0 ? 0 : value));
  return { min, max };
}

export function relabel(grid, { keep, map = [], binary, ...options }) {
  const isMask = binary || !keepsValues(options);
  const results = valuesOf(grid).map((value) => {
    if (keep && !keep.some((kept) => kept == value)) return options.invert ? 1 : 0;
    const mapped = map.find(([from]) => from == value)?.[1] ?? value;
    if (isMask) return Number(isForeground(mapped, options));
    return mapped == options.background ? 0 : mapped;
  });
  const like = isMask ? new Uint8Array() : grid.data;
  return arrayLike(
    like,
    results.map((value) => elementOf(like, value)),
  );
}

export function combine(grid, mask, { keep = "inside" }) {
  const stays = valuesOf(mask).map((value) => isForeground(value, {}) === (keep === "inside"));
  return arrayLike(
    grid.data,
    valuesOf(grid).map((value, at) => (stays[at] ? value : elementOf(grid.data, 0))),
  );
}

export function crop(grid, { box }) {
  const isInside = (at, axis) => box[axis][0] <= at && at < box[axis][1];
  const values = valuesOf(grid).filter((_, at) => positionOf(grid.shape, at).every(isInside));
  return {
    data: arrayLike(grid.data, values),
    shape: grid.shape.map(
      (length, axis) => [...Array(length).keys()].filter((at) => isInside(at, axis)).length,
    ),
    ...(grid.spacing && { spacing: grid.spacing }),
  };
}
