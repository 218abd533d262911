// Stores the decoded points of all tiles, and gathers those that the IDW of some place needs. They
// keep the order of the merged file, which decides among neighbours at one distance.
import { checkCloud } from "../../core/cloud.js";
import { concatenated } from "../../core/columns.js";
import { countSet, rowsSetIn, takeRows } from "../../cpu/rows.js";
import { extentOf } from "../../io/cloud/extent.js";
import { blanked, finiteMask } from "../../io/survey/masks.js";
import { Census, pickPoints } from "../../points/idw/census.js";
import { type Hull, hullOf, hullOfCloud } from "../../points/idw/hull.js";
import type { Bounds } from "../../points/lattice.js";
import { BYTES_PER_POINT } from "../cluster/tiles.js";
import type { Stage, TaskContext } from "../schedule.js";
import type { RecordStore } from "../scratch.js";
import { toJson } from "../state.js";
import { once, type TileFolder } from "./folder.js";

/** The bounds of a tile's points: of all, of those that a map covers, and of those that are chosen. */
export interface Summary extends Record<"all" | "mapped" | "chosen", Bounds> {
  /** The number of points, the unusable ones included. */
  readonly size: number;
  /** That of the mapped points. */
  readonly hull: Hull;
  /** Float32 does not hold the values that are mapped. */
  readonly isWide: boolean;
}

interface Index extends Summary {
  readonly tiles: readonly Pick<Summary, "all" | "mapped">[];
}

/** Some points of several tiles, with 1 for those that are interpolated. */
export interface Sample {
  readonly positions: Float64Array;
  readonly isGround: Uint8Array;
  /** By tile: the indices of its points, and where they start in the sample. */
  readonly parts: Map<number, { rows: Uint32Array; start: number }>;
}

const LARGEST = Number.MAX_VALUE;

export function joinBounds(all: readonly Bounds[]): Bounds {
  return {
    min: [0, 1, 2].map((axis) =>
      all.reduce((least, { min }) => Math.min(least, min[axis]), LARGEST),
    ),
    max: [0, 1, 2].map((axis) =>
      all.reduce((most, { max }) => Math.max(most, max[axis]), -LARGEST),
    ),
    finite: all.reduce((sum, { finite }) => sum + finite, 0),
  };
}

/** They are finite also without points, so that JSON holds them. */
export function boundsOf(positions: Float64Array): Bounds {
  const { min, max, nonFinite } = extentOf(positions);
  return joinBounds([{ min, max, finite: positions.length / 3 - nonFinite }]);
}

/** Keeps a small value in a record. */
export function jsonStore<Value>(
  { scratch }: TileFolder,
  kind: string,
): { write(index: number, value: Value): void; read(index: number): Value } {
  const store = scratch.recordStore<{ text: Uint8Array }>(kind);
  return {
    write: (index, value) => store.write(index, { text: Buffer.from(toJson(value)) }),
    read: (index) => JSON.parse(new TextDecoder().decode(store.read(index, "text"))),
  };
}

export class TilePoints {
  readonly records: RecordStore<{
    positions: Float64Array;
    mapped: Uint8Array;
    chosen: Uint8Array;
  }>;
  private readonly counts: RecordStore<{
    squares: Uint32Array;
    counts: Uint8Array;
    total: Float64Array;
  }>;
  private readonly summaries;
  private readonly indices;
  private known: { index?: Index; census?: Census; hasCounts?: boolean } = {};

  /** `sourcesOf` flags the points that are interpolated. The places that are asked for lie within `margin` of a point. */
  constructor(
    readonly folder: TileFolder,
    private readonly margin: number,
    readonly sourcesOf = (tile: number): Uint8Array => this.records.read(tile, "chosen"),
  ) {
    this.records = folder.scratch.recordStore("positions");
    this.counts = folder.scratch.recordStore("counts");
    this.summaries = jsonStore<Summary>(folder, "summaries");
    this.indices = jsonStore<Index>(folder, "index");
  }

  /** `mapped` and `chosen` are the same points, with NaN for the others. */
  store(
    tile: number,
    points: Record<"all" | "mapped" | "chosen", Float64Array>,
    isWide = false,
  ): void {
    const [mapped, chosen] = [points.mapped, points.chosen].map((some) => finiteMask(some));
    this.records.write(tile, { positions: points.all, mapped, chosen });
    this.summaries.write(tile, {
      ...{
        all: boundsOf(points.all),
        mapped: boundsOf(points.mapped),
        chosen: boundsOf(points.chosen),
      },
      ...{ hull: hullOfCloud(checkCloud(points.mapped)), isWide, size: mapped.length },
    });
  }

  chosenOf(tile: number): Float64Array {
    return blanked(
      this.records.read(tile, "positions"),
      this.records.read(tile, "chosen"),
    ) as Float64Array;
  }

  /** `check` may refuse the survey before any more work is done. */
  indexStage(check: (index: Index) => void): Stage {
    return once("index", () => {
      const tiles = this.folder.request.tiles.map((_, tile) => this.summaries.read(tile));
      const [all, mapped, chosen] = (["all", "mapped", "chosen"] as const).map((name) =>
        joinBounds(tiles.map((tile) => tile[name])),
      );
      const index = {
        ...{ all, mapped, chosen, isWide: tiles.some(({ isWide }) => isWide) },
        size: tiles.reduce((sum, { size }) => sum + size, 0),
        hull: hullOf(
          tiles.flatMap(({ hull }) => hull.flat()),
          2,
        ),
        tiles: tiles.map((tile) => ({ all: tile.all, mapped: tile.mapped })),
      };
      check(index);
      this.indices.write(0, index);
    });
  }

  get index(): Index {
    return (this.known.index ??= this.indices.read(0));
  }

  get census(): Census {
    return (this.known.census ??= new Census(this.index.all, this.margin));
  }

  /** They count the points that are interpolated. `check` gets their number. */
  countStages(check: (sources: number) => void = () => {}): Stage[] {
    const { folder } = this;
    const write = (index: number, all: Uint8Array, total: number): void => {
      const squares = rowsSetIn(all);
      this.counts.write(index, {
        squares,
        counts: takeRows(all, all.length, squares),
        total: Float64Array.of(total),
      });
    };
    const countTile = async (tile: number): Promise<void> => {
      const [squares, sources] = [
        this.census.locate(this.records.read(tile, "positions")),
        this.sourcesOf(tile),
      ];
      write(tile, this.census.count(squares, sources), countSet(sources));
    };
    const gather = (): void => {
      const tiles = [...folder.request.tiles.keys()];
      const total = tiles.reduce((sum, tile) => sum + this.counts.read(tile, "total")[0], 0);
      check(total);
      write(folder.count, this.countsOf(tiles), total);
    };
    return [folder.each("count", 0.3, countTile), once("census", gather)];
  }

  private countsOf(records: readonly number[]): Uint8Array {
    const all = new Uint8Array(this.census.size);
    for (const record of records) {
      const [squares, counts] = [
        this.counts.read(record, "squares"),
        this.counts.read(record, "counts"),
      ];
      for (let at = 0; at < squares.length; at++)
        all[squares[at]] = Math.min(all[squares[at]] + counts[at], 255);
    }
    return all;
  }

  get sourceCount(): number {
    return this.counts.read(this.folder.count, "total")[0];
  }

  markNeeded(asked: Uint8Array, maxDistance?: number): Uint8Array {
    if (!this.known.hasCounts) this.census.setCounts(this.countsOf([this.folder.count]));
    this.known.hasCounts = true;
    return this.census.markNeeded(asked, maxDistance);
  }

  /** The sources in the `needed` squares, and the points in those squares that `pickMore` adds. */
  async gather(
    needed: Uint8Array,
    context: TaskContext,
    pickMore: (tile: number, squares: Int32Array, picked: Uint8Array) => void,
  ): Promise<Sample> {
    const [positions, flags, parts]: [Float64Array[], Uint8Array[], Sample["parts"]] = [
      [],
      [],
      new Map(),
    ];
    let start = 0;
    for (const [tile, { all }] of this.index.tiles.entries()) {
      if (all.finite === 0 || !this.census.touches(needed, all)) continue;
      const [own, sources] = [this.records.read(tile, "positions"), this.sourcesOf(tile)];
      const [squares, picked] = [this.census.locate(own), new Uint8Array(sources.length)];
      pickPoints(squares, sources, needed, picked);
      pickMore(tile, squares, picked);
      const rows = rowsSetIn(picked);
      parts.set(tile, { rows, start });
      start += rows.length;
      await context.reserve(
        `a part of the survey with ${start} points, in and around ${this.folder.request.tiles[tile]},`,
        start * BYTES_PER_POINT,
        "leave out stray points, or tiles that overlap",
      );
      positions.push(takeRows(own, sources.length, rows));
      flags.push(takeRows(sources, sources.length, rows));
    }
    return {
      positions: concatenated([new Float64Array(), ...positions]) as Float64Array,
      isGround: concatenated([new Uint8Array(), ...flags]) as Uint8Array,
      parts,
    };
  }
}
