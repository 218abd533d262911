// The ground filter on all tiles as one cloud. No margin around a tile would give the same classes, so
// the lowest points of all tiles go into one map, which is filtered once.
import { checkCloud, type HostCloud } from "../../core/cloud.js";
import { takeRows } from "../../cpu/rows.js";
import { Cpu } from "../../cpu/runtime.js";
import { stretched } from "../../io/crs/stretch.js";
import { findGround, type Parting } from "../../ops/ground/cpu.js";
import { type Clouds, partitionOf, placeResult } from "../../ops/ground/parts.js";
import type { Ground, GroundPlan } from "../../ops/ground/plan.js";
import type { Bounds } from "../../points/lattice.js";
import { runUnsorted } from "../../points/unsorted/cpu.js";
import type { TaskContext } from "../schedule.js";
import type { RecordStore } from "../scratch.js";
import { TILE_CLOUD } from "./map.js";
import { boundsOf, joinBounds, type TilePoints } from "./points.js";

/** The filter holds up to seven rasters of 32 bits, and the smaller ones of a pyramid. */
const BYTES_PER_PIXEL = 32;

/** Some tiles, and their points that are filtered together. */
interface Part {
  readonly tiles: readonly number[];
  readonly bounds: Bounds;
  /** Without `rows`, the cloud has a place for each of the tile's points. */
  pointsOf(tile: number): { cloud: HostCloud; rows?: Uint32Array };
}

function cloudsOf({ tiles, pointsOf }: Part): Clouds {
  return {
    *[Symbol.iterator]() {
      for (const tile of tiles) yield pointsOf(tile).cloud;
    },
  };
}

const blank = (size: number): Ground => ({
  isGround: new Uint8Array(size),
  height: new Float32Array(size).fill(NaN),
});

/** Writes each tile's record of `found`. Heights are in the unit of x and y, to which `stretch` brings z. */
export async function filterTiles(
  points: TilePoints,
  found: RecordStore<Ground>,
  plan: GroundPlan,
  stretch: number,
  context: TaskContext,
): Promise<void> {
  const { request, layout, needs } = points.folder;
  const { min, max, finite } = points.index.chosen;
  const [low, high] = [min, max].map(([x, y, z]) => [x, y, z * stretch]);
  const whole: Part = {
    tiles: [...request.tiles.keys()],
    bounds: { min: low, max: high, finite },
    pointsOf: (tile) => ({ cloud: checkCloud(stretched(points.chosenOf(tile), stretch)) }),
  };
  const reserve: Parting["reserve"] = ({ width, height }) =>
    context.reserve(
      `the ground filter's map of ${height} × ${width} pixels`,
      BYTES_PER_PIXEL * width * height + needs.taskBytes / 2,
      "give a larger cell size",
    );

  async function filter(part: Part, filterInParts?: Parting["filterInParts"]): Promise<void> {
    const cpu = new Cpu();
    const clouds = cloudsOf(part);
    const work: Parameters<typeof runUnsorted<void>>[3] = async (job) => {
      const classify = await findGround(job, clouds, part.bounds, plan, { filterInParts, reserve });
      for (const tile of classify ? part.tiles : []) {
        const { cloud, rows } = part.pointsOf(tile);
        const own = blank(cloud.size);
        await classify!(cloud, own);
        const all = rows && {
          isGround: found.read(tile, "isGround"),
          height: found.read(tile, "height"),
        };
        if (all) placeResult(own, rows, all);
        found.write(tile, all ?? own);
      }
    };
    const empty = { ...TILE_CLOUD, positions: new Float64Array() };
    await runUnsorted(cpu, empty, { signal: context.signal }, work, !needs.isSmall).finally(() =>
      cpu.dispose(),
    );
  }

  let partition: ReturnType<typeof partitionOf>;
  await filter(whole, async () => (partition = partitionOf(cloudsOf(whole), plan)) !== undefined);
  if (!partition) return;
  const pointsIn = (cloud: HostCloud, rows: Uint32Array): Float64Array =>
    takeRows(cloud.positions as Float64Array, cloud.size, rows);
  const members = new Map<number, Map<number, Bounds>>();
  for (const tile of whole.tiles) {
    const { cloud } = whole.pointsOf(tile);
    found.write(tile, blank(layout.points[tile]));
    for (const [part, rows] of partition(cloud))
      members.set(
        part,
        (members.get(part) ?? new Map()).set(tile, boundsOf(pointsIn(cloud, rows))),
      );
  }
  for (const [part, tiles] of members) {
    await filter({
      tiles: [...tiles.keys()],
      bounds: joinBounds([...tiles.values()]),
      pointsOf(tile) {
        const { cloud } = whole.pointsOf(tile);
        const rows = partition!(cloud).get(part)!;
        return { cloud: checkCloud(pointsIn(cloud, rows)), rows };
      },
    });
  }
}
