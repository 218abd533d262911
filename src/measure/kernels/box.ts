// Turns the box of cells in a slot into keys in scratch, with a margin of one cell all round.
//
// A slot has a header, the cells of two grids, records, and a list of pairs of words. The header
// holds the start and size of the box of positions, those of the cells, and the counts of records
// and pairs. Scratch has the keys of the two grids, and then the recent records.
import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { HEADER_BYTES, RECENT_BITS, RECORD_WORDS } from "./layout";
import {
  boxBytes,
  firstBlank,
  firstFlip,
  firstType,
  isVolume,
  listOffset,
  secondBlank,
  secondFlip,
  secondType,
} from "./uniforms";

@unmanaged
export class Box {
  z: i32;
  y: i32;
  x: i32;
  slices: i32;
  rows: i32;
  columns: i32;
  cellsZ: i32;
  cellsY: i32;
  cellsX: i32;
  cellSlices: i32;
  cellRows: i32;
  cellColumns: i32;
  records: u32;
  pairs: u32;
}

/** The bytes between rows of keys. */
// @inline
export function rowPitch(box: Box): usize {
  return 4 * (box.columns + 2);
}

/** The bytes between slices of keys; 0 in an image. */
// @inline
export function slicePitch(box: Box): usize {
  return isVolume ? rowPitch(box) * (box.rows + 2) : 0;
}

/** The address of the key at the first position of a row of the box. */
// @inline
export function rowAt(box: Box, keys: usize, slice: i32, row: i32): usize {
  return keys + (slice + 1) * slicePitch(box) + (row + 1) * rowPitch(box) + 4;
}

export function convertRow(
  type: i32,
  flip: u32,
  blank: u32,
  from: usize,
  to: usize,
  count: i32,
): void {
  const flips = i32x4.splat(flip);
  const end = to + 4 * count;
  if (type <= CellType.Uint8) {
    for (; to < end; to += 32, from += 8) {
      const pairs = v128.xor(v128.load8x8_u(from), i16x8.splat(i16(flip)));
      v128.store(to, i32x4.extend_low_i16x8_u(pairs));
      v128.store(to, i32x4.extend_high_i16x8_u(pairs), 16);
    }
  } else if (type <= CellType.Uint16) {
    for (; to < end; to += 16, from += 8) v128.store(to, v128.xor(v128.load16x4_u(from), flips));
  } else if (type == CellType.Float32) {
    for (; to < end; to += 16, from += 16) {
      // Adding 0 turns -0 into 0.
      const values = f32x4.add(v128.load(from), f32x4.splat(0));
      const keys = v128.xor(values, v128.or(i32x4.shr_s(values, 31), i32x4.splat(1 << 31)));
      v128.store(to, v128.bitselect(keys, i32x4.splat(blank), f32x4.eq(values, values)));
    }
  } else {
    for (; to < end; to += 16, from += 16) v128.store(to, v128.xor(v128.load(from), flips));
  }
}

// @inline
export function bytesOfType(type: i32): i32 {
  return type <= CellType.Uint8 ? 1 : type <= CellType.Uint16 ? 2 : 4;
}

function holdsOnlyBlanks(box: Box, type: i32, flip: u32, blank: u32, from: usize): bool {
  if (blank != (type == CellType.Float32 ? u32(1) << 31 : flip)) return false;
  const end = from + bytesOfType(type) * box.cellSlices * box.cellRows * box.cellColumns;
  for (; from + 32 <= end; from += 32) {
    if (v128.any_true(v128.or(v128.load(from), v128.load(from, 16)))) return false;
  }
  for (; from < end; from++) if (load<u8>(from)) return false;
  return true;
}

/** Empties the slot's lists, and tells whether all its cells are a background of 0, as in most of a mask. */
export function isBlank(slot: usize): bool {
  const box = changetype<Box>(slot);
  const cells = slot + HEADER_BYTES;
  box.records = box.pairs = 0;
  return (
    holdsOnlyBlanks(box, firstType, firstFlip, firstBlank, cells) &&
    (secondType < 0 || holdsOnlyBlanks(box, secondType, secondFlip, secondBlank, cells + boxBytes))
  );
}

/** Rows are written in order, so what a vector writes past the end of one is overwritten. */
function loadKeys(box: Box, type: i32, flip: u32, blank: u32, from: usize, keys: usize): void {
  const cellBytes = bytesOfType(type);
  const margin = i32(isVolume);
  for (let slice = -margin; slice < box.slices + margin; slice++) {
    for (let row = -1; row <= box.rows; row++) {
      const to = rowAt(box, keys, slice, row);
      const isInGrid =
        u32(box.z + slice - box.cellsZ) < u32(box.cellSlices) &&
        u32(box.y + row - box.cellsY) < u32(box.cellRows);
      let column = -1;
      store<u32>(to - 4, blank);
      if (isInGrid) {
        convertRow(type, flip, blank, from, to + 4 * (box.cellsX - box.x), box.cellColumns);
        from += cellBytes * box.cellColumns;
        column = box.cellsX - box.x + box.cellColumns;
      }
      for (; column <= box.columns; column++) store<u32>(to + 4 * column, blank);
    }
  }
}

export function openBox(slot: usize, scratch: usize): Box {
  const box = changetype<Box>(slot);
  const cells = slot + HEADER_BYTES;
  loadKeys(box, firstType, firstFlip, firstBlank, cells, scratch);
  if (secondType >= 0) {
    loadKeys(box, secondType, secondFlip, secondBlank, cells + boxBytes, scratch + boxBytes);
  }
  box.records = box.pairs = 0;
  return box;
}

/**
 * Returns the address of a record for this pair. A pair that has left the cache gets a second
 * record, and the host adds the two.
 */
// @inline
export function recordOf(box: Box, scratch: usize, a: u32, b: u32): usize {
  const recent = scratch + 2 * boxBytes;
  const place = ((a + b * 0x85ebca6b) * 0x9e3779b1) >> (32 - RECENT_BITS);
  const first = changetype<usize>(box) + HEADER_BYTES + 2 * boxBytes;
  const known = u32At(recent, place);
  let record = first + 4 * RECORD_WORDS * known;
  if (known < box.records && load<u32>(record) == a && load<u32>(record, 4) == b) return record;
  record = first + 4 * RECORD_WORDS * box.records;
  setU32(recent, place, box.records++);
  v128.store(record, i32x4(a, b, 0, 0));
  v128.store(record, i32x4.splat(0), 16);
  return record;
}

// @inline
export function addTotal(record: usize, amount: u32): void {
  store<u64>(record, load<u64>(record, 8) + amount, 8);
}

// @inline
export function listPair(box: Box, first: u32, second: u32): void {
  const at = changetype<usize>(box) + listOffset + 8 * box.pairs++;
  store<u32>(at, first);
  store<u32>(at, second, 4);
}
