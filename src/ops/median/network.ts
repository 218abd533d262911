// Builds a network of comparators that gives the medians of a few windows, one below the other.
// Neighbouring windows share most of their rows, so those are sorted and merged once, and values that
// can no longer be a median are dropped on the way, as in Adams's separable sorting networks.
import { cellsIn } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";

/** Wires are numbered: first the inputs, in C order of `Network.inputs`, and then the comparators' results. */
export interface Comparator {
  readonly a: number;
  readonly b: number;
  /** The wires of the lesser and of the greater value, where those are needed. */
  readonly low?: number;
  readonly high?: number;
}

export interface Network {
  /** The size of the box that all the windows cover. */
  readonly inputs: Triple;
  readonly comparators: readonly Comparator[];
  /** The wire of each window's median. */
  readonly medians: readonly number[];
}

/** The sorted values of some rows that may still be the median, and how many lesser ones were dropped. */
interface Candidates {
  readonly wires: readonly number[];
  readonly dropped: number;
  readonly firstRow: number;
  readonly endRow: number;
}

const everyOther = (wires: readonly number[], first: number): number[] =>
  wires.filter((_, at) => at % 2 === first);

class Builder {
  /** By their two inputs, so that asking for the same work twice adds nothing. */
  readonly comparators = new Map<string, Required<Comparator>>();

  constructor(private readonly inputs: Triple) {}

  /** Batcher's odd-even merge, for sorted lists of any lengths. */
  merge(first: readonly number[], second: readonly number[]): number[] {
    if (first.length === 0 || second.length === 0) return [...first, ...second];
    if (first.length + second.length === 2) return this.compare(first[0], second[0]);
    const [even, odd] = [0, 1].map((at) =>
      this.merge(everyOther(first, at), everyOther(second, at)),
    );
    const merged = [even[0]];
    for (let at = 0; at < odd.length || at + 1 < even.length; at++) {
      const pair = [odd[at], even[at + 1]].filter((wire) => wire !== undefined);
      merged.push(...(pair.length === 2 ? this.compare(pair[0], pair[1]) : pair));
    }
    return merged;
  }

  /** The inputs of some rows, in all slices. */
  sortRows(first: number, end: number): number[] {
    if (end - first > 1) {
      const middle = (first + end) >> 1;
      return this.merge(this.sortRows(first, middle), this.sortRows(middle, end));
    }
    const [depth, height, width] = this.inputs;
    const wireAt = (at: number): number =>
      (Math.floor(at / width) * height + first) * width + (at % width);
    return this.sort(Array.from({ length: (end - first) * depth * width }, (_, at) => wireAt(at)));
  }

  private sort(wires: number[]): number[] {
    if (wires.length < 2) return wires;
    const half = wires.length >> 1;
    return this.merge(this.sort(wires.slice(0, half)), this.sort(wires.slice(half)));
  }

  private compare(a: number, b: number): number[] {
    const [key, next] = [`${a} ${b}`, cellsIn(this.inputs) + 2 * this.comparators.size];
    if (!this.comparators.has(key)) this.comparators.set(key, { a, b, low: next, high: next + 1 });
    const { low, high } = this.comparators.get(key)!;
    return [low, high];
  }
}

function withoutUnused(all: Required<Comparator>[], medians: readonly number[]): Comparator[] {
  const needed = new Set(medians);
  const ifNeeded = (wire: number): number | undefined => (needed.has(wire) ? wire : undefined);
  const kept: Comparator[] = [];
  for (const { a, b, low, high } of all.reverse()) {
    if (!needed.has(low) && !needed.has(high)) continue;
    kept.push({ a, b, low: ifNeeded(low), high: ifNeeded(high) });
    needed.add(a).add(b);
  }
  return kept.reverse();
}

/** The network for `count` windows, which is a power of two. */
export function medianNetwork(window: Triple, count: number): Network {
  const [depth, height, width] = window;
  const inputs: Triple = [depth, height + count - 1, width];
  const builder = new Builder(inputs);

  function extend(known: Candidates | undefined, firstRow: number, endRow: number): Candidates {
    const added = known
      ? builder.merge(
          builder.sortRows(firstRow, known.firstRow),
          builder.sortRows(known.endRow, endRow),
        )
      : builder.sortRows(firstRow, endRow);
    const wires = builder.merge(known?.wires ?? [], added);
    const rank = (cellsIn(window) >> 1) - (known?.dropped ?? 0);
    const toCome = (height - (endRow - firstRow)) * depth * width;
    const least = Math.max(rank - toCome, 0);
    return {
      wires: wires.slice(least, rank + 1),
      dropped: (known?.dropped ?? 0) + least,
      firstRow,
      endRow,
    };
  }

  /** Takes in the rows that all windows from `first` up to `end` share, and goes on with each half. */
  function mediansOf(first: number, end: number, known?: Candidates): number[] {
    const shared = end - first <= height ? extend(known, end - 1, first + height) : undefined;
    if (end - first === 1) return [...shared!.wires];
    const middle = (first + end) / 2;
    return [...mediansOf(first, middle, shared), ...mediansOf(middle, end, shared)];
  }

  const medians = mediansOf(0, count);
  return {
    inputs,
    comparators: withoutUnused([...builder.comparators.values()], medians),
    medians,
  };
}
