// Joins the pieces that were found in separate parts (blocks or tiles), and numbers the components
// by their first cell or point, as a call in memory does. Only pieces that touch another part's are
// held all at once; the rest stream through, a tier at a time.
import { type Bench, breathe, type Stage } from "./pipeline.js";
import type { Scratch, Shelf } from "./scratch.js";
import { distinct, placeOf, visitInOrder } from "../core/sorted.js";

/** A piece's id is its part times this, plus its number in the part, and stays below 2⁵³. */
const MAX_PIECES = 2 ** 29;
export const MAX_PARTS = 2 ** 24;

/** A part's pieces count from 1, in order of `firsts`: their first cell's place in the whole. */
interface Pieces {
  firsts: Float64Array;
  /** Needed for a `minSize`. */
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

/** An end of a pair, twice over, and at worst a root, a size and a number for it. */
const BYTES_AN_END = 36;

export class Numbering {
  readonly pieces: Shelf<Pieces>;
  readonly contacts: Shelf<{ pairs: Float64Array }>;
  /** Each piece's final number, or 0 if its component is dropped. */
  readonly numbers: Shelf<{ numbers: Float64Array }>;
  private readonly total: Shelf<{ count: Float64Array }>;
  private known?: number;

  /** A tier is a run of `partsATier` parts. All its firsts lie before those of the next. */
  constructor(
    scratch: Scratch,
    private readonly parts: number,
    private readonly partsATier: number,
    private readonly minSize: number,
  ) {
    this.pieces = scratch.shelf("pieces");
    this.contacts = scratch.shelf("contacts");
    this.numbers = scratch.shelf("numbers");
    this.total = scratch.shelf("total");
  }

  /** Known once `stage` has run. */
  get count(): number {
    return (this.known ??= this.total.read(0, "count")[0]);
  }

  stage(frees: string[]): Stage {
    const run = (_: number, bench: Bench): Promise<void> => this.number(bench);
    return {
      name: "number",
      tasks: 1,
      weight: 0.2,
      gathers: true,
      frees: ["pieces", "contacts", ...frees],
      run,
    };
  }

  private async join(bench: Bench): Promise<Forest> {
    const lists: Float64Array[] = [];
    let length = 0;
    for (let part = 0; part < this.parts; part++) {
      length += lists[lists.push(this.contacts.read(part, "pairs")) - 1].length;
      await bench.reserve("joining the parts", length * BYTES_AN_END, "use larger chunks or tiles");
      if (part % 64 === 63) await breathe();
    }
    const ends = new Float64Array(length);
    lists.reduce((at, list) => (ends.set(list, at), at + list.length), 0);
    const ids = distinct(ends);
    const roots = new Uint32Array(ids.length).map((_, at) => at);
    const rootOf = (id: number): number => {
      let node = placeOf(ids, id);
      while (roots[node] !== node) node = roots[node] = roots[roots[node]];
      return node;
    };
    for (const pairs of lists) {
      for (let at = 0; at < pairs.length; at += 2) {
        const [a, b] = [rootOf(pairs[at]), rootOf(pairs[at + 1])];
        roots[Math.max(a, b)] = Math.min(a, b);
      }
    }
    // A parent lies before its child, so it is already flat.
    for (let node = 0; node < roots.length; node++) roots[node] = roots[roots[node]];
    return { ids, roots };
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

  private async number(bench: Bench): Promise<void> {
    const { parts, partsATier, minSize } = this;
    const forest = await this.join(bench);
    const { ids, roots } = forest;
    const sums = minSize > 1 ? this.weigh(forest) : undefined;
    const given = new Float64Array(ids.length);
    let count = 0;
    for (let first = 0; first < parts; first += partsATier) {
      const [lists, sizes]: [Float64Array[], Uint32Array[]] = [[], []];
      let bytes = ids.buffer.byteLength + 20 * ids.length;
      for (let part = first; part < first + partsATier; part++) {
        lists.push(this.pieces.read(part, "firsts"));
        if (sums) sizes.push(this.pieces.read(part, "sizes"));
        bytes += 12 * lists.at(-1)!.length;
        await bench.reserve("numbering a layer of chunks", bytes, "use thinner chunks");
      }
      const nodes = lists.map((_, list) => placeOf(ids, (first + list) * MAX_PIECES));
      visitInOrder(lists, (list, at) => {
        if (ids[nodes[list]] !== (first + list) * MAX_PIECES + at + 1) {
          lists[list][at] = sums && sizes[list][at] < minSize ? 0 : ++count;
          return;
        }
        const root = roots[nodes[list]++];
        lists[list][at] = sums && sums[root] < minSize ? 0 : (given[root] ||= ++count);
      });
      lists.forEach((numbers, list) => this.numbers.write(first + list, { numbers }));
      await breathe();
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
