// Merges a folder of tiles into one LAS or LAZ file. Each task encodes whole chunks of the merged file:
// those that begin in its tile.
import { join } from "node:path";
import { concatenated } from "../../core/columns.js";
import { allocate, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import type { CloudMeta, WriteCloudOptions } from "../../io/cloud-types.js";
import { cloudToParts } from "../../io/cloud/cloud-file.js";
import { commonLattice, type Lattice } from "../../io/formats/las/lattice.js";
import { CHUNK_POINTS } from "../../io/formats/las/laz-record.js";
import type { Bounds } from "../../points/lattice.js";
import { select } from "../../points/select.js";
import { where } from "../../points/where.js";
import type { TileLayout } from "../cluster/tiles.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { once, TileFolder, type TilesRequest } from "./folder.js";
import { boundsOf, joinBounds, jsonStore } from "./points.js";

export interface MergeRequest extends TilesRequest {
  readonly writing: WriteCloudOptions;
}

/** The files that are to be joined, in order. */
export interface MergedParts {
  readonly points: number;
  readonly paths: readonly string[];
}

interface Summary extends Lattice {
  readonly bounds: Bounds;
  /** What must be the same in all tiles, by its name in an error. */
  readonly traits: Record<string, string>;
  /** The name, type and width of each array. The first has the positions. */
  readonly columns: [string, DType, number][];
}

/** The bit of LAS that tells standard GPS time from seconds of the week. */
const STANDARD_TIME = 1;

function traitsOf({ pointFormat, las }: CloudMeta, names: readonly string[]): Summary["traits"] {
  const clock =
    las!.globalEncoding & STANDARD_TIME ? `standard, from ${las!.timeOffset ?? 0}` : "by week";
  return {
    "point format": String(pointFormat),
    "GPS time": names.includes("gps_time") ? clock : "",
    attributes: names.join(", "),
  };
}

export async function mergeSchedule(
  { request, layout }: State<MergeRequest, TileLayout>,
  scratch: Scratch,
): Promise<Schedule<MergedParts>> {
  const { tiles, where: condition } = request;
  const folder = new TileFolder(request, layout, scratch);
  const columns = scratch.recordStore<Record<string, TypedArray>>("columns");
  const summaries = jsonStore<Summary>(folder, "summaries");
  /** Where each tile's points start in the merged file, and their end. */
  const indices = jsonStore<{ starts: number[]; lattice: Lattice }>(folder, "index");

  async function unpack(tile: number, context: TaskContext): Promise<void> {
    const file = await folder.read(tile, context);
    const { positions, attributes } =
      condition === undefined ? file : select(file, where(condition)(file));
    const arrays = [["", positions], ...Object.entries(attributes)] as [string, TypedArray][];
    const bounds = boundsOf(positions as Float64Array);
    columns.write(tile, Object.fromEntries(arrays));
    summaries.write(tile, {
      ...{ bounds, scale: file.meta.scale!, offset: file.meta.offset! },
      traits: traitsOf(file.meta, Object.keys(attributes)),
      columns: arrays.map(([name, values]) => [
        name,
        dtypeOf(values),
        values.length / bounds.finite,
      ]),
    });
  }

  function index(): void {
    const all = tiles.map((_, tile) => summaries.read(tile));
    const starts = [0];
    for (const [tile, { traits, bounds }] of all.entries()) {
      const name = Object.keys(traits).find((trait) => traits[trait] !== all[0].traits[trait]);
      if (name)
        throw invalid(
          `${tiles[0]} has the ${name} ${all[0].traits[name]}, but ${tiles[tile]} has ${traits[name]}: merge only tiles of one kind`,
        );
      starts.push(starts[tile] + bounds.finite);
    }
    if (starts.at(-1) === 0)
      throw invalid(
        `the tiles have no point${condition ? ` with ${condition}` : ""}: check their extent and classes`,
      );
    indices.write(0, {
      starts,
      lattice: commonLattice(all, joinBounds(all.map(({ bounds }) => bounds))),
    });
  }

  /** The first point and the end of what a tile's task encodes. */
  const rangeOf = (starts: readonly number[], tile: number): number[] =>
    [tile, tile + 1].map((at) =>
      Math.min(Math.ceil(starts[at] / CHUNK_POINTS) * CHUNK_POINTS, starts.at(-1)!),
    );

  async function encode(tile: number): Promise<void> {
    const { starts, lattice } = indices.read(0);
    const [first, end] = rangeOf(starts, tile);
    if (first === end) return;
    const pieces: TypedArray[][] = [];
    for (let other = tile; starts[other] < end; other++) {
      const [skipped, count] = [
        Math.max(first - starts[other], 0),
        Math.min(end, starts[other + 1]) - starts[other],
      ];
      if (count === 0) continue;
      for (const [at, [name, dtype, width]] of summaries.read(other).columns.entries())
        (pieces[at] ??= []).push(
          columns.read(other, name, allocate(dtype, count * width)).subarray(skipped * width),
        );
    }
    const names = summaries.read(tile).columns.map(([name]) => name);
    const { "": positions, ...attributes } = Object.fromEntries(
      names.map((name, at) => [name, concatenated(pieces[at].splice(0))]),
    );
    // Only LAS 1.4 can count more points than 32 bits hold.
    const meta = {
      ...(await folder.meta()),
      ...lattice,
      ...(starts.at(-1)! >= 2 ** 32 && { version: "1.4" }),
    };
    const cloud = { positions: positions as Float64Array, attributes, meta };
    await scratch.putStream(
      `parts/${tile}`,
      await cloudToParts("merge", cloud, { ...request.writing, threads: 1 }),
    );
  }

  return {
    ...folder.needs,
    stages: [
      folder.each("unpack", 4, unpack),
      once("index", index),
      { ...folder.each("encode", 4, encode), frees: ["columns"] },
    ],
    async finish() {
      const { starts } = indices.read(0);
      const filled = [...tiles.keys()].filter((tile) => new Set(rangeOf(starts, tile)).size > 1);
      return {
        points: starts.at(-1)!,
        paths: filled.map((tile) => join(scratch.home, "parts", String(tile))),
      };
    },
  };
}
