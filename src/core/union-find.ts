import { allocate } from "./dtype.js";

/** Disjoint sets of the numbers below `size`. A parent is never above its child, so a root is its set's lowest. */
export class UnionFind {
  private readonly parents: Uint32Array;

  constructor(size: number) {
    this.parents = allocate("uint32", size);
    for (let node = 0; node < size; node++) this.parents[node] = node;
  }

  rootOf(node: number): number {
    const { parents } = this;
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  }

  unite(a: number, b: number): void {
    const rootA = this.rootOf(a);
    const rootB = this.rootOf(b);
    this.parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
  }

  /** Each node's root, in the sets' own memory. */
  toRoots(): Uint32Array {
    const { parents } = this;
    for (let node = 0; node < parents.length; node++) parents[node] = parents[parents[node]];
    return parents;
  }

  /** Each node's set, numbered from 1 in order of root. This uses the sets up. */
  toLabels(): { labels: Uint32Array; count: number } {
    const labels = this.parents;
    let count = 0;
    for (let node = 0; node < labels.length; node++) {
      labels[node] = labels[node] === node ? ++count : labels[labels[node]];
    }
    return { labels, count };
  }
}
