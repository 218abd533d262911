import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  type CheckedOptions,
  finite,
  flag,
  length,
  list,
  type OptionsOf,
  orElse,
  positive,
  whole,
} from "../../core/declarations.js";
import { invalid, invalidOption, tooLarge, type VicinalError } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";
import { checkPointFlags, POINT_FLAGS } from "../../points/idw/plan.js";
import { type Bounds, type Lattice, stepsAlong } from "../../points/lattice.js";
import { checkHasZ } from "../../points/plan.js";
import { STEPS_ACROSS, STEPS_UP } from "../../points/unsorted/kernels/layout.js";

/** A point that is not finite, or a stray one far from the rest, is no ground, and has the height NaN. */
export interface Ground<F = Uint8Array, H = Float32Array> {
  isGround: F;
  /** Above the ground's surface. The filter gives it in steps of `cellSize / 1024`. */
  height: H;
}

export const GROUND_OPTIONS = {
  /** The side of the squares whose lowest points are candidates for the ground. */
  cellSize: orElse(positive(), 1),
  /** Half the width of the widest building. */
  window: orElse(length(), 20),
  /** The steepest slope, as rise over run, that is certainly ground. */
  slope: orElse(finite(0), 0.15),
  /** How far above level ground a point may lie and still be ground. More is allowed on slopes. */
  threshold: orElse(length(), 0.4),
};

/** For clouds that have the classes of LAS. */
export const CLASS_OPTIONS = {
  /** Takes the points of these classes, such as 2 and 9, as the ground, in place of the filter. No class changes. */
  useClass: list(whole(0, 255)),
  /** In LAS, lets points of every class become ground, and not only those of 0 and 1. */
  reclassify: flag(),
};

/** The defaults are for metres. */
export interface GroundOptions<Out = Ground, Flags = Uint8Array>
  extends OptionsOf<typeof GROUND_OPTIONS>, CallOptions<Out> {
  /** The points that are known to be ground do not have 0 here. Heights are then above their IDW, and no filter runs. */
  isGround?: Flags;
}

type GroundIn<P> = Ground<ArrayIn<P, Uint8Array>, ArrayIn<P, Float32Array>>;

export interface GroundOperation<P> {
  /** Tells the ground of a survey, with z up, from what stands on it. */
  ground(
    points: PointsIn<P>,
    options?: GroundOptions<GroundIn<P>, ArrayIn<P, Uint8Array> | Uint8Array>,
  ): Promise<GroundIn<P>>;
}

export type GroundPlan = CheckedOptions<typeof GROUND_OPTIONS>;

/** Refuses the filter's options where the option `known` tells the ground. */
function checkNoFilter(options: object, known: string): void {
  const [idle] =
    Object.entries(options).find(
      ([name, value]) =>
        (name in GROUND_OPTIONS || (name === "reclassify" && value)) && value !== undefined,
    ) ?? [];
  if (!idle) return;
  throw invalid(
    (name) => `${name(idle)} is for the filter, which ${name(known)} replaces: leave one out`,
  );
}

export function checkClassOptions(options: { useClass?: unknown }): void {
  if (options.useClass) checkNoFilter(options, "useClass");
}

export function noKnownGround(): VicinalError {
  return invalidOption(
    "isGround",
    "names no finite point: leave it out, and the filter finds the ground",
  );
}

export function planGround(
  cloud: CloudLayout,
  options?: GroundOptions<unknown, unknown>,
): GroundPlan {
  const declared = { ...GROUND_OPTIONS, isGround: POINT_FLAGS };
  const { cellSize, window, slope, threshold, isGround } = checkCall("ground", options, declared);
  checkHasZ("ground", cloud);
  checkPointFlags(isGround, cloud.size);
  if (isGround) checkNoFilter(options!, "isGround");
  return { cellSize, window, slope, threshold };
}

/** Sums of four heights, and the limits that are made of them, fit 31 bits. */
export const MOST_STEPS = 2 ** 28;
const MOST_CELLS = 2 ** 27;
const LONGEST_SIDE = 2 ** 22;

/** The cells that cover a cloud, and its threshold in steps. */
export interface Layout {
  readonly lattice: Lattice;
  readonly width: number;
  readonly height: number;
  readonly threshold: number;
}

/** Cells and steps start at multiples of the cell size, so that the tiles of one survey agree. */
function cover(
  { min, max }: Bounds,
  { cellSize }: GroundPlan,
  mostCells: number,
): Omit<Layout, "threshold"> & { fits: boolean; isLow: boolean } {
  const corner = min.map((least) => Math.min(Math.floor(least / cellSize) * cellSize, least));
  const lattice = { corner, scaleAcross: STEPS_ACROSS / cellSize, scaleUp: STEPS_UP / cellSize };
  const [across, along, up] = max.map((most, axis) => stepsAlong(lattice, axis, most));
  const [width, height] = [across, along].map((steps) => Math.floor(steps / STEPS_ACROSS) + 1);
  const fits =
    width * height <= Math.min(mostCells, MOST_CELLS) && Math.max(width, height) <= LONGEST_SIDE;
  return { lattice, width, height, fits, isLow: up < MOST_STEPS };
}

/** A map of more cells than this for each point is worth avoiding, once it is this large. */
const [SPARSE_CELLS, LARGE_CELLS] = [4, 2 ** 18];

/** Whether the cloud's box is so large that it should be searched for stray points before any map is made. */
export function isOversized(bounds: Bounds, plan: GroundPlan, mostCells = MOST_CELLS): boolean {
  const { width, height, fits, isLow } = cover(bounds, plan, mostCells);
  return !fits || !isLow || width * height > Math.max(SPARSE_CELLS * bounds.finite, LARGE_CELLS);
}

export function layOut(bounds: Bounds, plan: GroundPlan, mostCells = MOST_CELLS): Layout {
  const [{ min, max }, { cellSize }] = [bounds, plan];
  const { lattice, width, height, fits, isLow } = cover(bounds, plan, mostCells);
  if (!fits || !isLow) {
    const spans = max.map((most, axis) => Number((most - min[axis]).toPrecision(4))).join(" × ");
    throw tooLarge(
      (name) =>
        `the points span ${spans}, which at ${name("cellSize")} ${cellSize} is more than ` +
        (fits
          ? `${MOST_STEPS / STEPS_UP} times that size upward`
          : `${Math.min(mostCells, MOST_CELLS)} pixels`) +
        ": take stray points away, cut the survey up, or give a larger size",
    );
  }
  const threshold = Math.min(Math.floor(plan.threshold * lattice.scaleUp), MOST_STEPS);
  return { lattice, width, height, threshold };
}
