// The ground filter, cell by cell. Places are in 256ths of a cell, and heights in 1024ths.
// A raster is a list of rows, with `null` for a cell that has no height.
import { isFinitePoint } from "./points.js";

const { abs, ceil, floor, max, min } = Math;

const rasterOf = (width, height, valueAt) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => valueAt(x, y)));
const mapped = (raster, valueAt) => raster.map((row, y) => row.map((own, x) => valueAt(own, x, y)));
const held = (values) => values.filter((value) => value !== null && value !== undefined);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function clampedAt(raster, x, y) {
  return raster[min(max(y, 0), raster.length - 1)][min(max(x, 0), raster[0].length - 1)];
}

/** The heights around a cell, its own included, at the offsets that `takes` accepts. */
function around(raster, x, y, reach, takes = () => true) {
  const found = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++)
      if (takes(dx, dy)) found.push(raster[y + dy]?.[x + dx]);
  }
  return held(found);
}

function interpolated(raster, across, along) {
  const [u, v] = [across / 256 - 0.5, along / 256 - 0.5];
  const mix = (a, b, at) => floor(a + (b - a) * (at - floor(at)));
  const inRow = (y) => mix(clampedAt(raster, floor(u), y), clampedAt(raster, floor(u) + 1, y), u);
  return mix(inRow(floor(v)), inRow(floor(v) + 1), v);
}

function filled(raster) {
  const half = rasterOf(ceil(raster[0].length / 2), ceil(raster.length / 2), (x, y) => {
    const block = around(raster, 2 * x, 2 * y, 1, (dx, dy) => dx >= 0 && dy >= 0);
    return block.length > 0 ? floor(sum(block) / block.length) : null;
  });
  const coarse = half.flat().length === 1 ? half : filled(half);
  const relaxed = (guess) =>
    mapped(raster, (own, x, y) => {
      const sides = [-1, 1].map((by) => clampedAt(guess, x + by, y) + clampedAt(guess, x, y + by));
      return own ?? Math.round(sum(sides) / 4);
    });
  const spread = (own, x, y) => own ?? interpolated(coarse, 128 * x + 64, 128 * y + 64);
  return relaxed(relaxed(mapped(raster, spread)));
}

/** `columns` has the heights of each cell's points. */
function withoutLowNoise(columns) {
  const cells = columns.flat().filter((column) => column.length > 0).length;
  for (let round = 0; ; round++) {
    const lowest = mapped(columns, (column) => (column.length > 0 ? min(...column) : null));
    const isSunken = (own, x, y, mostLevel) => {
      const rises = around(lowest, x, y, 3, (dx, dy) => dx || dy).map((other) => other - own);
      const count = (takes) => rises.filter(takes).length;
      const isDeep =
        count((rise) => rise <= 256) < rises.length / 4 &&
        count((rise) => rise > 1024) >= rises.length / 2;
      return (
        own !== null &&
        rises.length >= 10 &&
        isDeep &&
        count((rise) => abs(rise) <= 256) < mostLevel
      );
    };
    const alone = sum(mapped(lowest, (own, x, y) => Number(isSunken(own, x, y, 2))).flat());
    if (round === 32 || alone < (round ? 0.003 * cells : max(8, 0.03 * cells)))
      return { lowest, cells };
    columns = mapped(lowest, (own, x, y) =>
      columns[y][x].filter((z) => !isSunken(own, x, y, 6) || z > own + 512),
    );
  }
}

function withoutPits({ lowest, cells }, points) {
  const needed = min(floor(points / cells), 8);
  const kept = mapped(lowest, (own, x, y) => {
    const near = around(lowest, x, y, 3);
    const level = near.filter((other) => abs(other - own) <= 1024).length - 1;
    return level < needed && (needed > 1 || near.length > 4) ? null : own;
  });
  return held(kept.flat()).length < cells / 10 ? lowest : kept;
}

function opened(raster, radius) {
  const inOctagon = (dx, dy) => abs(dx) + abs(dy) <= radius + floor(radius / 2);
  const by = (extreme, from) =>
    mapped(from, (_, x, y) => extreme(...around(from, x, y, radius, inOctagon)));
  return by(max, by(min, raster));
}

function surfaceOf(columns, points, { cellSize, window, slope }, threshold) {
  let cells = withoutPits(withoutLowNoise(columns), points);
  const start = filled(cells);
  const largest = min(ceil(window / cellSize), cells.length + cells[0].length);
  for (let radius = 0, last = start; radius < largest;) {
    radius = min(radius + ceil(largest / 24), largest);
    const next = opened(start, radius);
    const allowed = floor(slope * radius * 1024) + floor(threshold / 4);
    cells = mapped(cells, (own, x, y) => (last[y][x] - next[y][x] > allowed ? null : own));
    last = next;
  }
  return filled(cells);
}

function groundOfPart(points, { cellSize, window, slope, threshold }) {
  const isGround = new Uint8Array(points.length);
  const height = new Float32Array(points.length).fill(NaN);
  const finite = points.filter(isFinitePoint);
  if (finite.length === 0) return { isGround, height };
  const corner = [0, 1, 2].map((axis) => {
    const least = min(...finite.map((point) => point[axis]));
    return min(floor(least / cellSize) * cellSize, least);
  });
  const stepsOf = (point) =>
    point.map((at, axis) => floor((at - corner[axis]) * ((axis < 2 ? 256 : 1024) / cellSize)));
  const steps = finite.map(stepsOf);
  const sides = [0, 1].map((axis) => (max(...steps.map((place) => place[axis])) >> 8) + 1);
  const columns = rasterOf(...sides, () => []);
  for (const [x, y, z] of steps) columns[y >> 8][x >> 8].push(z);
  const level = floor(threshold * (1024 / cellSize));
  const surface = surfaceOf(columns, finite.length, { cellSize, window, slope }, level);
  points.forEach((point, index) => {
    if (!isFinitePoint(point)) return;
    const [x, y, z] = stepsOf(point);
    const at = (dx, dy) => clampedAt(surface, (x >> 8) + dx, (y >> 8) + dy);
    const rises = [abs(at(1, 0) - at(-1, 0)), abs(at(0, 1) - at(0, -1))];
    const limit = level + floor(0.75 * (max(...rises) + floor(0.375 * min(...rises))));
    const above = z - interpolated(surface, x, y);
    isGround[index] = above <= limit && above >= -2 * limit;
    height[index] = above * Math.fround(cellSize / 1024);
  });
  return { isGround, height };
}

/** The lists of points that chains of touching blocks join, without those that are too short. */
function partsOf(points, { cellSize, window }) {
  const side = max(128 * cellSize, 2 * window);
  const touch = (a, b) =>
    [0, 1].every((axis) => abs(floor(a[axis] / side) - floor(b[axis] / side)) <= 1);
  const finite = points.filter(isFinitePoint);
  let parts = [];
  for (const point of finite) {
    const near = parts.filter((part) => part.some((other) => touch(point, other)));
    parts = [...parts.filter((part) => !near.includes(part)), [...near.flat(), point]];
  }
  const largest = max(...parts.map(({ length }) => length));
  const kept = parts.filter(({ length }) => length >= min(10, largest));
  return largest >= 3 && kept.flat().length > finite.length / 2 ? kept : [finite];
}

export function ground(points, { cellSize = 1, window = 20, slope = 0.15, threshold = 0.4 }) {
  const isGround = new Uint8Array(points.length);
  const height = new Float32Array(points.length).fill(NaN);
  for (const part of partsOf(points, { cellSize, window })) {
    const found = groundOfPart(part, { cellSize, window, slope, threshold });
    part.forEach((point, at) => {
      isGround[points.indexOf(point)] = found.isGround[at];
      height[points.indexOf(point)] = found.height[at];
    });
  }
  return { isGround, height };
}
