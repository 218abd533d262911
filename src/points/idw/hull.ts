// The convex hull of points seen from above, and the pixels whose centres lie in it. The tests are
// exact, so the hull of some tiles' hulls is that of all their points.
import { orient2d } from "robust-predicates";
import type { Coordinates, HostCloud } from "../../core/cloud.js";
import { allocateShared } from "../../core/shared.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import { rowsSetIn } from "../../cpu/rows.js";
import { centreOf, type MapAxis } from "../lattice.js";
import { sampleOf } from "../sample.js";

/** The x and y of each corner, anticlockwise. */
export type Hull = readonly (readonly number[])[];

/** Positive if the point lies left of the line from `a` to `b`, and 0 if it lies on it. */
function sideOf(a: readonly number[], b: readonly number[], x: number, y: number): number {
  return -orient2d(a[0], a[1], b[0], b[1], x, y);
}

const BINS = 1024;

/**
 * Drops most points that are no corners, which is cheaper than sorting them. It bins them along an
 * axis: a point is none if the bins on each side of its own reach as low and as high across.
 */
function withoutEnclosed(
  points: ArrayLike<number>,
  starts: Uint32Array,
  axis: number,
): Uint32Array {
  let [least, most] = [Infinity, -Infinity];
  for (let at = 0; at < starts.length; at++) {
    least = Math.min(least, points[starts[at] + axis]);
    most = Math.max(most, points[starts[at] + axis]);
  }
  const scale = (BINS - 1) / (most - least);
  const binOf = (start: number): number => 1 + (((points[start + axis] - least) * scale) | 0);
  const [lows, highs] = [Infinity, -Infinity].map((far) => new Float64Array(BINS + 2).fill(far));
  for (let at = 0; at < starts.length; at++) {
    const bin = binOf(starts[at]);
    lows[bin] = Math.min(lows[bin], points[starts[at] + 1 - axis]);
    highs[bin] = Math.max(highs[bin], points[starts[at] + 1 - axis]);
  }
  const [lowsAfter, highsAfter] = [lows.slice(), highs.slice()];
  for (let bin = 1, back = BINS; bin <= BINS; bin++, back--) {
    lows[bin] = Math.min(lows[bin], lows[bin - 1]);
    highs[bin] = Math.max(highs[bin], highs[bin - 1]);
    lowsAfter[back] = Math.min(lowsAfter[back], lowsAfter[back + 1]);
    highsAfter[back] = Math.max(highsAfter[back], highsAfter[back + 1]);
  }
  return starts.filter((start) => {
    const [bin, across] = [binOf(start), points[start + 1 - axis]];
    return (
      across < Math.max(lows[bin - 1], lowsAfter[bin + 1]) ||
      across > Math.min(highs[bin - 1], highsAfter[bin + 1])
    );
  });
}

/** Andrew's monotone chain, on finite points. */
export function hullOf(points: ArrayLike<number>, stride: number): Hull {
  const all = new Uint32Array(points.length / stride).map((_, point) => stride * point);
  const order = [...withoutEnclosed(points, withoutEnclosed(points, all, 0), 1)];
  order.sort((a, b) => points[a] - points[b] || points[a + 1] - points[b + 1]);
  const chainAlong = (starts: number[]): number[][] => {
    const chain: number[][] = [];
    for (const at of starts) {
      const [x, y] = [points[at], points[at + 1]];
      let end = chain.length;
      while (end > 1 && sideOf(chain[end - 2], chain[end - 1], x, y) <= 0) end--;
      chain.length = end;
      chain.push([x, y]);
    }
    return chain;
  };
  if (order.length < 2) return chainAlong(order);
  return [...chainAlong(order).slice(0, -1), ...chainAlong(order.reverse()).slice(0, -1)];
}

/** The first of an axis's pixels that meets a condition, which all later ones meet too. */
function firstWhere({ count }: MapAxis, meets: (pixel: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (meets(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each row, the first column whose centre is in the hull or on its edge, and the end of those. */
export function spansOf(hull: Hull, [columns, rows]: readonly MapAxis[]): Int32Array {
  const spans = new Int32Array(2 * rows.count);
  for (const [at, from] of hull.length > 2 ? hull.entries() : []) {
    const to = hull[(at + 1) % hull.length];
    if (from[1] === to[1]) continue;
    const [isRight, bottom, top] =
      to[1] > from[1] ? [true, from[1], to[1]] : [false, to[1], from[1]];
    const first = firstWhere(rows, (row) => centreOf(rows, row) >= bottom);
    for (let row = first, y; row < rows.count && (y = centreOf(rows, row)) <= top; row++) {
      const height = y;
      spans[2 * row + Number(isRight)] = firstWhere(
        columns,
        (column) => sideOf(from, to, centreOf(columns, column), height) < 0 === isRight,
      );
    }
  }
  return spans;
}

/** The hull of this many points leaves about one in five hundred of the others outside. */
export const HULL_SAMPLE = 8192;
const [STRIPS, STRIP_STEPS] = [2048, 2 ** 16];
/** In steps. It covers the rounding of a point's place to float32. */
const MARGIN = 2;

/** A part of the plane that surely holds no corner of the hull, as strips along x. */
export interface Interior {
  readonly corner: readonly number[];
  /** The steps in a unit of x, and the strips in a unit of y. */
  readonly scales: readonly number[];
  /** The steps between which each strip is interior. */
  readonly limits: Float32Array;
}

/** `sample` has the xyz of some of the points. */
export function interiorOf(sample: Float64Array): Interior {
  const hull = hullOf(sample, 3);
  const limits = allocateShared("float32", 2 * STRIPS);
  if (hull.length < 3) return { corner: [0, 0], scales: [1, 1], limits };
  const axes = [STRIP_STEPS, STRIPS].map((count, axis) => {
    const all = hull.map((corner) => corner[axis]);
    const shift = Math.min(...all);
    return { first: 0, count, shift, side: (Math.max(...all) - shift) / count };
  });
  const spans = spansOf(hull, axes);
  // The centres of the strips below and above enclose a strip, and the hull is convex.
  for (let at = 2; at < 2 * STRIPS - 2; at += 2) {
    limits[at] = Math.max(spans[at - 2], spans[at + 2]) + MARGIN;
    limits[at + 1] = Math.min(spans[at - 1], spans[at + 3]) - MARGIN;
  }
  return {
    corner: axes.map(({ shift }) => shift),
    scales: axes.map(({ side }) => 1 / side),
    limits,
  };
}

function flagOuter(
  first: number,
  end: number,
  positions: Coordinates,
  stride: number,
  limits: Float32Array,
  cornerX: number,
  cornerY: number,
  scaleX: number,
  scaleY: number,
  isOuter: Uint8Array,
): void {
  for (let point = first, at = first * stride; point < end; point++, at += stride) {
    const step = (positions[at] - cornerX) * scaleX;
    const strip = (positions[at + 1] - cornerY) * scaleY;
    const place = strip > 0 && 2 * strip < limits.length ? 2 * (strip | 0) : 0;
    if (step > limits[place] && step < limits[place + 1]) continue;
    isOuter[point] = Number(0 * positions[at] * positions[at + 1] * positions[at + 2] === 0);
  }
}

/** The hull of a cloud's points whose x, y and z are finite. */
export function hullOfCloud(cloud: HostCloud): Hull {
  const { positions, size, stride } = cloud;
  const { points, finite } = sampleOf(cloud, HULL_SAMPLE);
  if (finite <= HULL_SAMPLE) return hullOf(points, 3);
  const { corner, scales, limits } = interiorOf(points);
  const isOuter = allocateForLoop("uint8", size);
  const [[x, y], [scaleX, scaleY]] = [corner, scales];
  forRanges(size, flagOuter, positions, stride, limits, x, y, scaleX, scaleY, isOuter);
  const outer = rowsSetIn(isOuter);
  const xy = new Float64Array(2 * outer.length);
  for (let at = 0; at < xy.length; at++) xy[at] = positions[outer[at >> 1] * stride + (at & 1)];
  return hullOf(xy, 2);
}
