// Grids as plain lists of cells, and the meaning of the mask options.

export function cellCount(shape) {
  return shape.reduce((cells, size) => cells * size);
}

export function positionOf(shape, index) {
  const position = [];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    position[axis] = index % shape[axis];
    index = Math.floor(index / shape[axis]);
  }
  return position;
}

/** The values in C order. */
export function valuesOf({ data, shape, stride, offset = 0 }) {
  return Array.from({ length: cellCount(shape) }, (_, index) => {
    if (!stride) return data[offset + index];
    return data[positionOf(shape, index).reduce((at, n, axis) => at + n * stride[axis], offset)];
  });
}

/** `complement` swaps the answer for every value, whereas `invert` leaves NaN out of a threshold. */
export function isForeground(value, options) {
  return isSelected(value, options) !== Boolean(options.complement);
}

function isSelected(value, { threshold, range, sites, background = 0, invert = false }) {
  const isIn = ([min, max]) => min <= value && value <= max;
  if (Number.isNaN(value) && (threshold !== undefined || range)) return false;
  if (threshold !== undefined) return value > threshold !== invert;
  if (range) return isIn(range) !== invert;
  if (sites) return !isIn(sites) !== invert;
  return (value != background && !Number.isNaN(value)) !== invert;
}

export function keepsValues({ threshold, range, invert }) {
  return threshold === undefined && !range && !invert;
}

/** For each cell: `null` for background, else something that is equal for cells of one value. */
export function classesOf(grid, options) {
  return valuesOf(grid).map((value) => {
    if (!isForeground(value, options)) return null;
    if (!keepsValues(options)) return 1;
    return Number.isNaN(value) ? "NaN" : value;
  });
}

export function periodicAxes(shape, { periodic = false }) {
  return Array.isArray(periodic) ? periodic : shape.map(() => periodic);
}

/** A number as an element of this array. */
export function elementOf(data, value) {
  return data[Symbol.toStringTag].startsWith("Big") ? BigInt(value) : Number(value);
}

/** An array of the same element type. */
export function arrayLike(data, values) {
  return globalThis[data[Symbol.toStringTag].replace("Clamped", "")].from(values);
}
