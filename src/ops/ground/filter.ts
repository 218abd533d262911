// The simple morphological filter, from each cell's lowest point to the ground's surface. Heights are
// whole steps, so every engine gets the same. An engine only runs the passes.
import { STEPS_UP } from "../../points/unsorted/kernels/layout.js";
import { type GroundPlan, type Layout, MOST_STEPS } from "./plan.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What a pass writes to `target`. `size` is that of `source`. */
export type Pass =
  /** `source` without the cells that have fewer than `setting` others level with them nearby. */
  | "dropPits"
  /**
   * Half a cell above each cell that lies deep below its surroundings and has fewer than `setting`
   * others at its height. The other cells are those of `other`, or gaps without it.
   */
  | "findSunken"
  /** The means of two by two cells. */
  | "halve"
  /** `source`, with its gaps filled from `other`, whose cells are twice as wide. */
  | "spread"
  /** `source`, with its gaps filled by the mean of their neighbours in `other`. */
  | "relax"
  /** The least of each cell's neighbours, or with bit 0 of `setting` the greatest. Bit 1 adds corners. */
  | "takeExtremes"
  /** Gaps, where `other` is more than `setting` below `source`. The other cells stay. */
  | "markObjects";

export interface Operands<Raster> {
  readonly target: Raster;
  readonly source: Raster;
  readonly other?: Raster;
  readonly setting?: number;
}

export interface Rasters<Raster> {
  allocate(size: Size): Raster;
  free(...rasters: Raster[]): void;
  run(pass: Pass, size: Size, operands: Operands<Raster>): Promise<void> | void;
  /** The cells that are no gaps. */
  count(raster: Raster, size: Size): Promise<number>;
  /** A new raster of each cell's lowest point above that of `floors`. */
  lowestAbove(floors: Raster): Promise<Raster> | Raster;
  read(raster: Raster, size: Size): Promise<Int32Array>;
  /** Marks the end of one of `count` like parts of the work. */
  advance(done: number, count: number): Promise<void> | void;
}

export function halved({ width, height }: Size): Size {
  return { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
}

/** A new raster without gaps. They are filled from ever coarser means, and smoothed at each scale. */
async function withoutGaps<Raster>(
  rasters: Rasters<Raster>,
  source: Raster,
  size: Size,
): Promise<Raster> {
  const [half, filled, spare] = [halved(size), size, size].map((each) => rasters.allocate(each));
  await rasters.run("halve", size, { target: half, source });
  const isLast = size.width <= 2 && size.height <= 2;
  const coarse = isLast ? half : await withoutGaps(rasters, half, halved(size));
  await rasters.run("spread", size, { target: filled, source, other: coarse });
  await rasters.run("relax", size, { target: spare, source, other: filled });
  await rasters.run("relax", size, { target: filled, source, other: spare });
  rasters.free(half, coarse, spare);
  return filled;
}

/**
 * Sunken cells that stand alone show noise if they are this many, and this share of all cells.
 * The ground below trees on a steep slope has been seen to reach 2%.
 */
const [FEWEST_SUNKEN, NOISY_SHARE] = [8, 0.03];
/** Once there is noise, it is peeled off until they are this share, or for this many rounds. */
const [CLEAN_SHARE, MOST_PEELINGS] = [0.003, 32];
/** With this many others at its height, a sunken cell does not stand alone; and with this many it is on a surface. */
const [ALONE, ON_SURFACE] = [2, 6];

/**
 * Where noise lies below many cells, its pits support each other, and dropping them would leave too
 * few cells. So the lowest points are peeled off, and those cells take their next lowest.
 */
async function withoutLowNoise<Raster>(
  rasters: Rasters<Raster>,
  given: Raster,
  size: Size,
  held: number,
): Promise<Raster> {
  let [lowest, floors]: [Raster, Raster?] = [given];
  for (let round = 0; round < MOST_PEELINGS; round++) {
    const target = rasters.allocate(size);
    await rasters.run("findSunken", size, { target, source: lowest, setting: ALONE });
    const alone = await rasters.count(target, size);
    if (alone < (round === 0 ? Math.max(FEWEST_SUNKEN, NOISY_SHARE * held) : CLEAN_SHARE * held)) {
      rasters.free(target);
      break;
    }
    await rasters.run("findSunken", size, {
      target,
      source: lowest,
      other: floors,
      setting: ON_SURFACE,
    });
    rasters.free(lowest, ...(floors === undefined ? [] : [floors]));
    [lowest, floors] = [await rasters.lowestAbove(target), target];
  }
  if (floors !== undefined) rasters.free(floors);
  return lowest;
}

/** In a dense survey real surfaces fill every cell, so a lowest point needs more company there. */
const MOST_SUPPORT = 8;

/** Low outliers would dig pits, and the ground between two pits would look like an object. */
async function withoutPits<Raster>(
  rasters: Rasters<Raster>,
  lowest: Raster,
  size: Size,
  points: number,
  held: number,
): Promise<Raster> {
  const target = rasters.allocate(size);
  const setting = Math.min(Math.floor(points / held), MOST_SUPPORT);
  await rasters.run("dropPits", size, { target, source: lowest, setting });
  // Where nearly every cell stands alone, that is how the survey is, and no sign of an outlier.
  const isUsual = 10 * (await rasters.count(target, size)) < held;
  rasters.free(isUsual ? target : lowest);
  return isUsual ? lowest : target;
}

/** With finer cells the radius grows by several at a time, so that the work grows only with it. */
const MOST_OPENINGS = 24;

/**
 * Opens the surface by ever larger octagons. A cell that one opening lowers by more than the slope
 * allows over its radius is on an object, and becomes a gap in `cells`.
 */
async function dropObjects<Raster>(
  rasters: Rasters<Raster>,
  cells: Raster,
  size: Layout,
  { window, cellSize, slope }: GroundPlan,
): Promise<void> {
  /** Takes a raster from one radius to another, by a diamond and a square in turn. */
  async function grow(start: Raster, from: number, to: number, isMax: number): Promise<Raster> {
    const pair = [rasters.allocate(size), rasters.allocate(size)];
    for (let radius = from + 1, source = start; radius <= to; radius++) {
      const target = pair.reverse()[0];
      await rasters.run("takeExtremes", size, {
        target,
        source,
        setting: isMax + (radius % 2 ? 0 : 2),
      });
      source = target;
    }
    rasters.free(pair[1]);
    return pair[0];
  }
  const largest = Math.min(Math.ceil(window / cellSize), size.width + size.height);
  const step = Math.ceil(largest / MOST_OPENINGS);
  let last = await withoutGaps(rasters, cells, size);
  let eroded = last;
  for (let from = 0; from < largest; from += step) {
    const radius = Math.min(from + step, largest);
    const deeper = await grow(eroded, from, radius, 0);
    const opened = await grow(deeper, 0, radius, 1);
    const allowed = Math.floor(slope * radius * STEPS_UP) + (size.threshold >> 2);
    const setting = Math.min(allowed, MOST_STEPS);
    await rasters.run("markObjects", size, { target: cells, source: last, other: opened, setting });
    rasters.free(last, eroded);
    [last, eroded] = [opened, deeper];
    await rasters.advance(radius ** 2, largest ** 2);
  }
  rasters.free(last, eroded);
}

/** Uses up `lowest`, which holds the lowest of `points` finite points in each cell. */
export async function findSurface<Raster>(
  rasters: Rasters<Raster>,
  lowest: Raster,
  layout: Layout,
  plan: GroundPlan,
  points: number,
): Promise<Raster> {
  const held = await rasters.count(lowest, layout);
  const peeled = await withoutLowNoise(rasters, lowest, layout, held);
  const cells = await withoutPits(rasters, peeled, layout, points, held);
  await dropObjects(rasters, cells, layout, plan);
  const surface = await withoutGaps(rasters, cells, layout);
  rasters.free(cells);
  return surface;
}
