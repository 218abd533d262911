// Joins paths into trees, for a format that holds no loops.
import { UnionFind } from "../../../core/union-find.js";

export interface Forest {
  /** The point of each node. A parent comes before its children. */
  readonly points: number[];
  /** The place of each node's parent, or -1 for a root. */
  readonly parents: number[];
  /** The places of the two nodes of each step that was left out, because it closes a loop. */
  readonly cuts: [number, number][];
}

/** Paths meet where their first or last points are equal. Gives the first such point for each point. */
function sharedPoints(positions: Float64Array, offsets: Uint32Array, axes: number): Uint32Array {
  const shared = new Uint32Array(positions.length / axes).map((_, point) => point);
  const seen = new Map<string, number>();
  for (let path = 1; path < offsets.length; path++) {
    for (const point of [offsets[path - 1], offsets[path] - 1]) {
      const key = positions.subarray(axes * point, axes * point + axes).join();
      if (!seen.has(key)) seen.set(key, point);
      shared[point] = seen.get(key)!;
    }
  }
  return shared;
}

/** A path that would close a loop is cut in its middle. A tree's root is its first end. */
export function forestOf(positions: Float64Array, offsets: Uint32Array, axes: number): Forest {
  const shared = sharedPoints(positions, offsets, axes);
  const neighbours = Array.from(shared, (): number[] => []);
  const [trees, cuts] = [new UnionFind(shared.length), [] as [number, number][]];
  for (let path = 1; path < offsets.length; path++) {
    const [first, last] = [offsets[path - 1], offsets[path] - 1];
    const closesLoop = trees.rootOf(shared[first]) === trees.rootOf(shared[last]);
    trees.unite(shared[first], shared[last]);
    for (let point = first; point < last; point++) {
      const [a, b] = [shared[point], shared[point + 1]];
      if (closesLoop && point === (first + last - 1) >> 1) cuts.push([a, b]);
      else
        for (const [from, to] of [
          [a, b],
          [b, a],
        ])
          neighbours[from].push(to);
    }
  }
  const [points, parents, places]: [number[], number[], Int32Array] = [
    [],
    [],
    new Int32Array(shared.length).fill(-1),
  ];
  shared.forEach((own, root) => {
    if (own !== root || places[root] >= 0 || neighbours[root].length > 1) return;
    for (const waiting = [[root, -1]]; waiting.length > 0;) {
      const [point, parent] = waiting.pop()!;
      places[point] = points.push(point) - 1;
      parents.push(parent);
      for (const other of neighbours[point])
        if (places[other] < 0) waiting.push([other, places[point]]);
    }
  });
  return { points, parents, cuts: cuts.map(([a, b]) => [places[a], places[b]]) };
}
