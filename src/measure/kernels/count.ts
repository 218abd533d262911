// The kinds of counting in `tally.ts` that look at windows, applied to the positions of one box.
import { setU32, u32At } from "../../cpu/kernels/access";
import { addTotal, Box, isBlank, openBox, recordOf, rowAt, rowPitch, slicePitch } from "./box";
import {
  adjacency,
  boxBytes,
  depth,
  firstBlank,
  height,
  isVolume,
  weights,
  width,
} from "./uniforms";

// @inline
function cornerCount(): u32 {
  return isVolume ? 8 : 4;
}

/** A bit for each of `count` positions, four at most, that `flags` marks. */
// @inline
function lanesOf(flags: v128, count: i32): i32 {
  return i32x4.bitmask(flags) & ((1 << min(count, 4)) - 1);
}

/** The bytes from a window's last cell back to the one whose bits for z, y and x are `corner`. */
// @inline
function backTo(box: Box, corner: u32): usize {
  return (corner >> 2) * slicePitch(box) + ((corner >> 1) & 1) * rowPitch(box) + (corner & 1) * 4;
}

/** Makes the cell at this address the record's widest if its radius is larger, or as large and the cell earlier. */
function widenThroat(box: Box, record: usize, scratch: usize, at: usize): void {
  const radius = load<u32>(at + boxBytes);
  if (radius < u32At(record, 2)) return;
  const line = u32((at - scratch) / rowPitch(box));
  const z = isVolume ? box.z + line / (box.rows + 2) - 1 : 0;
  const y = box.y + (line % (box.rows + 2)) - 1;
  const cell: u32 =
    (z * height + y) * width + box.x + u32((at - scratch - line * rowPitch(box)) / 4) - 1;
  if (radius == u32At(record, 2) && ~cell <= u32At(record, 3)) return;
  setU32(record, 2, radius);
  setU32(record, 3, ~cell);
}

function countPairs(box: Box, scratch: usize, one: u32, other: u32, findsThroats: bool): void {
  const blank = i32x4.splat(firstBlank);
  const isFace = popcnt(one ^ other) == 1;
  const faceWord = 6 - ctz(one ^ other);
  for (let line = 0; line < box.slices * box.rows; line++) {
    const row = rowAt(box, scratch, line / box.rows, line % box.rows);
    const first = row - backTo(box, one);
    const second = row - backTo(box, other);
    for (let x = 0, columns = box.columns; x < columns; x += 4) {
      const a = v128.load(first + 4 * x);
      const b = v128.load(second + 4 * x);
      const touch = v128.and(i32x4.ne(a, b), v128.and(i32x4.ne(a, blank), i32x4.ne(b, blank)));
      if (!v128.any_true(touch)) continue;
      for (let lanes = lanesOf(touch, columns - x); lanes; lanes &= lanes - 1) {
        const own = u32At(first, x + ctz(lanes));
        const next = u32At(second, x + ctz(lanes));
        const record = recordOf(box, scratch, min(own, next), max(own, next));
        if (findsThroats) {
          widenThroat(box, record, scratch, first + 4 * (x + ctz(lanes)));
          widenThroat(box, record, scratch, second + 4 * (x + ctz(lanes)));
        } else addTotal(record, 1);
        const side = findsThroats && own < next ? -1 : 1;
        if (isFace) setU32(record, faceWord, u32At(record, faceWord) + side);
      }
    }
  }
}

/** Taking only pairs of corners that share no bit counts each direction once. */
function countDirections(slot: usize, scratch: usize, findsThroats: bool): void {
  if (isBlank(slot)) return;
  const box = openBox(slot, scratch);
  for (let other: u32 = 1; other < cornerCount(); other++) {
    for (let one: u32 = 0; one < other; one++) {
      if (!(one & other) && popcnt(one | other) <= adjacency)
        countPairs(box, scratch, one, other, findsThroats);
    }
  }
}

export function countContacts(_: u32, slot: usize, scratch: usize): void {
  countDirections(slot, scratch, false);
}

/** The second grid holds the bits of distances. After its keys, a record has the words of `THROAT_WORDS`. */
export function countThroats(_: u32, slot: usize, scratch: usize): void {
  countDirections(slot, scratch, true);
}

export function countRims(_: u32, slot: usize, scratch: usize): void {
  const box = openBox(slot, scratch);
  for (let corner: u32 = 1; corner < cornerCount(); corner *= 2) {
    const back = backTo(box, corner);
    for (let line = 0; line < box.slices * box.rows; line++) {
      let at = rowAt(box, scratch, line / box.rows, line % box.rows);
      for (const end = at + 4 * box.columns; at < end; at += 4) {
        const isOutside = load<u32>(at) == firstBlank;
        if (isOutside == (load<u32>(at - back) == firstBlank)) continue;
        const inner = load<u32>(isOutside ? at - back : at);
        const outer = load<u32>((isOutside ? at : at - back) + boxBytes);
        addTotal(recordOf(box, scratch, inner, outer), 1);
      }
    }
  }
}

/** The keys of a window's slice, in the order of their corners. */
// @inline
function squareAt(at: usize, up: usize): v128 {
  return i32x4.shuffle(v128.load64_zero(at - 4), v128.load64_zero(at - up - 4), 1, 0, 5, 4);
}

// @inline
function patternOf(near: v128, far: v128, key: u32): u32 {
  const keys = i32x4.splat(key);
  return i32x4.bitmask(i32x4.eq(near, keys)) | (i32x4.bitmask(i32x4.eq(far, keys)) << 4);
}

/** The corners of a window that lie outside along one axis. Those of `behind` lie one cell back. */
// @inline
function outsideAlong(position: i32, length: i32, behind: u32): u32 {
  return select<u32>(behind, 0, position == 0) | select<u32>(~behind, 0, position == length);
}

// @inline
function addWindow(box: Box, scratch: usize, at: usize, outside: u32): void {
  const near = squareAt(at, rowPitch(box));
  const far = squareAt(at - slicePitch(box), rowPitch(box));
  const corners: u32 = (1 << cornerCount()) - 1;
  for (let open = corners & ~patternOf(near, far, firstBlank); open;) {
    const key = load<u32>(at - backTo(box, ctz(open)));
    const pattern = patternOf(near, far, key) & corners;
    const record = recordOf(box, scratch, key, 0);
    addTotal(record, u32At(weights, 2 * pattern));
    setU32(record, 4, u32At(record, 4) + u32At(weights, 2 * pattern + 1));
    if (outside & corners) {
      // The crossings between two sets of corners are in the surface of each, but not in that of their union.
      const both = u32At(weights, 2 * pattern) + u32At(weights, 2 * (outside & corners));
      const union = u32At(weights, 2 * (pattern | (outside & corners)));
      addTotal(recordOf(box, scratch, key, 1), (both - union) >> 1);
    }
    open &= ~pattern;
  }
}

// @inline
function differsInSquare(at: usize, up: usize, keys: v128): v128 {
  const own = v128.or(v128.xor(v128.load(at), keys), v128.xor(v128.load(at - 4), keys));
  const above = v128.or(v128.xor(v128.load(at - up), keys), v128.xor(v128.load(at - up - 4), keys));
  return v128.or(own, above);
}

/** A window whose keys are all equal adds nothing, which is the usual case. */
export function countShapes(_: u32, slot: usize, scratch: usize): void {
  if (isBlank(slot)) return;
  const box = openBox(slot, scratch);
  const up = rowPitch(box);
  const back = slicePitch(box);
  for (let line = 0; line < box.slices * box.rows; line++) {
    const row = rowAt(box, scratch, line / box.rows, line % box.rows);
    const outside =
      outsideAlong(box.y + (line % box.rows), height, 0xcc) |
      (isVolume ? outsideAlong(box.z + line / box.rows, depth, 0xf0) : 0);
    for (let x = 0, columns = box.columns; x < columns; x += 4) {
      const at = row + 4 * x;
      let differs = differsInSquare(at, up, v128.load(at));
      if (back) differs = v128.or(differs, differsInSquare(at - back, up, v128.load(at)));
      if (!v128.any_true(differs)) continue;
      const mixed = i32x4.ne(differs, i32x4.splat(0));
      for (let lanes = lanesOf(mixed, columns - x); lanes; lanes &= lanes - 1) {
        const beside = outsideAlong(box.x + x + ctz(lanes), width, 0xaa);
        addWindow(box, scratch, at + 4 * ctz(lanes), outside | beside);
      }
    }
  }
}
