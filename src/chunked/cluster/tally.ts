// Computes the sizes and the table of the clusters, which are known only after every tile has been
// counted.
import type { Cloud } from "../../core/cloud.js";
import { distinct, placeOf } from "../../core/sorted.js";
import { clusterColumns } from "../../io/result-columns.js";
import type { ClusterPlan } from "../../points/plan.js";
import { type TaskContext, yieldToEventLoop } from "../schedule.js";
import type { RecordStore, Scratch } from "../scratch.js";
import type { ClusterTable } from "../types.js";

export class Tally {
  /** A tile's clusters by their numbers before the size filter, and each point's row from 1. */
  private readonly shares: RecordStore<{
    rows: Uint32Array;
    label: Float64Array;
    size: Float64Array;
    [column: string]: Uint32Array | Float64Array;
  }>;
  /** The final number of each of a tile's rows. */
  private readonly kept: RecordStore<{ numbers: Float64Array }>;
  private readonly totals: RecordStore<{ totals: Float64Array }>;

  constructor(
    scratch: Scratch,
    private readonly tiles: number,
  ) {
    this.shares = scratch.recordStore("shares");
    this.kept = scratch.recordStore("kept");
    this.totals = scratch.recordStore("totals");
  }

  /** `points` is given if a table is wanted. */
  addTile(tile: number, numbers: Float64Array, points?: Cloud): void {
    const label = distinct(numbers.filter(Boolean));
    const rows = new Uint32Array(numbers.length);
    const size = new Float64Array(label.length);
    for (let at = 0; at < numbers.length; at++) {
      if (numbers[at] === 0) continue;
      rows[at] = numbers[at] === numbers[at - 1] ? rows[at - 1] : placeOf(label, numbers[at]) + 1;
      size[rows[at] - 1]++;
    }
    const columns =
      points && (clusterColumns({ labels: rows, count: label.length }, points) as ClusterTable);
    this.shares.write(tile, { ...columns, rows, label, size });
  }

  /** The number of each cluster after the filter, or 0. */
  private async filter(
    count: number,
    { minSize, maxSize }: ClusterPlan,
    context: TaskContext,
  ): Promise<[Float64Array, number]> {
    await context.reserve(`filtering ${count} clusters by size`, 8 * count, "");
    const sizes = new Float64Array(count);
    for (let tile = 0; tile < this.tiles; tile++) {
      const added = this.shares.read(tile, "size");
      this.shares.read(tile, "label").forEach((number, row) => (sizes[number - 1] += added[row]));
      await yieldToEventLoop();
    }
    let kept = 0;
    sizes.forEach((size, at) => (sizes[at] = size >= minSize && size <= maxSize ? ++kept : 0));
    return [sizes, kept];
  }

  async settle(found: number, plan: ClusterPlan, context: TaskContext): Promise<void> {
    const filters = plan.minSize > 1 || plan.maxSize < Infinity;
    const [final, count] = filters ? await this.filter(found, plan, context) : [undefined, found];
    let members = 0;
    for (let tile = 0; tile < this.tiles; tile++) {
      const numbers = this.shares
        .read(tile, "label")
        .map((number) => final?.[number - 1] ?? number);
      this.shares
        .read(tile, "size")
        .forEach((size, row) => (members += numbers[row] > 0 ? size : 0));
      this.kept.write(tile, { numbers });
      await yieldToEventLoop();
    }
    this.totals.write(0, { totals: Float64Array.of(count, members) });
  }

  /** This and the methods below are valid after `settle`. */
  counts(): { count: number; members: number } {
    const [count, members] = this.totals.read(0, "totals");
    return { count, members };
  }

  labelsOf(tile: number): { rows: Uint32Array; numbers: Float64Array } {
    return { rows: this.shares.read(tile, "rows"), numbers: this.kept.read(tile, "numbers") };
  }

  async table(dimensions: number, context: TaskContext): Promise<ClusterTable> {
    const { count } = this.counts();
    await context.reserve(
      `a table of ${count} clusters`,
      88 * count,
      "drop small ones with minSize",
    );
    const size = new Float64Array(count);
    const table: ClusterTable = { label: size.map((_, row) => row + 1), size };
    const starts = { centroid: 0, box_min: Infinity, box_max: -Infinity };
    const names = Object.entries(starts).flatMap(([kind, start]) =>
      [..."xyz".slice(0, dimensions)].map((axis) => {
        table[`${kind}_${axis}`] = new Float64Array(count).fill(start);
        return `${kind}_${axis}`;
      }),
    );
    for (let tile = 0; tile < this.tiles; tile++) {
      const [numbers, added] = [this.kept.read(tile, "numbers"), this.shares.read(tile, "size")];
      numbers.forEach((number, row) => number > 0 && (size[number - 1] += added[row]));
      for (const name of names) {
        const [all, own] = [table[name], this.shares.read(tile, name)];
        const extreme = { box_min: Math.min, box_max: Math.max }[name.slice(0, -2)];
        numbers.forEach((number, row) => {
          if (number === 0) return;
          const old = all[number - 1];
          all[number - 1] =
            extreme?.(old, own[row]) ?? old + (own[row] - old) * (added[row] / size[number - 1]);
        });
      }
      await yieldToEventLoop();
    }
    return table;
  }
}
