// Numbers the components of data that was labelled in separate parts (blocks of a grid, or tiles of
// a cloud). What a component has in one part is a piece. Pieces that touch across parts are joined,
// and components are numbered in order of their first cell or point, as a call in memory numbers them.
//
// Only the pieces that touch another part are in memory all at once. The others are read one tier at
// a time: a tier is a series of parts whose pieces all start before those of the next series.
import { dropsSomeSizes, type SizeRange } from "../core/options.js";
import { distinct, placeOf, visitInOrder } from "../core/sorted.js";
import { UnionFind } from "../core/union-find.js";
import { type Stage, type TaskContext, yieldToEventLoop } from "./schedule.js";
import type { RecordStore, Scratch } from "./scratch.js";

/** A piece's id is `part * MAX_PIECES + piece`. With these limits a float64 holds it exactly. */
const MAX_PIECES = 2 ** 29;
export const MAX_PARTS = 2 ** 24;

/**
 * The pieces of one part, numbered from 1. `firsts` holds the index of each piece's first cell or
 * point in the whole data, in increasing order.
 */
interface Pieces {
  firsts: Float64Array;
  /** The sizes are needed only if components are filtered by size. */
  sizes?: Uint32Array;
}

/** The pairs of touching pieces that one part finds. Most repeats are dropped, and the rest do no harm. */
export class Contacts {
  private readonly pairs: number[] = [];
  private readonly recent = new Float64Array(2 * 4096);

  add(part: number, piece: number, otherPart: number, otherPiece: number): void {
    const [id, otherId] = [part * MAX_PIECES + piece, otherPart * MAX_PIECES + otherPiece];
    const slot =
      2 * ((Math.imul(piece, 0x9e3779b1) + Math.imul(otherPiece + otherPart, 0x85ebca6b)) >>> 20);
    if (this.recent[slot] === id && this.recent[slot + 1] === otherId) return;
    this.recent[slot] = id;
    this.recent[slot + 1] = otherId;
    this.pairs.push(id, otherId);
  }

  toArray(): Float64Array {
    return Float64Array.from(this.pairs);
  }
}

/** The pieces that have contacts, in order of id, each with the root of its component. */
interface Forest {
  readonly ids: Float64Array;
  readonly roots: Uint32Array;
}

/** Each of a pair's two ids is held twice, and may need a root, a size and a number of its own. */
const BYTES_PER_PAIR_END = 36;

export class Numbering {
  readonly pieces: RecordStore<Pieces>;
  readonly contacts: RecordStore<{ pairs: Float64Array }>;
  /** Each piece's final number, or 0 if its component is dropped. */
  readonly numbers: RecordStore<{ numbers: Float64Array }>;
  private readonly total: RecordStore<{ count: Float64Array }>;
  private known?: number;

  constructor(
    scratch: Scratch,
    private readonly parts: number,
    private readonly partsPerTier: number,
    private readonly sizeRange: SizeRange,
  ) {
    this.pieces = scratch.recordStore("pieces");
    this.contacts = scratch.recordStore("contacts");
    this.numbers = scratch.recordStore("numbers");
    this.total = scratch.recordStore("total");
  }

  /** The number of components, which is known once `stage` has run. */
  get count(): number {
    return (this.known ??= this.total.read(0, "count")[0]);
  }

  stage(frees: string[]): Stage {
    const run = (_: number, context: TaskContext): Promise<void> => this.number(context);
    return {
      name: "number",
      tasks: 1,
      weight: 0.2,
      gathers: true,
      frees: ["pieces", "contacts", ...frees],
      run,
    };
  }

  private async join(context: TaskContext): Promise<Forest> {
    const lists: Float64Array[] = [];
    let length = 0;
    for (let part = 0; part < this.parts; part++) {
      length += lists[lists.push(this.contacts.read(part, "pairs")) - 1].length;
      await context.reserve(
        "joining the parts",
        length * BYTES_PER_PAIR_END,
        "use larger chunks or tiles",
      );
      if (part % 64 === 63) await yieldToEventLoop();
    }
    const ends = new Float64Array(length);
    lists.reduce((at, list) => (ends.set(list, at), at + list.length), 0);
    const ids = distinct(ends);
    const sets = new UnionFind(ids.length);
    for (const pairs of lists) {
      for (let at = 0; at < pairs.length; at += 2) {
        sets.unite(placeOf(ids, pairs[at]), placeOf(ids, pairs[at + 1]));
      }
    }
    return { ids, roots: sets.toRoots() };
  }

  /** The size of each component, at its root. */
  private weigh({ ids, roots }: Forest): Float64Array {
    const sums = new Float64Array(ids.length);
    for (let node = 0; node < ids.length;) {
      const part = Math.floor(ids[node] / MAX_PIECES);
      const sizes = this.pieces.read(part, "sizes");
      for (; ids[node] < (part + 1) * MAX_PIECES; node++) {
        sums[roots[node]] += sizes[ids[node] - part * MAX_PIECES - 1];
      }
    }
    return sums;
  }

  private async number(context: TaskContext): Promise<void> {
    const { parts, partsPerTier, sizeRange } = this;
    const isDropped = (size: number): boolean =>
      size < sizeRange.minSize || size > sizeRange.maxSize;
    const forest = await this.join(context);
    const { ids, roots } = forest;
    const sums = dropsSomeSizes(sizeRange) ? this.weigh(forest) : undefined;
    const given = new Float64Array(ids.length);
    let count = 0;
    for (let first = 0; first < parts; first += partsPerTier) {
      const [lists, sizes]: [Float64Array[], Uint32Array[]] = [[], []];
      let bytes = ids.buffer.byteLength + 20 * ids.length;
      for (let part = first; part < first + partsPerTier; part++) {
        lists.push(this.pieces.read(part, "firsts"));
        if (sums) sizes.push(this.pieces.read(part, "sizes"));
        bytes += 12 * lists.at(-1)!.length;
        await context.reserve("numbering a layer of chunks", bytes, "use thinner chunks");
      }
      const nodes = lists.map((_, list) => placeOf(ids, (first + list) * MAX_PIECES));
      visitInOrder(lists, (list, at) => {
        if (ids[nodes[list]] !== (first + list) * MAX_PIECES + at + 1) {
          lists[list][at] = sums && isDropped(sizes[list][at]) ? 0 : ++count;
          return;
        }
        const root = roots[nodes[list]++];
        lists[list][at] = sums && isDropped(sums[root]) ? 0 : (given[root] ||= ++count);
      });
      lists.forEach((numbers, list) => this.numbers.write(first + list, { numbers }));
      await yieldToEventLoop();
    }
    this.total.write(0, { count: Float64Array.of(count) });
  }
}

export function labelTypeFor(count: number): "uint32" | "uint64" {
  return count < 2 ** 32 ? "uint32" : "uint64";
}

/** Replaces each piece by its number, in place unless the labels need 64 bits. */
export function renumber(
  pieces: Uint32Array,
  numbers: Float64Array,
  count: number,
): Uint32Array | BigUint64Array {
  const low = new Uint32Array(numbers.length + 1);
  low.set(numbers, 1);
  if (labelTypeFor(count) === "uint32") {
    for (let at = 0; at < pieces.length; at++) pieces[at] = low[pieces[at]];
    return pieces;
  }
  const high = low.map((_, piece) => (piece === 0 ? 0 : numbers[piece - 1] / 2 ** 32));
  const halves = new Uint32Array(2 * pieces.length);
  for (let at = 0; at < pieces.length; at++) {
    halves[2 * at] = low[pieces[at]];
    halves[2 * at + 1] = high[pieces[at]];
  }
  return new BigUint64Array(halves.buffer);
}
