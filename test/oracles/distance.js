// The distance calls, by comparing each cell with every site.
import { arrayLike, cellCount, classesOf, periodicAxes, positionOf, valuesOf } from "./cells.js";

/** The squared distance between two positions, in the spacing's unit. */
export function squaredMetric(grid, options) {
  const { shape } = grid;
  const spacing = options.spacing ?? grid.spacing ?? shape.map(() => 1);
  const periodic = periodicAxes(shape, options);
  return (a, b) => {
    let squared = 0;
    for (let axis = 0; axis < shape.length; axis++) {
      const apart = Math.abs(a[axis] - b[axis]);
      const cells = periodic[axis] ? Math.min(apart, shape[axis] - apart) : apart;
      squared += (cells * spacing[axis]) ** 2;
    }
    return squared;
  };
}

/** The lowest x, then y, then z. */
function comesFirst(a, b) {
  const axis = a.findLastIndex((at, axis) => at !== b[axis]);
  return a[axis] < b[axis];
}

/** A function from a cell to its nearest site and the squared distance to it. */
export function siteFinder(grid, options = {}) {
  const { shape } = grid;
  const classes = classesOf(grid, options);
  const squaredBetween = squaredMetric(grid, options);
  const periodic = periodicAxes(shape, options);
  const candidates = [];
  classes.forEach((kind, index) => {
    if (kind !== null && !options.multiLabel) return;
    candidates.push({ index, kind, position: positionOf(shape, index) });
  });
  return (cell) => {
    if (classes[cell] === null) return { squared: 0, nearest: cell };
    const position = positionOf(shape, cell);
    let best;
    let squared = Infinity;
    for (const site of candidates) {
      if (site.kind === classes[cell]) continue;
      const next = squaredBetween(position, site.position);
      if (next < squared || (next === squared && comesFirst(site.position, best.position))) {
        [best, squared] = [site, next];
      }
    }
    shape.forEach((size, axis) => {
      if (!options.border || periodic[axis]) return;
      for (const outside of [-1, size]) {
        squared = Math.min(squared, squaredBetween(position, position.with(axis, outside)));
      }
    });
    return { squared, nearest: best?.index ?? -1 };
  };
}

function sitesOf(grid, options) {
  const find = siteFinder(grid, options);
  return Array.from({ length: cellCount(grid.shape) }, (_, cell) => find(cell));
}

export function distanceTransform(grid, options = {}) {
  return sitesOf(grid, options).map(({ squared }) => Math.sqrt(squared));
}

export function squaredDistanceTransform(grid, options = {}) {
  return Uint32Array.from(sitesOf(grid, options), ({ squared }) => Math.min(squared, 0xffffffff));
}

export function voronoi(grid, options = {}) {
  const sites = sitesOf(grid, options);
  return {
    nearest: Int32Array.from(sites, ({ nearest }) => nearest),
    distance: sites.map(({ squared }) => Math.sqrt(squared)),
  };
}

export function signedDistance(grid, options = {}) {
  const inside = distanceTransform(grid, options);
  const outside = distanceTransform(grid, { ...options, complement: true, border: false });
  return outside.map((distance, cell) => distance - inside[cell]);
}

const isNear = ({ squared, nearest }, radius) => nearest >= 0 && squared <= radius * radius;

export function expandLabels(grid, options) {
  const values = valuesOf(grid);
  const grown = sitesOf(grid, { ...options, invert: true }).map(
    (site, cell) => values[isNear(site, options.distance) ? site.nearest : cell],
  );
  return arrayLike(grid.data, grown);
}

export function dilate(grid, options) {
  const sites = sitesOf(grid, { ...options, complement: true });
  return Uint8Array.from(sites, (site) => +isNear(site, options.radius));
}

export function erode(grid, options) {
  return Uint8Array.from(sitesOf(grid, options), (site) => +!isNear(site, options.radius));
}

function inTurn(first, second) {
  return (grid, options) => {
    const { radius, periodic, spacing = grid.spacing } = options;
    return second({ data: first(grid, options), shape: grid.shape }, { radius, periodic, spacing });
  };
}

export const opening = inTurn(erode, dilate);
export const closing = inTurn(dilate, erode);
