// Writes the keys and markers of `Keys` in `passes.ts`.
import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { widenCells } from "../../cpu/kernels/doubles";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { GROUP_CELLS, UNREACHED } from "./layout";
import { endOf, firstOf, firstOpen, openIn, setFour } from "./neighbours";
import { descending, floors, hasMarkers, keyWord, keyWords, values } from "./uniforms";
import { lowBelow, lowDrop, leastDrop, mostDrop } from "./uniforms";

const SIGN: u64 = (<u64>1) << 63;

/** Both zeros get one key, and the next float up has the next key. */
// @inline
function floatKey(bits: u64): u64 {
  return bits & SIGN ? -bits : bits | SIGN;
}

// @inline
function floatKeys(bits: v128): v128 {
  const isNegative = i32x4.shr_s(bits, 31);
  return v128.bitselect(i32x4.neg(bits), v128.or(bits, i32x4.splat(i32.MIN_VALUE)), isNegative);
}

/** The word of a key that the pass writes, or `otherwise` if its first word is not the cell's level. */
// @inline
function wordOf(key: u64, cell: u32, otherwise: u32): u32 {
  if (descending) key = ~key;
  const first = <u32>(key >> 32);
  if (keyWord == 0) return first;
  return first == u32At(values, cell) ? <u32>key : otherwise;
}

/** A cell's bits go to the top of 64, so that all types have their sign in one place. */
function writeOwnKeys<T>(slab: u32, from: usize): void {
  const isFloat = cellType >= CellType.Float32;
  const sign = cellType & 1 ? 0 : SIGN;
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell++, from += sizeof<T>()) {
    const bits = (<u64>load<T>(from)) << (64 - 8 * sizeof<T>());
    const word = wordOf(isFloat ? floatKey(bits) : bits ^ sign, cell, 0);
    // Small keys stay small, so that the queue does not need its upper buckets.
    setU32(floors, cell, sizeof<T>() < 4 ? word >> (32 - 8 * <u32>sizeof<T>()) : word);
  }
}

function writeOwnSingleKeys(slab: u32, from: usize): void {
  const flip = i32x4.splat(descending ? -1 : 0);
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4, from += 16) {
    setFour(floors, cell, v128.xor(floatKeys(v128.load(from)), flip));
  }
}

/** Two heights, each less its prominence. */
// @inline
function lowered(heights: v128): v128 {
  const eighths = f64x2.mul(heights, f64x2.splat(0.125));
  const usual = f64x2.pmin(f64x2.splat(mostDrop), f64x2.pmax(f64x2.splat(leastDrop), eighths));
  const isLow = f64x2.lt(heights, f64x2.splat(lowBelow));
  return f64x2.sub(heights, v128.bitselect(f64x2.splat(lowDrop), usual, isLow));
}

function writeDoubleKeys(slab: u32, doubles: usize): void {
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell++, doubles += 8) {
    const value = load<f64>(doubles);
    setU32(floors, cell, wordOf(floatKey(reinterpret<u64>(value)), cell, 0));
    setU32(
      values,
      cell,
      wordOf(floatKey(i64x2.extract_lane(lowered(f64x2.splat(value)), 0)), cell, UNREACHED),
    );
  }
}

// @inline
function singlesOf(first: v128, second: v128): v128 {
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(first), f32x4.demote_f64x2_zero(second), 0, 2);
}

// @inline
function roundsDown(pair: v128): v128 {
  return f64x2.lt(f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(pair)), pair);
}

/** The cells are float32 if `areSingles`, and else float64. Walls need no keys. */
function writeSingleKeys(slab: u32, from: usize, areSingles: bool): void {
  for (let group = firstOf(slab), end = endOf(slab); group < end; group += GROUP_CELLS) {
    for (let open = openIn(group); open != 0; open &= open - 1) {
      const cell = firstOpen(group, open);
      const at = from + ((cell - firstOf(slab)) << (areSingles ? 2 : 3));
      const low = areSingles ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
      const high = areSingles
        ? f64x2.promote_low_f32x4(v128.load64_zero(at, 8))
        : v128.load(at, 16);
      const first = lowered(low);
      const second = lowered(high);
      const isShort = v128.shuffle<i32>(roundsDown(first), roundsDown(second), 0, 2, 4, 6);
      setFour(floors, cell, v128.not(floatKeys(singlesOf(low, high))));
      setFour(values, cell, v128.not(i32x4.sub(floatKeys(singlesOf(first, second)), isShort)));
    }
  }
}

export function writeKeys(slab: u32, slot: usize, doubles: usize): void {
  if (hasMarkers && cellType == CellType.Float32) writeSingleKeys(slab, slot, true);
  else if (hasMarkers) {
    widenCells(slot, slabCells(slab), doubles);
    if (keyWords == 1) writeSingleKeys(slab, doubles, false);
    else writeDoubleKeys(slab, doubles);
  } else if (cellType == CellType.Float32) writeOwnSingleKeys(slab, slot);
  else if (cellShift == 0) writeOwnKeys<u8>(slab, slot);
  else if (cellShift == 1) writeOwnKeys<u16>(slab, slot);
  else if (cellShift == 2) writeOwnKeys<u32>(slab, slot);
  else writeOwnKeys<u64>(slab, slot);
}
