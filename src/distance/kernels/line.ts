// One line of a later axis: result[x] is the least of heights[q] + weight · (x - q)² over all q.
//
// Where sites are near, a search outward from 16 cells at once is fastest. Elsewhere it is the
// lower envelope of the parabolas, built only from those low enough to matter. Both are exact, in
// i32 that stops at `CEILING`, or in float64.
import { bitAt } from "../../cpu/kernels/pack";
import { CEILING, LINE_MARGIN } from "./layout";
import { enough } from "./uniforms";

/**
 * The outward search gives up at this distance. It is tried only if the previous line's result was
 * within `NEAR`.
 */
const FURTHEST: i32 = 48;
export const NEAR: f64 = 32;

@unmanaged
export class Line {
  heights: usize;
  result: usize;
  /** One i32 per cell: the q that gave its result, the lowest among equals. Only for float64. */
  winners: usize;
  /** Room for one `Parabola` a cell. */
  stack: usize;
  length: i32;
  wraps: bool;
  weight: f64;
}

@unmanaged
class Parabola {
  height: f64;
  position: i32;
  /** The first x at which it is the lowest. */
  start: i32;
}

// @inline
function parabolaAt(address: usize): Parabola {
  return changetype<Parabola>(address);
}

// @inline
export function valueAt<T>(array: usize, index: i32): T {
  return load<T>(array + index * sizeof<T>());
}

// @inline
export function setValue<T>(array: usize, index: i32, value: T): void {
  store<T>(array + index * sizeof<T>(), value);
}

/** The height of a cell that has no site. */
// @inline
export function unreached<T>(): T {
  return sizeof<T>() == 4 ? <T>CEILING : <T>Infinity;
}

// @inline
export function asHeight<T>(square: f64): T {
  if (sizeof<T>() == 8) return <T>square;
  return <T>(square < f64(CEILING) ? square : f64(CEILING));
}

/** The steps along an axis after which a parabola is at the ceiling. */
// @inline
export function stepsToCeiling(weight: f64): v128 {
  return i32x4.splat(i32(ceil(sqrt(f64(CEILING) / weight))));
}

/** `weight` times the squares of four numbers of steps, which are first cut to `most`. */
// @inline
export function parabolaOver(steps: v128, most: v128, weight: v128): v128 {
  const cut = i32x4.min_u(steps, most);
  return i32x4.mul(i32x4.dot_i16x8_s(cut, cut), weight);
}

// @inline
function lower(a: v128, b: v128): v128 {
  return i32x4.min_u(a, b);
}

// @inline
function higher(a: v128, b: v128): v128 {
  return i32x4.max_s(a, b);
}

// @inline
function highestLane(values: v128): f64 {
  values = higher(values, i32x4.shuffle(values, values, 2, 3, 0, 1));
  const highest = i32x4.extract_lane(higher(values, i32x4.shuffle(values, values, 1, 0, 3, 2)), 0);
  return highest < CEILING ? f64(highest) : Infinity;
}

/** Keeps the first `count` lanes, and clears the others. */
// @inline
function firstLanes(values: v128, count: i32): v128 {
  return v128.and(values, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count)));
}

function fillMargins(line: Line): void {
  const heights = line.heights;
  const length = line.length;
  if (line.wraps) {
    for (let at = 0; at < LINE_MARGIN; at++) {
      setValue<i32>(heights, length + at, valueAt<i32>(heights, at));
      setValue<i32>(heights, -1 - at, valueAt<i32>(heights, length - 1 - at));
    }
    return;
  }
  for (let at = 0; at < LINE_MARGIN; at += 4) {
    v128.store(heights + 4 * (length + at), i32x4.splat(CEILING));
    v128.store(heights - 4 * (at + 4), i32x4.splat(CEILING));
  }
}

// @inline
function tryBothSides(best: v128, left: usize, right: usize, rise: v128): v128 {
  return lower(best, i32x4.add(lower(v128.load(left), v128.load(right)), rise));
}

/** Returns the highest result, or -1 if some cell needs a site beyond `FURTHEST`. */
function searchOutward(line: Line): f64 {
  fillMargins(line);
  const weight = i32x4.splat(i32(line.weight));
  const twice = i32x4.add(weight, weight);
  const needed = i32(min(sqrt(enough / line.weight), f64(FURTHEST + 1)));
  const length = line.length;
  let highest = i32x4.splat(0);
  for (let x = 0; x < length; x += 16) {
    const middle = line.heights + 4 * x;
    let a = v128.load(middle);
    let b = v128.load(middle, 16);
    let c = v128.load(middle, 32);
    let d = v128.load(middle, 48);
    if (x + 16 > length) {
      a = firstLanes(a, length - x);
      b = firstLanes(b, length - x - 4);
      c = firstLanes(c, length - x - 8);
      d = firstLanes(d, length - x - 12);
    }
    let rise = weight;
    let slope = weight;
    let worst = higher(higher(a, b), higher(c, d));
    for (let cells = 1; cells <= needed; cells += 2) {
      if (!v128.any_true(i32x4.gt_s(worst, rise))) break;
      if (cells > FURTHEST) return -1;
      slope = i32x4.add(slope, twice);
      const nextRise = i32x4.add(rise, slope);
      const left = middle - 4 * cells - 4;
      const right = middle + 4 * cells;
      a = tryBothSides(tryBothSides(a, left + 4, right, rise), left, right + 4, nextRise);
      b = tryBothSides(
        tryBothSides(b, left + 20, right + 16, rise),
        left + 16,
        right + 20,
        nextRise,
      );
      c = tryBothSides(
        tryBothSides(c, left + 36, right + 32, rise),
        left + 32,
        right + 36,
        nextRise,
      );
      d = tryBothSides(
        tryBothSides(d, left + 52, right + 48, rise),
        left + 48,
        right + 52,
        nextRise,
      );
      worst = higher(higher(a, b), higher(c, d));
      slope = i32x4.add(slope, twice);
      rise = i32x4.add(nextRise, slope);
    }
    const to = line.result + 4 * x;
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
    highest = higher(highest, worst);
  }
  return highestLane(highest);
}

/**
 * Returns a bit for each height in these 16 bytes that is at most `bound`. A site between two other
 * sites is left out, since it can be the nearest only at its own cell.
 */
// @inline
function mayWin<T>(at: usize, bound: v128): u32 {
  const heights = v128.load(at);
  const around = v128.or(v128.load(at - sizeof<T>()), v128.load(at + sizeof<T>()));
  const isHidden = v128.eq<T>(v128.or(heights, around), i32x4.splat(0));
  const lanes = v128.andnot(v128.le<T>(heights, bound), isHidden);
  return sizeof<T>() == 4 ? i32x4.bitmask(lanes) : i64x2.bitmask(lanes);
}

/** Builds the envelope for x from `low` up to `high`. Returns the address after its last parabola. */
function buildEnvelope<T>(line: Line, bound: f64, low: i32, high: i32): usize {
  const heights = line.heights;
  const length = line.length;
  const weight = line.weight;
  const bottom = line.stack;
  const lanes = 16 / i32(sizeof<T>());
  const bounds = v128.splat<T>(<T>min(bound, sizeof<T>() == 4 ? f64(CEILING - 1) : f64.MAX_VALUE));
  setValue<T>(heights, -1, unreached<T>());
  let end = bottom;
  for (let at = 0; at < 64; at += lanes) {
    v128.store(heights + (length + at) * sizeof<T>(), v128.splat<T>(unreached<T>()));
  }
  for (let x = 0; x < length; x += 64) {
    let candidates: u64 = 0;
    for (let at = 0; at < 64; at += 2 * lanes) {
      const from = heights + (x + at) * sizeof<T>();
      candidates |= u64(mayWin<T>(from, bounds) | (mayWin<T>(from + 16, bounds) << lanes)) << at;
    }
    for (; candidates; candidates &= candidates - 1) {
      const position = x + i32(ctz(candidates));
      const height = f64(valueAt<T>(heights, position));
      let start = f64(low);
      for (; end > bottom; end -= offsetof<Parabola>()) {
        // The new parabola is strictly lower where x > origin + excess / (2 · spread). Ties between
        // sites need `excess` exact, so float64 counts from the middle, which keeps it below 2⁵³.
        const top = parabolaAt(end - offsetof<Parabola>());
        const spread = weight * f64(position - top.position);
        const origin = sizeof<T>() == 8 ? (position + top.position) >> 1 : 0;
        const excess = height - top.height + spread * f64(position + top.position - 2 * origin);
        if (excess < 2 * spread * f64(top.start - origin)) continue;
        start = floor(excess / (2 * spread)) + f64(origin + 1);
        break;
      }
      if (start >= f64(high)) continue;
      const added = parabolaAt(end);
      added.height = height;
      added.position = position;
      added.start = i32(start);
      end += offsetof<Parabola>();
    }
  }
  parabolaAt(end).start = high;
  return end;
}

/** Each parabola writes whole vectors, and the next one overwrites the excess. */
function drawEnvelope(line: Line, end: usize): void {
  const weight = i32x4.splat(i32(line.weight));
  const most = stepsToCeiling(line.weight);
  const result = line.result;
  for (let at = line.stack; at < end; at += offsetof<Parabola>()) {
    const parabola = parabolaAt(at);
    const stop = parabolaAt(at + offsetof<Parabola>()).start;
    const height = i32x4.splat(i32(parabola.height));
    let x = parabola.start;
    let steps = i32x4.add(i32x4.splat(x - parabola.position), i32x4(0, 1, 2, 3));
    do {
      v128.store(result + 4 * x, i32x4.add(parabolaOver(i32x4.abs(steps), most, weight), height));
      steps = i32x4.add(steps, i32x4.splat(4));
    } while ((x += 4) < stop);
  }
}

/** Lowers the results by the envelope's values at x + `shift`. */
function applyEnvelope<T>(line: Line, end: usize, shift: i32): void {
  const result = line.result;
  const winners = line.winners;
  for (let at = line.stack; at < end; at += offsetof<Parabola>()) {
    const parabola = parabolaAt(at);
    const position = parabola.position;
    const stop = min(parabolaAt(at + offsetof<Parabola>()).start - shift, line.length);
    for (let x = max(parabola.start - shift, 0); x < stop; x++) {
      const apart = f64(x + shift - position);
      const value = asHeight<T>(parabola.height + line.weight * apart * apart);
      const known = valueAt<T>(result, x);
      if (shift != 0 && value > known) continue;
      setValue<T>(result, x, value);
      if (sizeof<T>() == 4) continue;
      const isTie = shift != 0 && value == known;
      setValue<i32>(winners, x, isTie ? min(position, valueAt<i32>(winners, x)) : position);
    }
  }
}

/**
 * Writes 0 at the sites that the envelope left out, and clamps the results to the ceiling. Returns
 * the highest result.
 */
function restoreSites<T>(line: Line): f64 {
  const heights = line.heights;
  const result = line.result;
  const length = line.length;
  if (sizeof<T>() == 4) {
    let highest = i32x4.splat(0);
    for (let x = 0; x < length; x += 4) {
      const values = lower(v128.load(result + 4 * x), v128.load(heights + 4 * x));
      v128.store(result + 4 * x, values);
      highest = higher(highest, x + 4 > length ? firstLanes(values, length - x) : values);
    }
    return highestLane(highest);
  }
  let highest: u64 = 0;
  for (let x = 0; x < length; x++) {
    const isSite = valueAt<u64>(heights, x) == 0;
    const value = select<u64>(0, valueAt<u64>(result, x), isSite);
    setValue<u64>(result, x, value);
    setValue<i32>(line.winners, x, select(x, valueAt<i32>(line.winners, x), isSite));
    highest = max(highest, value);
  }
  return reinterpret<f64>(highest);
}

function envelope<T>(line: Line, bound: f64): f64 {
  const length = line.length;
  const beyond = line.wraps ? length : 0;
  const end = buildEnvelope<T>(line, bound, -beyond, length + beyond);
  if (end == line.stack) {
    for (let x = 0; x < length; x++) setValue<T>(line.result, x, unreached<T>());
    if (sizeof<T>() == 8) memory.fill(line.winners, 0, 4 * length);
    return Infinity;
  }
  if (sizeof<T>() == 4 && !line.wraps) drawEnvelope(line, end);
  else applyEnvelope<T>(line, end, 0);
  if (line.wraps) {
    applyEnvelope<T>(line, end, -length);
    applyEnvelope<T>(line, end, length);
  }
  return restoreSites<T>(line);
}

/**
 * `guess` is a likely bound on the results. Heights above a true bound cannot win, so they are
 * left out, and the work is done again only if the guess proves too low. Returns the highest result.
 */
export function transformLine<T>(line: Line, guess: f64): f64 {
  let bound = min(guess, enough);
  if (sizeof<T>() == 4 && bound <= NEAR * NEAR * line.weight) {
    const highest = searchOutward(line);
    if (highest >= 0) return highest;
    bound = enough;
  }
  const highest = envelope<T>(line, bound);
  return highest <= bound || bound == enough ? highest : envelope<T>(line, min(highest, enough));
}

/**
 * Lowers each result to the distance to the nearest cell of another value in the line. Its changes
 * of value are the bits `first`, `first + stride` and so on; the first is the one across the edge.
 */
export function stopAtChanges<T>(line: Line, changes: usize, first: u32, stride: u32): void {
  const length = line.length;
  const marks = line.stack;
  let count = 0;
  for (let x = line.wraps ? 0 : 1; x < length; x++) {
    setValue<i32>(marks, count, x);
    count += i32(bitAt(changes, first + x * stride));
  }
  if (count == 0) return;
  let before = line.wraps ? f64(valueAt<i32>(marks, count - 1) - length) : -Infinity;
  for (let mark = 0, x = 0; mark <= count; mark++) {
    const stop = mark < count ? valueAt<i32>(marks, mark) : length;
    let after = f64(stop);
    if (mark == count) after = line.wraps ? f64(valueAt<i32>(marks, 0) + length) : Infinity;
    for (; x < stop; x++) {
      const apart = min(f64(x + 1) - before, after - f64(x));
      const value = asHeight<T>(line.weight * apart * apart);
      setValue<T>(line.result, x, min(value, valueAt<T>(line.result, x)));
    }
    before = after;
  }
}
