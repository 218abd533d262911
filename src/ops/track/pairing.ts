// Pairs off two sets of points, the nearest first, in about n log n steps whatever the distance allowed.
import { select } from "../../core/ranks.js";

/** A k-d tree from which points can be removed. The node of a range of `order` is its middle. */
class Remaining {
  private readonly order: Uint32Array;
  private readonly placeOf: Uint32Array;
  /** For each node: the points that remain in its range, and the low and the high corner of its box. */
  private readonly counts: Uint32Array;
  private readonly boxes: Float64Array;
  private readonly isGone: Uint8Array;
  private square = 0;
  private nearest = -1;

  constructor(
    readonly points: Float64Array,
    private readonly axes: number,
  ) {
    const count = points.length / axes;
    this.order = new Uint32Array(count).map((_, at) => at);
    [this.placeOf, this.counts] = [new Uint32Array(count), new Uint32Array(count)];
    [this.boxes, this.isGone] = [new Float64Array(2 * points.length), new Uint8Array(count)];
    this.build(0, count, new Float64Array(count));
  }

  private build(first: number, end: number, keys: Float64Array): void {
    if (first >= end) return;
    const { points, axes, order, boxes } = this;
    const node = (first + end) >>> 1;
    let widest = 0;
    for (let axis = 0, most = -1; axis < axes; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = first; at < end; at++) {
        low = Math.min(low, points[axes * order[at] + axis]);
        high = Math.max(high, points[axes * order[at] + axis]);
      }
      boxes[2 * (axes * node + axis)] = low;
      boxes[2 * (axes * node + axis) + 1] = high;
      if (high - low > most) widest = axis;
      most = Math.max(most, high - low);
    }
    for (let at = first; at < end; at++) keys[at] = points[axes * order[at] + widest];
    select(keys, node, first, end - 1, order);
    this.placeOf[order[node]] = node;
    this.counts[node] = end - first;
    this.build(first, node, keys);
    this.build(node + 1, end, keys);
  }

  has(point: number): boolean {
    return this.isGone[point] === 0;
  }

  remove(point: number): void {
    this.isGone[point] = 1;
    for (let first = 0, end = this.order.length, node = -1; node !== this.placeOf[point];) {
      this.counts[(node = (first + end) >>> 1)]--;
      if (this.placeOf[point] < node) end = node;
      else first = node + 1;
    }
  }

  /** The first of the points that are nearest to one of another set, within a squared distance; or -1. */
  nearestTo({ points }: Remaining, query: number, square: number): number {
    this.square = square;
    this.nearest = -1;
    if (this.squareToRange(points, query, 0, this.order.length) <= square)
      this.search(points, query, 0, this.order.length);
    return this.nearest;
  }

  /** NaN if no point remains in it. */
  private squareToRange(queries: Float64Array, query: number, first: number, end: number): number {
    const { axes, boxes } = this;
    const node = (first + end) >>> 1;
    if (first >= end || this.counts[node] === 0) return NaN;
    let square = 0;
    for (let axis = 0, at = 2 * axes * node; axis < axes; axis++, at += 2) {
      const own = queries[axes * query + axis];
      square += Math.max(boxes[at] - own, own - boxes[at + 1], 0) ** 2;
    }
    return square;
  }

  private search(queries: Float64Array, query: number, first: number, end: number): void {
    const { axes, points } = this;
    const node = (first + end) >>> 1;
    const point = this.order[node];
    let square = 0;
    for (let axis = 0; axis < axes; axis++)
      square += (points[axes * point + axis] - queries[axes * query + axis]) ** 2;
    const isBetter =
      square < this.square ||
      (square === this.square && (this.nearest < 0 || point < this.nearest));
    if (isBetter && this.has(point)) {
      this.square = square;
      this.nearest = point;
    }
    const below = this.squareToRange(queries, query, first, node);
    const above = this.squareToRange(queries, query, node + 1, end);
    if (above < below && above <= this.square) this.search(queries, query, node + 1, end);
    if (below <= this.square) this.search(queries, query, first, node);
    if (!(above < below) && above <= this.square) this.search(queries, query, node + 1, end);
  }
}

/**
 * Calls `pair` for the same pairs as would taking the nearest two again and again; among equals, those
 * with the first point of `one`, and then of `other`. It follows nearest neighbours until two are each
 * other's, and no nearer pair can take either of those.
 */
export function pairOff(
  one: Float64Array,
  other: Float64Array,
  axes: number,
  limit: number,
  pair: (own: number, partner: number) => void,
): void {
  if (one.length === 0 || other.length === 0) return;
  const sets = [new Remaining(one, axes), new Remaining(other, axes)];
  // The points of the chain are of each set in turn.
  const chain: number[] = [];
  for (let start = 0; start < one.length / axes; start++) {
    if (sets[0].has(start)) chain.push(start);
    while (chain.length > 0) {
      const side = (chain.length - 1) % 2;
      const last = chain[chain.length - 1];
      const nearest = sets[1 - side].nearestTo(sets[side], last, limit);
      if (nearest >= 0 && nearest !== chain.at(-2)) {
        chain.push(nearest);
        continue;
      }
      sets[side].remove(chain.pop()!);
      if (nearest < 0) continue;
      sets[1 - side].remove(chain.pop()!);
      pair(side === 0 ? last : nearest, side === 0 ? nearest : last);
    }
  }
}
