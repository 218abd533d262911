// Convolves along one axis, by the arithmetic of `smoothing.ts`. Float64 holds every sum exactly.
import { FIELD_BIAS, LEVEL_BITS, SCALE_STEP, WEIGHT_BITS } from "./layout";
import { levelsToSingles } from "./levels";
import { slideMinima } from "./opening";
import { copyRows, lanesOf, lastStripOf, startOf, wrapMargins } from "./strips";
import { fractionBits, inner, leastScale, length, reach } from "./uniforms";
import { stripsPerTask, weights, wraps } from "./uniforms";

/** Adding this to a small float64 rounds it to a whole number, which is then its low word. */
const WHOLE: f64 = 6755399441055744;

/** A value that is stretched by this is never halfway between two levels, so halves round away from 0. */
const STRETCH: f64 = 1 + 1.0 / 4294967296;

/** The low words of two pairs of float64. */
// @inline
function lowWords(first: v128, second: v128): v128 {
  return v128.shuffle<i32>(first, second, 0, 2, 4, 6);
}

/** Halves round up: a quarter of the least weight lifts them, and moves nothing else. */
// @inline
function centreOf(at: usize, weight: v128): v128 {
  return f64x2.add(f64x2.mul(weight, v128.load(at)), f64x2.splat(0.25 / <f64>(1 << WEIGHT_BITS)));
}

// @inline
function rounded(first: v128, second: v128): v128 {
  return lowWords(f64x2.add(first, f64x2.splat(WHOLE)), f64x2.add(second, f64x2.splat(WHOLE)));
}

function sumLevels(from: usize, count: u32, pitch: usize, to: usize): void {
  const first = weights;
  const last = first + 8 * reach;
  for (const end = to + 4 * count; to < end; to += 64, from += 128) {
    let weight = v128.load64_splat(first);
    let a = centreOf(from, weight);
    let b = centreOf(from + 16, weight);
    let c = centreOf(from + 32, weight);
    let d = centreOf(from + 48, weight);
    let e = centreOf(from + 64, weight);
    let f = centreOf(from + 80, weight);
    let g = centreOf(from + 96, weight);
    let h = centreOf(from + 112, weight);
    let before = from - pitch;
    let after = from + pitch;
    for (let at = first + 8; at <= last; at += 8, before -= pitch, after += pitch) {
      weight = v128.load64_splat(at);
      a = f64x2.add(a, f64x2.mul(weight, f64x2.add(v128.load(before), v128.load(after))));
      b = f64x2.add(b, f64x2.mul(weight, f64x2.add(v128.load(before, 16), v128.load(after, 16))));
      c = f64x2.add(c, f64x2.mul(weight, f64x2.add(v128.load(before, 32), v128.load(after, 32))));
      d = f64x2.add(d, f64x2.mul(weight, f64x2.add(v128.load(before, 48), v128.load(after, 48))));
      e = f64x2.add(e, f64x2.mul(weight, f64x2.add(v128.load(before, 64), v128.load(after, 64))));
      f = f64x2.add(f, f64x2.mul(weight, f64x2.add(v128.load(before, 80), v128.load(after, 80))));
      g = f64x2.add(g, f64x2.mul(weight, f64x2.add(v128.load(before, 96), v128.load(after, 96))));
      h = f64x2.add(h, f64x2.mul(weight, f64x2.add(v128.load(before, 112), v128.load(after, 112))));
    }
    v128.store(to, rounded(a, b));
    v128.store(to, rounded(c, d), 16);
    v128.store(to, rounded(e, f), 32);
    v128.store(to, rounded(g, h), 48);
  }
}

/** For four windows' largest magnitudes, the high words of `WHOLE` times what a level of theirs is worth. */
// @inline
function roundersOf(magnitudes: v128): v128 {
  const least = i32x4.splat(leastScale);
  const above = i32x4.sub(i32x4.max_s(i32x4.shr_u(magnitudes, 23), least), least);
  const padded = i32x4.add(above, i32x4.splat(SCALE_STEP - 1));
  const steps = i32x4.shr_u(i32x4.mul(padded, i32x4.splat(65536 / SCALE_STEP + 1)), 16);
  const scales = i32x4.add(least, i32x4.mul(steps, i32x4.splat(SCALE_STEP)));
  const exponents = i32x4.sub(scales, i32x4.splat(FIELD_BIAS + LEVEL_BITS));
  return i32x4.add(i32x4.shl(exponents, 20), i32x4.splat(i32(reinterpret<u64>(WHOLE) >> 32)));
}

// @inline
function toLevel(value: v128, rounder: v128): v128 {
  return f64x2.sub(f64x2.add(value, rounder), rounder);
}

// @inline
function scaledCentre(at: usize, weight: v128, rounder: v128): v128 {
  const lift = f64x2.div(rounder, f64x2.splat(4 * WHOLE * <f64>(1 << WEIGHT_BITS)));
  return f64x2.add(f64x2.mul(weight, toLevel(v128.load(at), rounder)), lift);
}

/** Rounds two values to levels and adds them: the rounder cancels. */
// @inline
function scaledPair(before: usize, after: usize, weight: v128, rounder: v128): v128 {
  const pair = f64x2.add(
    f64x2.add(v128.load(before), rounder),
    f64x2.sub(v128.load(after), rounder),
  );
  return f64x2.mul(weight, pair);
}

// @inline
function storeSingles(to: usize, sums: v128, rounder: v128): void {
  v128.store64_lane(to, f32x4.demote_f64x2_zero(toLevel(sums, rounder)), 0);
}

/** `to` holds the complement of each window's largest magnitude, and gets the float32 sums. */
function sumScaled(from: usize, count: u32, pitch: usize, to: usize): void {
  const first = weights;
  const last = first + 8 * reach;
  const zero = i32x4.splat(0);
  for (const end = to + 4 * count; to < end; to += 32, from += 64) {
    const early = roundersOf(v128.not(v128.load(to)));
    const late = roundersOf(v128.not(v128.load(to, 16)));
    const forA = v128.shuffle<i32>(zero, early, 0, 4, 1, 5);
    const forB = v128.shuffle<i32>(zero, early, 2, 6, 3, 7);
    const forC = v128.shuffle<i32>(zero, late, 0, 4, 1, 5);
    const forD = v128.shuffle<i32>(zero, late, 2, 6, 3, 7);
    let weight = v128.load64_splat(first);
    let a = scaledCentre(from, weight, forA);
    let b = scaledCentre(from + 16, weight, forB);
    let c = scaledCentre(from + 32, weight, forC);
    let d = scaledCentre(from + 48, weight, forD);
    let before = from - pitch;
    let after = from + pitch;
    for (let at = first + 8; at <= last; at += 8, before -= pitch, after += pitch) {
      weight = v128.load64_splat(at);
      a = f64x2.add(a, scaledPair(before, after, weight, forA));
      b = f64x2.add(b, scaledPair(before + 16, after + 16, weight, forB));
      c = f64x2.add(c, scaledPair(before + 32, after + 32, weight, forC));
      d = f64x2.add(d, scaledPair(before + 48, after + 48, weight, forD));
    }
    storeSingles(to, a, forA);
    storeSingles(to + 8, b, forB);
    storeSingles(to + 16, c, forC);
    storeSingles(to + 24, d, forD);
  }
}

/** Copies a strip to `words`, between the `reach` rows that continue it on either side. */
function openStrip(strip: u32, pitch: usize, words: usize): void {
  const rows = words + reach * pitch;
  const after = rows + length * pitch;
  copyRows(rows, pitch, startOf(strip, 4), 4 * inner, pitch);
  if (wraps) return wrapMargins(rows, pitch);
  for (let row: usize = 0; row < reach * pitch; row += pitch) {
    for (let at: usize = 0; at < pitch; at += 4) {
      store<u32>(rows - row - pitch + at, load<u32>(rows + row + at));
      store<u32>(after + row + at, load<u32>(after - row - pitch + at));
    }
  }
}

function widenLevels(words: usize, bytes: usize, doubles: usize): void {
  for (const end = words + bytes; words < end; words += 32, doubles += 64) {
    v128.store(doubles, f64x2.convert_low_i32x4_s(v128.load64_zero(words)));
    v128.store(doubles, f64x2.convert_low_i32x4_s(v128.load64_zero(words, 8)), 16);
    v128.store(doubles, f64x2.convert_low_i32x4_s(v128.load64_zero(words, 16)), 32);
    v128.store(doubles, f64x2.convert_low_i32x4_s(v128.load64_zero(words, 24)), 48);
  }
}

/** Writes float32 values as float64, times `factor`. */
function widenSingles(words: usize, bytes: usize, factor: f64, doubles: usize): void {
  const factors = f64x2.splat(factor);
  for (let at: usize = 0; at < bytes; at += 8) {
    const values = f64x2.promote_low_f32x4(v128.load64_zero(words + at));
    v128.store(doubles + 2 * at, f64x2.mul(values, factors));
  }
}

/** Whether integers, as float32, all lie within the least scale. */
function fitLeastScale(words: usize, bytes: usize): bool {
  let largest = i32x4.splat(0);
  v128.store(words + bytes, largest);
  for (let at = words; at < words + bytes; at += 16) {
    largest = i32x4.max_s(largest, f32x4.abs(v128.load(at)));
  }
  return i32x4.all_true(i32x4.le_s(i32x4.shr_u(largest, 23), i32x4.splat(leastScale)));
}

/** The scratch holds a strip with its margins as words, and then again as float64. */
// @inline
function convolveStrips(task: u32, words: usize, holdsLevels: bool): void {
  for (let strip = task * stripsPerTask, end = lastStripOf(task); strip < end; strip++) {
    const pitch: usize = 4 * lanesOf(strip);
    const count = lanesOf(strip) * length;
    const bytes = (length + 2 * reach) * pitch;
    const doubles = words + ((bytes + 127) & ~63);
    const centres = doubles + 2 * reach * pitch;
    openStrip(strip, pitch, words);
    if (holdsLevels) {
      widenLevels(words, bytes, doubles);
      sumLevels(centres, count, 2 * pitch, words);
    } else if (fractionBits < LEVEL_BITS && fitLeastScale(words, bytes)) {
      widenSingles(words, bytes, f64(1 << fractionBits), doubles);
      sumLevels(centres, count, 2 * pitch, words);
      levelsToSingles(words, count, words);
    } else {
      widenSingles(words, bytes, STRETCH, doubles);
      for (let at = words; at < words + bytes; at += 16) {
        v128.store(at, v128.not(f32x4.abs(v128.load(at))));
      }
      slideMinima<i32>(words, pitch);
      sumScaled(centres, count, 2 * pitch, words);
    }
    copyRows(startOf(strip, 4), 4 * inner, words, pitch, pitch);
  }
}

export function convolveLevels(task: u32, _slot: usize, scratch: usize): void {
  convolveStrips(task, scratch, true);
}

export function convolveSingles(task: u32, _slot: usize, scratch: usize): void {
  convolveStrips(task, scratch, false);
}
