// Links the objects of each frame to those of the frame before, from their tables and overlaps alone.
import { allocate, type TypedArray } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import { rowFinder } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import type { Overlaps } from "../overlaps/plan.js";
import { pairOff } from "./pairing.js";
import type { Tracks } from "./plan.js";

/** A frame's objects, in order of label. */
export interface LinkedFrame {
  readonly frame: number;
  readonly label: TypedArray;
  /** In pixels. */
  readonly centroid: Float64Array;
  readonly track: Uint32Array;
  /** The row of the object that each continues in the frame before, or -1. */
  readonly continues: Int32Array;
  /** The tracks so far. */
  readonly trackCount: number;
}

/** Absorbs the rounding of a distance that equals the limit. */
const ROUNDING = 1e-12;

export class Tracker {
  private readonly first: number[] = [];
  private readonly last: number[] = [];
  private readonly parent: number[] = [];
  private readonly spacing: readonly number[];

  constructor(
    { shape, spacing }: Pick<Grid, "shape" | "spacing">,
    private readonly maxDistance: number,
  ) {
    this.spacing = spacing ?? shape.map(() => 1);
  }

  /** `overlaps` are of this frame with the one before. Linking the newest frame again changes nothing. */
  link(
    { count, label, centroid }: RegionTable,
    before?: { linked: LinkedFrame; overlaps: Overlaps },
  ): LinkedFrame {
    const [continues, track] = [allocate("int32", count).fill(-1), allocate("uint32", count)];
    const successors = allocate("uint32", before?.linked.label.length ?? 0);
    if (before) {
      linkByOverlap(label, before.linked.label, before.overlaps, continues);
      for (const row of continues) if (row >= 0) successors[row]++;
      for (const taken of [0, 1])
        this.linkByDistance(centroid, before.linked.centroid, continues, successors, taken);
    }
    const frame = before ? before.linked.frame + 1 : 0;
    let trackCount = before?.linked.trackCount ?? 0;
    continues.forEach((earlier, row) => {
      const own = earlier < 0 ? 0 : before!.linked.track[earlier];
      if (own > 0 && successors[earlier] === 1) track[row] = own;
      else {
        this.first[trackCount] = frame;
        this.parent[trackCount] = own;
        track[row] = ++trackCount;
      }
      this.last[track[row] - 1] = frame;
    });
    return { frame, label, centroid, track, continues, trackCount };
  }

  parentOf(track: number): number {
    return this.parent[track - 1];
  }

  tracks(): Tracks {
    const [first, last, parent] = [this.first, this.last, this.parent].map((column) =>
      Uint32Array.from(column),
    );
    return { count: first.length, first, last, parent };
  }

  /** Pairs the objects that continue nothing with the earlier ones that have `taken` successors. */
  private linkByDistance(
    centroid: Float64Array,
    earlierCentroid: Float64Array,
    continues: Int32Array,
    successors: Uint32Array,
    taken: number,
  ): void {
    const [own, earlier] = [rowsWith(continues, -1), rowsWith(successors, taken)];
    if (own.length === 0) return;
    const [one, other] = [this.placesOf(centroid, own), this.placesOf(earlierCentroid, earlier)];
    pairOff(
      one,
      other,
      this.spacing.length,
      this.maxDistance ** 2 * (1 + ROUNDING),
      (row, partner) => {
        successors[(continues[own[row]] = earlier[partner])]++;
      },
    );
  }

  private placesOf(centroid: Float64Array, rows: readonly number[]): Float64Array {
    const axes = this.spacing.length;
    return allocate("float64", axes * rows.length).map(
      (_, at) =>
        centroid[axes * rows[Math.floor(at / axes)] + (at % axes)] * this.spacing[at % axes],
    );
  }
}

function rowsWith(column: Int32Array | Uint32Array, value: number): number[] {
  const rows = [];
  for (let row = 0; row < column.length; row++) if (column[row] === value) rows.push(row);
  return rows;
}

/** Among equal overlaps, the lowest label wins. */
function linkByOverlap(
  labels: TypedArray,
  earlier: TypedArray,
  { count, a, b, size }: Overlaps,
  continues: Int32Array,
): void {
  const [rowOf, earlierRowOf, most] = [
    rowFinder(labels),
    rowFinder(earlier),
    allocate("float64", labels.length),
  ];
  for (let at = 0; at < count; at++) {
    if (!a[at] || !b[at]) continue;
    const row = rowOf(a[at]);
    if (size[at] <= most[row]) continue;
    most[row] = size[at];
    continues[row] = earlierRowOf(b[at]);
  }
}
