// The labelling calls by flood fill.
import {
  arrayLike,
  classesOf,
  elementOf,
  isForeground,
  keepsValues,
  periodicAxes,
  positionOf,
  valuesOf,
} from "./cells.js";
import { shapesOf } from "./shapes.js";

const REACH = { 4: 1, 8: 2, 6: 1, 18: 2, 26: 3 };

export function neighborSteps(axes, connectivity) {
  return Array.from({ length: 3 ** axes }, (_, code) =>
    positionOf(Array(axes).fill(3), code).map((digit) => digit - 1),
  ).filter((step) => step.filter(Boolean).length <= (REACH[connectivity] ?? axes));
}

/** Each component as a list of cells, in order of first cell. */
export function componentsOf(grid, options) {
  const { shape } = grid;
  const classes = classesOf(grid, options);
  const periodic = periodicAxes(shape, options);
  const steps = neighborSteps(shape.length, options.connectivity);
  const neighborOf = (position, step) => {
    let index = 0;
    for (let axis = 0; axis < shape.length; axis++) {
      let at = position[axis] + step[axis];
      if (periodic[axis]) at = (at + shape[axis]) % shape[axis];
      if (at < 0 || at >= shape[axis]) return -1;
      index = index * shape[axis] + at;
    }
    return index;
  };
  const seen = new Uint8Array(classes.length);
  const components = [];
  classes.forEach((kind, first) => {
    if (kind === null || seen[first]) return;
    const cells = [first];
    seen[first] = 1;
    for (const cell of cells) {
      const position = positionOf(shape, cell);
      for (const step of steps) {
        const other = neighborOf(position, step);
        if (other < 0 || seen[other] || classes[other] !== kind) continue;
        seen[other] = 1;
        cells.push(other);
      }
    }
    const { minSize = 0, maxSize = Infinity } = options;
    if (cells.length >= minSize && cells.length <= maxSize) components.push(cells);
  });
  return components;
}

export function label(grid, options = {}) {
  const components = componentsOf(grid, options);
  const data = new Uint32Array(valuesOf(grid).length);
  components.forEach((cells, row) => cells.forEach((cell) => (data[cell] = row + 1)));
  return { data, count: components.length };
}

const sum = (list) => list.reduce((total, item) => total + item, 0);
const least = (list) => list.reduce((a, b) => Math.min(a, b));
const most = (list) => list.reduce((a, b) => Math.max(a, b));

function intensityColumns(groups, intensity) {
  const values = valuesOf(intensity).map(Number);
  const lists = groups.map((cells) =>
    cells.map((cell) => values[cell]).filter((value) => !Number.isNaN(value)),
  );
  return {
    sum: lists.map(sum),
    mean: lists.map((list) => sum(list) / list.length),
    min: lists.map((list) => (list.length ? least(list) : NaN)),
    max: lists.map((list) => (list.length ? most(list) : NaN)),
    deviation: lists.map((list) => {
      const mean = sum(list) / list.length;
      return Math.sqrt(sum(list.map((value) => (value - mean) ** 2)) / list.length);
    }),
    median: lists.map((list) => {
      const sorted = Float64Array.from(list).sort();
      const [low, high] = [sorted[(list.length - 1) >> 1], sorted[list.length >> 1]];
      return low === high ? (low ?? NaN) : (low + high) / 2;
    }),
    magnitude: lists.map((list) => sum(list.map(Math.abs))),
  };
}

function tableOf(grid, groups, { intensity, shapes }) {
  const { shape, spacing = [1] } = grid;
  const coordinates = groups.map((cells) =>
    shape.map((_, axis) => cells.map((cell) => positionOf(shape, cell)[axis])),
  );
  const mean = (list) => sum(list) / list.length;
  const covariance = (a, b) => {
    const [meanA, meanB] = [mean(a), mean(b)];
    return mean(a.map((_, cell) => (a[cell] - meanA) * (b[cell] - meanB)));
  };
  return {
    count: groups.length,
    size: groups.map((cells) => cells.length),
    volume: groups.map((cells) => cells.length * spacing.reduce((a, b) => a * b)),
    boxMin: coordinates.flatMap((axes) => axes.map(least)),
    boxMax: coordinates.flatMap((axes) => axes.map(most)),
    centroid: coordinates.flatMap((axes) => axes.map(mean)),
    covariance: coordinates.flatMap((axes) =>
      axes.flatMap((a) => axes.map((b) => covariance(a, b))),
    ),
    intensity: intensity && intensityColumns(groups, intensity),
    shapes: shapes ? shapesOf(grid, groups) : undefined,
  };
}

export function regions(grid, options = {}) {
  const components = componentsOf(grid, options);
  const values = valuesOf(grid);
  const valueOf = ([first]) => (keepsValues(options) ? values[first] : elementOf(grid.data, 1));
  return {
    ...tableOf(grid, components, options),
    label: Uint32Array.from(components, (_, row) => row + 1),
    value: arrayLike(grid.data, components.map(valueOf)),
  };
}

export function measure(grid, options = {}) {
  const groups = new Map();
  valuesOf(grid).forEach((value, cell) => {
    if (!isForeground(value, options)) return;
    if (!groups.has(value)) groups.set(value, []);
    groups.get(value).push(cell);
  });
  const ids = arrayLike(grid.data, groups.keys()).sort();
  const cells = Array.from(ids, (id) => groups.get(id));
  return { ...tableOf(grid, cells, options), label: ids, value: ids };
}

function touchesBorder({ shape }, cells, options) {
  const periodic = periodicAxes(shape, options);
  const isAtEdge = (at, axis) => !periodic[axis] && (at === 0 || at === shape[axis] - 1);
  return cells.some((cell) => positionOf(shape, cell).some(isAtEdge));
}

/** The face-connected pieces of background that are closed, each with the foreground pixels around it. */
export function holesOf(grid, options) {
  const { shape } = grid;
  const isSolid = valuesOf(grid).map((value) => isForeground(value, options));
  const wraps = periodicAxes(shape, options);
  const faces = neighborSteps(shape.length, 2 * shape.length);
  const indexOf = (position) =>
    position.reduce(
      (index, at, axis) => index * shape[axis] + (((at % shape[axis]) + shape[axis]) % shape[axis]),
      0,
    );
  // Positions are not wrapped, so a path around an axis reaches a pixel at a second position.
  const reachedAt = new Map();
  return isSolid.flatMap((solid, first) => {
    if (solid || reachedAt.has(first)) return [];
    const [cells, rim] = [[first], []];
    let isOpen = false;
    reachedAt.set(first, positionOf(shape, first));
    for (const cell of cells) {
      for (const step of faces) {
        const to = reachedAt.get(cell).map((at, axis) => at + step[axis]);
        const other = indexOf(to);
        if (to.some((at, axis) => !wraps[axis] && (at < 0 || at >= shape[axis]))) isOpen = true;
        else if (isSolid[other]) rim.push(other);
        else if (reachedAt.has(other)) isOpen ||= String(reachedAt.get(other)) !== String(to);
        else {
          reachedAt.set(other, to);
          cells.push(other);
        }
      }
    }
    return isOpen ? [] : [{ cells, rim }];
  });
}

export function fillHoles(grid, options = {}) {
  const data = Uint8Array.from(valuesOf(grid), (value) => +isForeground(value, options));
  for (const { cells } of holesOf(grid, options)) cells.forEach((cell) => (data[cell] = 1));
  return data;
}

function without(grid, components, options) {
  const data = arrayLike(grid.data, valuesOf(grid));
  const blank = elementOf(data, keepsValues(options) ? (options.background ?? 0) : 0);
  for (const cell of components.flat()) data[cell] = blank;
  return data;
}

export function clearBorder(grid, options = {}) {
  const touching = componentsOf(grid, options).filter((cells) =>
    touchesBorder(grid, cells, options),
  );
  return without(grid, touching, options);
}

export function keepLargest(grid, options = {}) {
  const bySize = componentsOf(grid, options).sort((a, b) => b.length - a.length);
  const values = valuesOf(grid);
  const isRival = ([own], [other]) => !options.perLabel || values[own] === values[other];
  const rankOf = (cells) => bySize.filter((other) => isRival(cells, other)).indexOf(cells);
  return without(
    grid,
    bySize.filter((cells) => rankOf(cells) >= (options.count ?? 1)),
    options,
  );
}

export function removeSmall(grid, { minSize, ...options }) {
  return without(
    grid,
    componentsOf(grid, options).filter(({ length }) => length < minSize),
    options,
  );
}
