// Writes the runs' labels to cells, a slab at a time.
import { u32At } from "../../cpu/kernels/access";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, slabCells } from "../../cpu/kernels/pack";
import { blank, foreground, paintTable, runs, slabRuns, starts } from "./uniforms";

/**
 * For four cells, by their 4 bits of foreground and 4 of starts: the shuffle that turns the labels
 * of four runs, from the first cell's on, into the labels of the cells.
 */
export function preparePaint(): void {
  for (let pattern: u32 = 0; pattern < 256; pattern++) {
    for (let cell: u32 = 0; cell < 4; cell++) {
      const run = popcnt((pattern >> 4) & ((2 << cell) - 2));
      const bytes = (pattern >> cell) & 1 ? 0x03020100 + 0x04040404 * run : 0x80808080;
      store<u32>(paintTable + 16 * pattern + 4 * cell, bytes);
    }
  }
}

// @inline
function paintFour(to: usize, table: usize, run: usize, heads: u32, pattern: u32, upTo: u32): void {
  const labels = v128.load(run + (popcnt(heads & upTo) << 2));
  v128.store(to, i8x16.swizzle(labels, v128.load(table + (pattern & 0xff0))));
}

export function paintSlab(slab: u32, to: usize): void {
  const table = paintTable;
  const mask = foreground + slab * (SLAB_CELLS >> 3);
  const firsts = starts + slab * (SLAB_CELLS >> 3);
  let run = runs + ((u32At(slabRuns, slab) - 1) << 2);
  for (let at: u32 = 0, end = (slabCells(slab) + 7) >> 3; at < end; at += 2, to += 64) {
    const filled: u32 = load<u16>(mask + at);
    const heads: u32 = load<u16>(firsts + at);
    // All background, or all one run.
    if ((((filled + 1) & 0xffff) | heads) >> 1 == 0) {
      run += heads << 2;
      const label = v128.and(v128.load32_splat(run), i32x4.splat(-(filled & 1)));
      v128.store(to, label);
      v128.store(to, label, 16);
      v128.store(to, label, 32);
      v128.store(to, label, 48);
      continue;
    }
    // Each byte of these is the pattern of four cells.
    const even = (filled & 0x0f0f) | ((heads & 0x0f0f) << 4);
    const odd = ((filled & 0xf0f0) >> 4) | (heads & 0xf0f0);
    paintFour(to, table, run, heads, even << 4, 0x1);
    paintFour(to + 16, table, run, heads, odd << 4, 0x1f);
    paintFour(to + 32, table, run, heads, even >> 4, 0x1ff);
    paintFour(to + 48, table, run, heads, odd >> 4, 0x1fff);
    run += popcnt(heads) << 2;
  }
}

function eraseAs<T>(count: u32, values: usize, painted: usize): void {
  const erased = load<T>(blank);
  for (let cell: u32 = 0; cell < count; cell++, values += sizeof<T>()) {
    store<T>(values, select<T>(erased, load<T>(values), u32At(painted, cell)));
  }
}

/** Blanks the cells in the slot that have a label. */
export function eraseSlab(slab: u32, slot: usize, scratch: usize): void {
  paintSlab(slab, scratch);
  if (cellShift == 0) eraseAs<u8>(slabCells(slab), slot, scratch);
  else if (cellShift == 1) eraseAs<u16>(slabCells(slab), slot, scratch);
  else if (cellShift == 2) eraseAs<u32>(slabCells(slab), slot, scratch);
  else eraseAs<u64>(slabCells(slab), slot, scratch);
}

// @inline
function eightUnlabelled(labels: usize): v128 {
  const zero = i32x4.splat(0);
  return i16x8.narrow_i32x4_s(
    i32x4.eq(v128.load(labels), zero),
    i32x4.eq(v128.load(labels, 16), zero),
  );
}

/** A byte per cell: 1 where it has no label. */
export function fillSlab(slab: u32, slot: usize, labels: usize): void {
  paintSlab(slab, labels);
  for (const end = slot + slabCells(slab); slot < end; slot += 16, labels += 64) {
    const flags = i8x16.narrow_i16x8_s(eightUnlabelled(labels), eightUnlabelled(labels + 32));
    v128.store(slot, i8x16.neg(flags));
  }
}
