// Gathers points into the cells of a map, whose totals start as zeros. `ops/rasterize/plan.ts` says
// what they hold.
import { high, low, setU32 } from "../../../cpu/kernels/access";
import { CHUNK_CELLS } from "./layout";
import { Take } from "./take";
import { cellNumbers, isFinitePoint, pointsIn, xyAt, zAt } from "./points";
import { firstColumn, firstRow, height, isSingleThreaded, isWideMap, pointBytes } from "./uniforms";
import { setting, shiftX, shiftY, take, target, totalBytes, width } from "./uniforms";

/**
 * Raises a word to `value`. Most values are not higher, and an atomic load is much cheaper than an
 * exchange.
 */
// @inline
function raise<T>(word: usize, value: T): void {
  if (isSingleThreaded) {
    store<T>(word, max<T>(load<T>(word), value));
    return;
  }
  for (let held = atomic.load<T>(word); value > held; held = atomic.load<T>(word)) {
    atomic.cmpxchg<T>(word, held, value);
  }
}

// @inline
function addTo<T>(word: usize, value: T): void {
  if (isSingleThreaded) store<T>(word, load<T>(word) + value);
  else atomic.add<T>(word, value);
}

/** The highest key belongs to the wanted z. No z has the key 0. */
// @inline
function keyOf<T>(bits: T): T {
  const sign = rotr<T>(1, 1);
  const rising = bits & sign ? ~bits : bits | sign;
  return take == Take.Min ? ~rising : rising;
}

// @inline
function bitsOf<T>(key: T): T {
  const sign = rotr<T>(1, 1);
  const rising = take == Take.Min ? ~key : key;
  return rising & sign ? rising ^ sign : ~rising;
}

/** It is 0 for a point outside the map. */
// @inline
function totalsAt(xy: v128): usize {
  const numbers = cellNumbers(f64x2.sub(xy, f64x2(shiftX, shiftY)));
  const place = f64x2.sub(numbers, f64x2(firstColumn, firstRow));
  const isBefore = f64x2.lt(place, f64x2(f64(width), f64(height)));
  if (!i64x2.all_true(v128.and(f64x2.ge(place, f64x2.splat(0)), isBefore))) return 0;
  return target + u32(i32(high(place)) * width + i32(low(place))) * totalBytes;
}

/**
 * Multiplying a z whose exponent field is f by the power of two whose field is this minus f gives a
 * value just below 2^63.
 */
const FIXED_POINT_FIELD: u32 = 2108;

/**
 * Returns the exponent field that sets the fixed-point scale of a cell's sum. `setting` is the
 * least that any cell has.
 */
// @inline
function fieldAt(totals: usize): u32 {
  return max(load<u32>(totals, 4), u32(setting));
}

export function binPoints(chunk: u32, slot: usize): void {
  for (let at = slot, end = slot + pointsIn(chunk) * pointBytes; at < end; at += pointBytes) {
    const xy = xyAt(at);
    const z = zAt(at);
    if (!isFinitePoint(xy, z)) continue;
    const totals = totalsAt(xy);
    if (!totals) continue;
    if (take == Take.Count) addTo<u32>(totals, 1);
    else if (take == Take.Mean)
      raise<u32>(totals + 4, (u32(reinterpret<u64>(z) >> 52) & 0x7ff) | 3);
    else if (isWideMap) raise<u64>(totals, keyOf<u64>(reinterpret<u64>(z + 0)));
    else raise<u32>(totals, keyOf<u32>(reinterpret<u32>(f32(z + 0))));
  }
}

/** The second pass of a mean. */
export function sumPoints(chunk: u32, slot: usize): void {
  for (let at = slot, end = slot + pointsIn(chunk) * pointBytes; at < end; at += pointBytes) {
    const xy = xyAt(at);
    const z = zAt(at);
    if (!isFinitePoint(xy, z)) continue;
    const totals = totalsAt(xy);
    if (!totals) continue;
    const scale = reinterpret<f64>(u64(FIXED_POINT_FIELD - fieldAt(totals)) << 52);
    const term = i64(z * scale);
    addTo<u32>(totals, 1);
    addTo<i64>(totals + 8, term >> 32);
    if (isWideMap) addTo<u64>(totals + 16, u64(u32(term)));
  }
}

// @inline
function meanAt(totals: usize): f64 {
  const fraction = isWideMap ? f64(load<u64>(totals, 16)) / 4294967296.0 : 0;
  const unit = reinterpret<f64>(u64(fieldAt(totals) - 30) << 52);
  return ((f64(load<i64>(totals, 8)) + fraction) / f64(load<u32>(totals))) * unit;
}

/** Writes a task's cells to its slot. */
export function finishCells(task: u32, slot: usize): void {
  const first = task * CHUNK_CELLS;
  for (let cell: u32 = 0; cell < min(CHUNK_CELLS, u32(width * height) - first); cell++) {
    const totals = target + (first + cell) * totalBytes;
    const word = load<u32>(totals);
    let value: f64 = NaN;
    if (take == Take.Count) {
      setU32(slot, cell, word);
      continue;
    }
    if (take == Take.Mean) value = word ? meanAt(totals) : NaN;
    else if (!isWideMap) value = word ? f64(reinterpret<f32>(bitsOf<u32>(word))) : NaN;
    else if (load<u64>(totals)) value = reinterpret<f64>(bitsOf<u64>(load<u64>(totals)));
    if (isWideMap) store<f64>(slot + 8 * cell, value);
    else store<f32>(slot + 4 * cell, f32(value));
  }
}
