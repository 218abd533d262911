// A tally holds sums for each pair of keys that occurs. Its records are those of `RECORD_WORDS`.
import type { Box } from "../core/boxes.js";
import { allocate } from "../core/dtype.js";
import type { GridLayout, Triple } from "../core/grid.js";
import { RECORD_WORDS } from "./kernels/layout.js";
import { orderBy } from "./order.js";

/**
 * What is counted. All but `overlaps` look at windows: the 2 × 2 (× 2) cells that end at a position.
 *
 * - `overlaps`: the cells of each key of one grid and key of another.
 * - `contacts`: the touching cells of two keys, and the faces among them across z, y and x.
 * - `shapes`: a key's surface and Euler number by `weights`; on the GPU also a second grid's peak in it.
 *   A record whose second key is 1 has the part of that surface which lies against the outside.
 * - `rims`: the faces between a key of the first grid and its background, by the second's key there.
 */
export type Counting =
  | { readonly kind: "overlaps" | "rims" }
  | { readonly kind: "contacts"; readonly adjacency: number }
  | { readonly kind: "shapes"; readonly weights: Int32Array };

/** Windows reach one position beyond the last cell, so that they see every side of the outside. */
export function positionsOf({ size, shape }: GridLayout, { kind }: Counting): Box {
  const more = kind === "shapes" || kind === "rims" ? 1 : 0;
  const depth = shape.length === 3 ? size[0] + more : 1;
  return { start: [0, 0, 0], size: [depth, size[1] + more, size[2] + more] };
}

/** The cells of a grid that lie in a box of positions or next to it. */
export function cellsAround({ start, size }: Box, gridSize: Triple): Box {
  const [z, y, x] = start.map((at) => Math.max(at - 1, 0));
  const side = (low: number, axis: number): number =>
    Math.min(start[axis] + size[axis] + 1, gridSize[axis]) - low;
  return { start: [z, y, x], size: [side(z, 0), side(y, 1), side(x, 2)] };
}

export function joinWords(parts: readonly Uint32Array[]): Uint32Array {
  const joined = allocate(
    "uint32",
    parts.reduce((length, part) => length + part.length, 0),
  );
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return joined;
}

/** One word of each record. */
export function wordOf(records: Uint32Array, word: number, width = RECORD_WORDS): Uint32Array {
  const column = allocate("uint32", records.length / width);
  for (let row = 0; row < column.length; row++) column[row] = records[row * width + word];
  return column;
}

/** The 64-bit sum of each record. */
export function totalsOf(records: Uint32Array): Float64Array {
  const totals = allocate("float64", records.length / RECORD_WORDS);
  for (let row = 0, at = 2; row < totals.length; row++, at += RECORD_WORDS) {
    totals[row] = records[at] + records[at + 1] * 2 ** 32;
  }
  return totals;
}

/** The two keys and the sum of each record. */
export interface PairColumns {
  readonly a: Uint32Array;
  readonly b: Uint32Array;
  readonly size: Float64Array;
}

export function pairColumnsOf(records: Uint32Array): PairColumns {
  return { a: wordOf(records, 0), b: wordOf(records, 1), size: totalsOf(records) };
}

// Records are read as signed words, which V8 keeps as integers.

function isSamePair(one: Int32Array, at: number, other: Int32Array, otherAt: number): boolean {
  return one[at] === other[otherAt] && one[at + 1] === other[otherAt + 1];
}

function copyRecord(into: Int32Array, to: number, source: Int32Array, from: number): void {
  into[to] = source[from];
  into[to + 1] = source[from + 1];
  into[to + 2] = source[from + 2];
  into[to + 3] = source[from + 3];
  into[to + 4] = source[from + 4];
  into[to + 5] = source[from + 5];
  into[to + 6] = source[from + 6];
}

function addRecord(
  into: Int32Array,
  to: number,
  source: Int32Array,
  from: number,
  takesPeak: boolean,
): void {
  const low = (into[to + 2] + source[from + 2]) | 0;
  into[to + 2] = low;
  into[to + 3] += source[from + 3] + Number(low >>> 0 < source[from + 2] >>> 0);
  into[to + 4] += source[from + 4];
  into[to + 5] += source[from + 5];
  const added = source[from + 6];
  into[to + 6] = takesPeak ? Math.max(into[to + 6], added) : into[to + 6] + added;
}

/** Adds up the records of each pair, which `order` brings together. Returns the words written. */
function addUp(
  records: Int32Array,
  order: Uint32Array,
  merged: Int32Array,
  takesPeak: boolean,
): number {
  let to = -RECORD_WORDS;
  for (let at = 0; at < order.length; at++) {
    const from = order[at] * RECORD_WORDS;
    if (to >= 0 && isSamePair(merged, to, records, from))
      addRecord(merged, to, records, from, takesPeak);
    else copyRecord(merged, (to += RECORD_WORDS), records, from);
  }
  return to + RECORD_WORDS;
}

/** Records wait to be merged until they outnumber the merged ones by this many words. */
const WAITING_WORDS = 2 ** 23;
const MOST_RECENT_BITS = 16;

/** Adds up the records of a grid's parts. Its memory follows the pairs that occur. */
export class Tally {
  private records: Int32Array = new Int32Array(0);
  private length = 0;
  /** The length at which the records are merged. */
  private limit = WAITING_WORDS;
  /** A hash table of where each pair's record may be. Consecutive parts share many pairs. */
  private recent = new Uint32Array(0);
  private readonly takesPeak: boolean;

  constructor({ kind }: Counting) {
    this.takesPeak = kind === "shapes";
  }

  /** Adds a part's records, and keeps no reference to `part`. */
  add(part: Uint32Array): void {
    const source = new Int32Array(part.buffer, part.byteOffset, part.length);
    if (this.length + source.length > this.records.length) this.grow(source.length);
    const { records, recent, takesPeak } = this;
    const shift = Math.clz32(recent.length) + 1;
    let { length } = this;
    for (let from = 0; from < source.length; from += RECORD_WORDS) {
      const place =
        Math.imul(source[from] + Math.imul(source[from + 1], 0x85ebca6b), 0x9e3779b1) >>> shift;
      const known = recent[place];
      if (known < length && isSamePair(records, known, source, from)) {
        addRecord(records, known, source, from, takesPeak);
      } else {
        copyRecord(records, (recent[place] = length), source, from);
        length += RECORD_WORDS;
      }
    }
    this.length = length;
    if (length > this.limit) this.merge();
  }

  private grow(more: number): void {
    // Memory costs time only when it is written, so growing in a few large steps is cheapest.
    const records = allocate("int32", Math.min(16 * (this.length + more), this.limit + more));
    records.set(this.records.subarray(0, this.length));
    this.records = records;
    const bits = Math.min(Math.ceil(Math.log2(records.length)), MOST_RECENT_BITS);
    if (this.recent.length < 2 ** bits) this.recent = new Uint32Array(2 ** bits);
  }

  /** Returns one record for each pair, sorted by pair. */
  merge(): Uint32Array {
    const { records, takesPeak } = this;
    const all = new Uint32Array(records.buffer, 0, this.length);
    const order = orderBy(wordOf(all, 0), wordOf(all, 1));
    this.records = allocate("int32", all.length);
    this.length = addUp(records, order, this.records, takesPeak);
    this.limit = 2 * this.length + WAITING_WORDS;
    return new Uint32Array(this.records.buffer, 0, this.length);
  }
}
