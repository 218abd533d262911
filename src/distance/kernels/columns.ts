// The first axis. A column is a line of cells along it, and its marks are its sites or, with
// `multiLabel`, its changes of value. For each group of 24 layers and each column, three i32 hold
// the marks as bits, the last mark before the group, and the first mark after it. So any layer's
// distances along the columns follow at once, and no grid-sized array of them is ever stored.
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { bitsAt, cellShift, packForeground, packUnequal, slabCells } from "../../cpu/kernels/pack";
import { CEILING, GROUP_LAYERS, STRIP_COLUMNS } from "./layout";
import { parabolaOver, stepsToCeiling } from "./line";
import {
  changes,
  columnBytes,
  columns,
  foreground,
  layerChanges,
  layers,
  layerWeight,
  multiLabel,
  rows,
  width,
  wrapsLayers,
} from "./uniforms";

/** The position that stands for a missing mark. It is more than twice the longest axis away. */
const FAR: i32 = 1 << 29;

export function packMask(slab: u32, slot: usize): void {
  packForeground(slot, slabCells(slab), foreground + slab * (SLAB_CELLS >> 3));
}

/** The slot holds a slab, and then the cell before each of its cells. */
export function packChanges(slab: u32, slot: usize): void {
  const before = slot + (SLAB_CELLS << cellShift);
  packUnequal(slot, before, 16, slabCells(slab), changes + slab * (SLAB_CELLS >> 3));
}

// @inline
function groupAt(group: i32, column: i32): usize {
  return columns + 3 * group * columnBytes + 4 * column;
}

/**
 * Returns the layer of the highest set bit, or `otherwise` if none is set. `base` is the group's
 * first layer minus 127.
 */
// @inline
function lastMark(marks: v128, base: v128, otherwise: v128): v128 {
  const layer = i32x4.add(i32x4.shr_u(f32x4.convert_i32x4_s(marks), 23), base);
  return v128.bitselect(otherwise, layer, i32x4.eq(marks, i32x4.splat(0)));
}

// @inline
function firstMark(marks: v128, base: v128, otherwise: v128): v128 {
  return lastMark(v128.and(marks, i32x4.neg(marks)), base, otherwise);
}

/** All ones in the lanes whose bit is set. */
// @inline
function lanesOf(bits: v128, laneBits: v128): v128 {
  return i32x4.eq(v128.and(bits, laneBits), laneBits);
}

function gatherMarks(group: i32, first: i32, end: i32): void {
  const mask = multiLabel ? layerChanges : foreground;
  const flip: u32 = multiLabel ? 0 : -1;
  const layerCells = rows * width;
  const top = group * GROUP_LAYERS;
  const kept = i32x4.splat(multiLabel && !wrapsLayers && group == 0 ? -2 : -1);
  for (let column = first; column < end; column += 16) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let layer = min(top + GROUP_LAYERS, layers) - 1; layer >= top; layer--) {
      const bits = i32x4.splat(u32(bitsAt(mask, layer * layerCells + column)) ^ flip);
      a = i32x4.sub(i32x4.add(a, a), lanesOf(bits, i32x4(0x1, 0x2, 0x4, 0x8)));
      b = i32x4.sub(i32x4.add(b, b), lanesOf(bits, i32x4(0x10, 0x20, 0x40, 0x80)));
      c = i32x4.sub(i32x4.add(c, c), lanesOf(bits, i32x4(0x100, 0x200, 0x400, 0x800)));
      d = i32x4.sub(i32x4.add(d, d), lanesOf(bits, i32x4(0x1000, 0x2000, 0x4000, 0x8000)));
    }
    const to = groupAt(group, column);
    v128.store(to, v128.and(a, kept));
    v128.store(to, v128.and(b, kept), 16);
    v128.store(to, v128.and(c, kept), 32);
    v128.store(to, v128.and(d, kept), 48);
  }
}

/** Carries marks from group to group, forward or backward. `carry` has an i32 per column. */
function carryMarks(first: i32, end: i32, carry: usize, forward: bool): void {
  const groups = (layers + GROUP_LAYERS - 1) / GROUP_LAYERS;
  const target = forward ? columnBytes : 2 * columnBytes;
  const bytes = usize(4 * (end - first));
  for (let at: usize = 0; at < bytes; at += 4) store<i32>(carry + at, forward ? -FAR : FAR);
  for (let lap = 0; lap <= i32(wrapsLayers); lap++) {
    for (let step = 0; step < groups; step++) {
      const group = forward ? step : groups - 1 - step;
      const base = i32x4.splat(group * GROUP_LAYERS - 127);
      const shift = i32x4.splat(step < groups - 1 ? 0 : forward ? -layers : layers);
      const from = groupAt(group, first);
      for (let at: usize = 0; at < bytes; at += 16) {
        const marks = v128.load(from + at);
        const known = v128.load(carry + at);
        v128.store(from + at + target, known);
        const next = forward ? lastMark(marks, base, known) : firstMark(marks, base, known);
        v128.store(carry + at, i32x4.add(next, shift));
      }
    }
  }
}

export function indexColumns(strip: i32, _slot: usize, scratch: usize): void {
  const first = strip * STRIP_COLUMNS;
  const end = min(first + STRIP_COLUMNS, (rows * width + 3) & ~3);
  for (let group = 0; group * GROUP_LAYERS < layers; group++) gatherMarks(group, first, end);
  carryMarks(first, end, scratch, true);
  carryMarks(first, end, scratch, false);
}

/** Of two equally near sites the one in the lower layer wins, also across a wrapped edge. */
// @inline
function nearerSite(before: v128, after: v128, back: v128, ahead: v128): v128 {
  const count = i32x4.splat(layers);
  before = i32x4.add(before, v128.and(count, i32x4.lt_s(before, i32x4.splat(0))));
  after = i32x4.sub(after, v128.and(count, i32x4.ge_s(after, count)));
  const unequal = v128.bitselect(before, after, i32x4.lt_s(back, ahead));
  return v128.bitselect(i32x4.min_s(before, after), unequal, i32x4.eq(back, ahead));
}

// @inline
function storePrecisePair(to: usize, apart: v128): void {
  const steps = f64x2.convert_low_i32x4_s(apart);
  const squares = f64x2.mul(f64x2.mul(steps, steps), f64x2.splat(layerWeight));
  const isFar = i64x2.extend_low_i32x4_s(i32x4.gt_s(apart, i32x4.splat(FAR >> 1)));
  v128.store(to, v128.bitselect(f64x2.splat(Infinity), squares, isFar));
}

/** Writes a row's squared distances along its columns and, in float64, the layer of each site. */
export function measureColumns<T>(layer: i32, row: i32, heights: usize, sites: usize): void {
  const group = layer / GROUP_LAYERS;
  const place = layer % GROUP_LAYERS;
  const isByValue = multiLabel;
  const from = groupAt(group, row * width);
  const part = columnBytes;
  const base = i32x4.splat(group * GROUP_LAYERS - 127);
  const earlier = i32x4.splat((2 << place) - 1);
  const later = i32x4.splat(-1 << (place + i32(isByValue)));
  const here = i32x4.splat(layer);
  // A change of value lies between a layer and the one before it.
  const hereForBack = i32x4.splat(layer + i32(isByValue));
  const weight = i32x4.splat(i32(layerWeight));
  const most = stepsToCeiling(layerWeight);
  for (let at: usize = 0, end = usize(4 * width); at < end; at += 16) {
    const marks = v128.load(from + at);
    const before = lastMark(v128.and(marks, earlier), base, v128.load(from + at + part));
    const after = firstMark(v128.and(marks, later), base, v128.load(from + at + 2 * part));
    const back = i32x4.sub(hereForBack, before);
    const ahead = i32x4.sub(after, here);
    let apart = i32x4.min_s(back, ahead);
    if (isByValue) {
      const bits = u32(bitsAt(foreground, (layer * rows + row) * width + u32(at >> 2)));
      apart = v128.and(apart, lanesOf(i32x4.splat(bits), i32x4(1, 2, 4, 8)));
    }
    if (sizeof<T>() == 4) {
      v128.store(
        heights + at,
        i32x4.min_u(parabolaOver(apart, most, weight), i32x4.splat(CEILING)),
      );
    } else {
      storePrecisePair(heights + 2 * at, apart);
      storePrecisePair(heights + 2 * at + 16, i32x4.shuffle(apart, apart, 2, 3, 2, 3));
      v128.store(sites + at, nearerSite(before, after, back, ahead));
    }
  }
}
