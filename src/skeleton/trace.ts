// Cuts the graph of a skeleton into paths between its ends and junctions, by the rules of skan.
import { UnionFind } from "../core/union-find.js";
import { CENTRE, type PixelGraph } from "./graph.js";

export interface Paths {
  /** Path `i` has the places of `nodes` from `offsets[i]` up to `offsets[i + 1]`. */
  readonly offsets: Uint32Array;
  readonly nodes: Uint32Array;
  readonly lengths: Float64Array;
  /** How many paths meet at each node: 1 at an end, 2 within a path, and more at a junction. */
  readonly degrees: Uint8Array;
}

function backLinkOf({ starts, targets, directions }: PixelGraph, link: number): number {
  let back = starts[targets[link]];
  while (directions[back] !== 2 * CENTRE - directions[link]) back++;
  return back;
}

/**
 * Pixels that meet at a junction touch each other, which makes loops that the object does not have. So
 * of the links among pixels with three neighbours or more, only a shortest spanning forest stays.
 */
function dropSpareLinks(
  graph: PixelGraph,
  moves: Float64Array,
  degrees: Uint8Array,
  isTaken: Uint8Array,
): void {
  const { starts, targets, directions } = graph;
  const lengths = [...new Set(moves)].sort((a, b) => a - b);
  const linksByLength = lengths.map((): number[] => []);
  const listOf = Array.from(moves, (length) => linksByLength[lengths.indexOf(length)]);
  for (let node = 0; node < degrees.length; node++) {
    if (degrees[node] < 3) continue;
    for (let link = starts[node]; link < starts[node + 1]; link++)
      if (targets[link] > node && degrees[targets[link]] > 2) listOf[directions[link]].push(link);
  }
  const forest = new UnionFind(degrees.length);
  for (const links of linksByLength) {
    for (const link of links) {
      const back = backLinkOf(graph, link);
      const a = targets[back];
      const b = targets[link];
      if (forest.rootOf(a) === forest.rootOf(b)) {
        isTaken[link] = isTaken[back] = 1;
        degrees[a]--;
        degrees[b]--;
      } else forest.unite(a, b);
    }
  }
}

/** Paths come in order of their first node, and closed loops last. A loop ends with its first node. */
export function tracePaths(graph: PixelGraph, moves: Float64Array): Paths {
  const { starts, targets, directions } = graph;
  const count = starts.length - 1;
  const degrees = new Uint8Array(count);
  for (let node = 0; node < count; node++) degrees[node] = starts[node + 1] - starts[node];
  const isTaken = new Uint8Array(starts[count]);
  dropSpareLinks(graph, moves, degrees, isTaken);

  // Each link is stored twice, and adds at most two nodes to the paths.
  const nodes = new Uint32Array(starts[count]);
  const [offsets, lengths] = [[0], [] as number[]];
  const follow = (first: number, firstLink: number): void => {
    let filled = offsets[lengths.length];
    let length = 0;
    nodes[filled++] = first;
    for (let link = firstLink, before = first; ;) {
      const node = (nodes[filled++] = targets[link]);
      isTaken[link] = 1;
      length += moves[directions[link]];
      for (let own = starts[node]; own < starts[node + 1]; own++) {
        if (targets[own] === before) isTaken[own] = 1;
        else if (isTaken[own] === 0) link = own;
      }
      if (degrees[node] !== 2 || node === first) break;
      before = node;
    }
    offsets.push(filled);
    lengths.push(length);
  };
  const followAll = (takesLoops: boolean): void => {
    for (let node = 0; node < count; node++) {
      if ((degrees[node] === 2) !== takesLoops) continue;
      for (let link = starts[node]; link < starts[node + 1]; link++)
        if (!isTaken[link]) follow(node, link);
    }
  };
  followAll(false);
  followAll(true);
  return {
    offsets: new Uint32Array(offsets),
    nodes: nodes.subarray(0, offsets.at(-1)),
    lengths: new Float64Array(lengths),
    degrees,
  };
}
