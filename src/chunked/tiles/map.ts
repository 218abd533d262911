// Makes the map of a folder of tiles in blocks, each from the points in and around it.
import { concatenated } from "../../core/columns.js";
import { allocate, bytesOf } from "../../core/dtype.js";
import {
  layOut,
  type MapLayout,
  metaOf,
  planRasterize,
  type Raster,
  type RasterizeOptions,
  type RasterPlan,
} from "../../ops/rasterize/plan.js";
import { pickPoints } from "../../points/idw/census.js";
import { spansOf } from "../../points/idw/hull.js";
import type { MapAxis } from "../../points/lattice.js";
import type { Stage, TaskContext } from "../schedule.js";
import type { RecordStore } from "../scratch.js";
import type { TilePoints } from "./points.js";

export type MapOptions = Omit<RasterizeOptions, "out" | "isGround" | "signal" | "onProgress">;

/** A block has about this share of the points of the largest tile, which leaves room for those around it. */
const BLOCK_SHARE = 0.7;
const LONGEST_BLOCK = 2048;
/** Where most of the map is empty, blocks grow until a task has no more than this many. */
const MOST_BLOCKS_EACH = 16;

export const TILE_CLOUD = { dtype: "float64", size: 0, stride: 3, dimensions: 3 } as const;

const edgesOf = ({ first, count, side, shift }: MapAxis): [number, number] => [
  first * side + shift,
  (first + count) * side + shift,
];

export class TileMap {
  private readonly blocks: RecordStore<{ data: Raster["data"] }>;
  private readonly blockPoints: number;
  private readonly tasks: number;

  constructor(
    private readonly points: TilePoints,
    private readonly given: MapOptions,
  ) {
    const { scratch, layout, points: total } = points.folder;
    this.blocks = scratch.recordStore("blocks");
    this.blockPoints = BLOCK_SHARE * layout.points.reduce((a, b) => Math.max(a, b), 1);
    this.tasks = Math.ceil(total / this.blockPoints);
  }

  private get options(): MapOptions {
    const isWide = this.points.index.isWide && this.given.take !== "count";
    return { ...(isWide && { dtype: "float64" }), ...this.given };
  }

  private get plan(): RasterPlan {
    return planRasterize(TILE_CLOUD, this.options);
  }

  private get layout(): MapLayout {
    return layOut(this.points.index.mapped, this.plan);
  }

  /** The pixels of each block, along x and y. */
  private cut(): MapAxis[][] {
    const { axes, cells } = this.layout;
    const fitting = this.points.index.tiles.reduce((least, { mapped: { min, max, finite } }) => {
      const area = ((max[0] - min[0]) * (max[1] - min[1]) * this.blockPoints) / finite;
      return finite > this.blockPoints / 4
        ? Math.min(least, Math.sqrt(area) / this.given.cellSize)
        : least;
    }, LONGEST_BLOCK);
    const side = Math.min(
      Math.ceil(Math.max(fitting, Math.sqrt(cells / this.tasks / MOST_BLOCKS_EACH))),
      LONGEST_BLOCK,
    );
    const [columns, rows] = axes.map((axis) =>
      Array.from({ length: Math.ceil(axis.count / side) }, (_, at) => ({
        ...axis,
        first: axis.first + at * side,
        count: Math.min(side, axis.count - at * side),
      })),
    );
    return rows.flatMap((row) => columns.map((column) => [column, row]));
  }

  private async mapBlock(
    axes: MapAxis[],
    context: TaskContext,
  ): Promise<Raster["data"] | undefined> {
    const {
      points,
      options,
      plan: { filling },
    } = this;
    const { census, index, records } = points;
    const box = axes.map(edgesOf);
    const inBlock = census.markBox({
      min: box.map(([min]) => min),
      max: box.map(([, max]) => max),
    });
    const spans = spansOf(index.hull, axes);
    const hasPoints = index.tiles.some(
      ({ mapped }) => mapped.finite > 0 && census.touches(inBlock, mapped),
    );
    if (
      !hasPoints &&
      !(filling && spans.some((column, at) => at % 2 === 1 && column > spans[at - 1]))
    )
      return undefined;
    // Within the hull, it does not matter to take "idw" which pixels are empty.
    const needsOnlySources =
      filling?.takesAll && spans.every((column, at) => column === (at % 2) * axes[0].count);
    const needed = filling ? points.markNeeded(inBlock, filling.maxDistance) : inBlock;
    const sample = await points.gather(needed, context, (tile, squares, picked) => {
      if (!needsOnlySources) pickPoints(squares, records.read(tile, "mapped"), inBlock, picked);
    });
    const engine = await context.engine();
    if (!filling) return (await engine.rasterize(sample.positions, { ...options, box })).data;
    // The corners of the survey's hull give the sample that hull. Those near the block may be in it already.
    const corners = Float64Array.from(index.hull.flatMap(([x, y]) => [x, y, 0]));
    const squares = census.locate(corners);
    const others = corners.filter(
      (_, at) => needsOnlySources || !inBlock[squares[Math.floor(at / 3)]],
    );
    const positions = concatenated([sample.positions, others]) as Float64Array;
    const isGround = concatenated([
      sample.isGround,
      new Uint8Array(others.length / 3),
    ]) as Uint8Array;
    return (await engine.rasterize(positions, { ...options, box, isGround })).data;
  }

  stage(): Stage {
    const run = async (task: number, context: TaskContext): Promise<void> => {
      for (const [block, axes] of this.cut().entries()) {
        if (block % this.tasks === task)
          this.blocks.write(block, {
            data: (await this.mapBlock(axes, context)) ?? new Float32Array(),
          });
      }
    };
    return {
      name: "map",
      tasks: this.tasks,
      weight: this.given.take === "idw" || this.given.fill ? 4 : 1,
      run,
    };
  }

  async assemble(context: TaskContext): Promise<Raster> {
    const { layout, plan } = this;
    const { axes, shape, spacing, cells } = layout;
    // Writing the map takes a copy of it.
    await context.reserve(
      `the map of ${shape.join(" × ")} pixels`,
      2 * cells * bytesOf(plan.dtype),
      "make its pixels larger",
    );
    const data = allocate(plan.dtype, cells);
    if (plan.dtype !== "uint32") data.fill(NaN);
    for (const [block, [columns, rows]] of this.cut().entries()) {
      const own = this.blocks.read(block, "data");
      const corner = (rows.first - axes[1].first) * shape[1] + columns.first - axes[0].first;
      for (let row = 0; row * columns.count < own.length; row++)
        data.set(
          own.subarray(row * columns.count, (row + 1) * columns.count),
          corner + row * shape[1],
        );
    }
    return {
      data,
      shape,
      spacing,
      meta: metaOf({ meta: await this.points.folder.meta() }, layout, plan),
    };
  }
}
