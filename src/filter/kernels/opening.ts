// Grey opening on keys: signed integers of the cells' width, in the cells' order or its reverse.
// A dilation is an erosion of reversed keys. NaN has the greatest key, which no minimum takes.
import { CellType } from "../../cpu/kernels/cell-type";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { copyRows, lanesOf, lastStripOf, startOf, wrapMargins } from "./strips";
import { field, inner, length, reach, reverses, stripsPerTask, wraps } from "./uniforms";

const enum Step {
  Write,
  Reverse,
  Subtract,
}

// @inline
function greatestKeys<T>(): v128 {
  return v128.splat<T>(<T>(i64.MAX_VALUE >> (64 - 8 * sizeof<T>())));
}

/** Turns the bits of floats into keys, and keys back. */
// @inline
function flipNegative<T>(bits: v128): v128 {
  return v128.xor(bits, v128.and(v128.lt<T>(bits, i32x4.splat(0)), greatestKeys<T>()));
}

function stepFloats<T, F>(step: Step, values: usize, keys: usize, end: usize): void {
  const flip = i32x4.splat(reverses ? -1 : 0);
  for (; values < end; values += 16, keys += 16) {
    const cells = v128.load(values);
    const isNan = v128.ne<F>(cells, cells);
    const reversed = v128.not(v128.load(keys));
    if (step == Step.Subtract) {
      const background = flipNegative<T>(v128.xor(reversed, flip));
      const apart = v128.andnot(
        v128.abs<F>(v128.sub<F>(cells, background)),
        v128.eq<F>(cells, background),
      );
      v128.store(values, v128.bitselect(v128.splat<F>(<F>NaN), apart, isNan));
    } else {
      const next = step == Step.Write ? v128.xor(flipNegative<T>(cells), flip) : reversed;
      v128.store(keys, v128.bitselect(greatestKeys<T>(), next, isNan));
    }
  }
}

function stepIntegers<T>(step: Step, values: usize, keys: usize, end: usize): void {
  const isUnsigned = (cellType & 1) != 0;
  const sign = isUnsigned ? v128.not(greatestKeys<T>()) : i32x4.splat(0);
  const flip = reverses ? v128.not(sign) : sign;
  for (; values < end; values += 16, keys += 16) {
    const own = v128.xor(v128.load(values), flip);
    const reversed = v128.not(v128.load(keys));
    if (step == Step.Subtract) v128.store(values, v128.sub<T>(own, reversed));
    else v128.store(keys, step == Step.Write ? own : reversed);
  }
}

function stepSlab(step: Step, slab: u32, slot: usize): void {
  const keys = field + ((slab * SLAB_CELLS) << cellShift);
  const end = slot + (slabCells(slab) << cellShift);
  if (cellType == CellType.Float32) stepFloats<i32, f32>(step, slot, keys, end);
  else if (cellType == CellType.Float64) stepFloats<i64, f64>(step, slot, keys, end);
  else if (cellShift == 0) stepIntegers<i8>(step, slot, keys, end);
  else if (cellShift == 1) stepIntegers<i16>(step, slot, keys, end);
  else if (cellShift == 2) stepIntegers<i32>(step, slot, keys, end);
  else stepIntegers<i64>(step, slot, keys, end);
}

export function writeKeys(slab: u32, slot: usize): void {
  stepSlab(Step.Write, slab, slot);
}

/** Only floats need their cells in the slot. */
export function reverseKeys(slab: u32, slot: usize): void {
  stepSlab(Step.Reverse, slab, slot);
}

/** Takes from each cell in the slot its opening, whose keys are still reversed. */
export function subtractKeys(slab: u32, slot: usize): void {
  stepSlab(Step.Subtract, slab, slot);
}

// @inline
function lesser<T>(own: v128, other: v128): v128 {
  if (sizeof<T>() == 8) return v128.bitselect(own, other, i64x2.lt_s(own, other));
  return v128.min<T>(own, other);
}

// @inline
function leastOfFour<T>(at: usize, second: usize, third: usize, fourth: usize): v128 {
  return lesser<T>(
    lesser<T>(v128.load(at), v128.load(at + second)),
    lesser<T>(v128.load(at + third), v128.load(at + fourth)),
  );
}

/** Each key becomes the least of itself and those that lie so many bytes on. */
function takeLeast<T>(at: usize, end: usize, second: usize, third: usize, fourth: usize): void {
  for (; at < end; at += 32) {
    const early = leastOfFour<T>(at, second, third, fourth);
    const late = leastOfFour<T>(at + 16, second, third, fourth);
    v128.store(at, early);
    v128.store(at, late, 16);
  }
}

function fillGreatest<T>(at: usize, bytes: usize): void {
  for (const end = at + bytes; at < end; at += 16) v128.store(at, greatestKeys<T>());
}

/** Each key of a strip with margins becomes the least of the window that starts there, which grows fourfold in each pass. */
export function slideMinima<T>(keys: usize, pitch: usize): void {
  for (let covered = pitch, missing = 2 * reach * pitch; missing > 0;) {
    const added = min(3 * covered, missing);
    missing -= added;
    const end = keys + length * pitch + missing;
    takeLeast<T>(keys, end, min(covered, added), min(2 * covered, added), added);
    covered += added;
  }
}

function minimaOf<T>(strip: u32, keys: usize): void {
  const pitch = lanesOf(strip) * sizeof<T>();
  const start = startOf(strip, <u32>sizeof<T>());
  const margin = reach * pitch;
  const bytes = length * pitch;
  fillGreatest<T>(keys, margin);
  copyRows(keys + margin, pitch, start, inner * sizeof<T>(), pitch);
  fillGreatest<T>(keys + margin + bytes, margin);
  if (wraps) wrapMargins(keys + margin, pitch);
  slideMinima<T>(keys, pitch);
  copyRows(start, inner * sizeof<T>(), keys, pitch, pitch);
}

export function takeMinima(task: u32, _slot: usize, keys: usize): void {
  for (let strip = task * stripsPerTask, end = lastStripOf(task); strip < end; strip++) {
    if (cellShift == 0) minimaOf<i8>(strip, keys);
    else if (cellShift == 1) minimaOf<i16>(strip, keys);
    else if (cellShift == 2) minimaOf<i32>(strip, keys);
    else minimaOf<i64>(strip, keys);
  }
}
