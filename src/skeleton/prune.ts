// Takes short end branches off a skeleton. Only simple pixels go, so the topology stays.
import type { Triple } from "../core/grid.js";
import {
  CENTRE,
  linkPixels,
  moveLengths,
  PAUSE_BITS,
  type Pause,
  type PixelGraph,
} from "./graph.js";
import { PriorityQueue } from "./queue.js";
import type { Thinned } from "./rounds.js";

// Sets of directions, with a bit for each. An octal digit is a row of the box.
const FACES = 0o020_252_020;
const FACES_AND_EDGES = 0o272_757_272;

const alongX = (set: number): number => ((set & 0o333_333_333) << 1) | ((set & 0o666_666_666) >> 1);
const alongY = (set: number): number => ((set & 0o077_077_077) << 3) | ((set & 0o770_770_770) >> 3);
const alongZ = (set: number): number => (set << 9) | (set >> 9);

function grownByFaces(set: number): number {
  return set | alongX(set) | alongY(set) | alongZ(set);
}

function grownByCorners(set: number): number {
  const rows = set | alongX(set);
  const slices = rows | alongY(rows);
  return slices | alongZ(slices);
}

/** Whether there are `members`, and all of them lie in one piece of `within`. */
function areConnected(members: number, within: number, grow: (set: number) => number): boolean {
  let piece = members & -members;
  for (let before = 0; piece !== before; piece = grow(piece) & within) before = piece;
  return members !== 0 && (members & ~piece) === 0;
}

function isSimple(around: number): boolean {
  return (
    areConnected(around, around, grownByCorners) &&
    areConnected(~around & FACES, ~around & FACES_AND_EDGES, grownByFaces)
  );
}

const withoutLowest = (set: number): number => set & (set - 1);
const isEnd = (around: number): boolean => around !== 0 && withoutLowest(around) === 0;

/** A branch that is as long as the limit stays, however the radius was rounded to float32. */
const ROUNDING = 1 - 1e-6;

class Pruning {
  /** For each node, the directions in which a neighbour remains. */
  readonly around: Int32Array;
  readonly isRemoved: Uint8Array;
  /** The nodes that have become ends, or were ends from the start. */
  readonly ends: number[] = [];
  /** Where the last `shortLength` stopped. */
  private junction = 0;

  constructor(
    private readonly graph: PixelGraph,
    private readonly radii: Float32Array,
    private readonly lengths: Float64Array,
    private readonly factor: number,
  ) {
    const { starts, directions } = graph;
    const around = (this.around = new Int32Array(radii.length));
    this.isRemoved = new Uint8Array(radii.length);
    for (let node = 0; node < around.length; node++) {
      for (let link = starts[node]; link < starts[node + 1]; link++)
        around[node] |= 1 << directions[link];
      if (isEnd(around[node])) this.ends.push(node);
    }
  }

  /** The length of the branch from an end to its junction, or `Infinity` if it is to stay. */
  shortLength(end: number): number {
    const { around, graph } = this;
    if (!isEnd(around[end])) return Infinity;
    let node = end;
    let onward = around[end];
    let length = 0;
    while (isEnd(onward)) {
      const link = this.linkOf(node, onward);
      node = graph.targets[link];
      length += this.lengths[graph.directions[link]];
      onward = around[node] & ~(1 << (2 * CENTRE - graph.directions[link]));
    }
    this.junction = node;
    const isShort = onward !== 0 && length < this.factor * this.radii[node] * ROUNDING;
    return isShort ? Math.fround(length) : Infinity;
  }

  /** Removes the branch that `shortLength` has just measured, and thins what is left of its junction. */
  removeBranch(end: number): void {
    const { around, graph, junction } = this;
    for (let node = end; node !== junction;) {
      const next = graph.targets[this.linkOf(node, around[node])];
      this.remove(node);
      node = next;
    }
    const waiting = [junction];
    for (const node of waiting) {
      if (withoutLowest(around[node]) === 0 || !isSimple(around[node])) continue;
      this.remove(node, waiting);
    }
    for (const node of waiting) if (isEnd(around[node])) this.ends.push(node);
  }

  private linkOf(node: number, direction: number): number {
    let link = this.graph.starts[node];
    while (1 << this.graph.directions[link] !== direction) link++;
    return link;
  }

  private remove(node: number, touched?: number[]): void {
    const { starts, targets, directions } = this.graph;
    for (let link = starts[node]; link < starts[node + 1]; link++) {
      if (this.isRemoved[targets[link]]) continue;
      this.around[targets[link]] &= ~(1 << (2 * CENTRE - directions[link]));
      touched?.push(targets[link]);
    }
    this.around[node] = 0;
    this.isRemoved[node] = 1;
  }
}

/**
 * Returns the pixels that stay. A pass removes the branches that are short at its start, shortest first.
 * Each is measured again at its turn, since its junction may be gone, and then it is part of a longer one.
 */
export async function prune(
  { pixels, radii }: Thinned,
  size: Triple,
  steps: Triple,
  factor: number,
  pause: Pause,
): Promise<Uint32Array> {
  const graph = await linkPixels(pixels, size, pause);
  const pruning = new Pruning(graph, radii, moveLengths(steps), factor);
  const queue = new PriorityQueue();
  let turns = 0;
  do {
    while (queue.size > 0) {
      const [before, end] = [queue.leastKey, queue.pop()];
      const length = pruning.shortLength(end);
      if (length <= before) pruning.removeBranch(end);
      else if (length < Infinity) queue.push(length, end);
      if ((++turns & PAUSE_BITS) === 0) await pause();
    }
    for (const end of pruning.ends) {
      const length = pruning.shortLength(end);
      if (length < Infinity) queue.push(length, end);
    }
  } while (queue.size > 0);
  const kept = new Uint32Array(pixels.length);
  let count = 0;
  for (let node = 0; node < pixels.length; node++)
    if (!pruning.isRemoved[node]) kept[count++] = pixels[node];
  return kept.subarray(0, count);
}
