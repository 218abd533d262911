// The calls that make each block of their result from the pixels around it.
import { type Box, ORIGIN, triple } from "../../core/boxes.js";
import { checkCropBox } from "../../core/crop-box.js";
import type { Declarations } from "../../core/declarations.js";
import type { DType } from "../../core/dtype.js";
import type { Grid, GridLayout, Triple } from "../../core/grid.js";
import type { Engine } from "../../engine/operations.js";
import { type Gaussian, reachOf } from "../../filter/smoothing.js";
import { COMBINE_OPTIONS, planCombine } from "../../ops/combine/plan.js";
import { CROP_OPTIONS, type CropOptions } from "../../ops/crop/plan.js";
import { LOCAL_THRESHOLD_OPTIONS, planLocalThreshold } from "../../ops/local-threshold/plan.js";
import { MEDIAN_OPTIONS, planMedian } from "../../ops/median/plan.js";
import { planRelabel, RELABEL_OPTIONS } from "../../ops/relabel/plan.js";
import { planSmooth, SMOOTH_OPTIONS } from "../../ops/smooth/plan.js";
import { planBackground, SUBTRACT_BACKGROUND_OPTIONS } from "../../ops/subtract-background/plan.js";

export interface FilterPlan {
  /** The pixels to each side that a pixel's result depends on. */
  readonly halo: Triple;
  readonly dtype: DType;
  /** What the engine holds for each pixel, if that is not two fields of 32 bits. */
  readonly workBytes?: number;
  /** The part of the input that the result covers, if not all. */
  readonly part?: Box;
}

export interface Filter {
  /** The name of the call in the library. */
  readonly name: string;
  readonly options: Declarations;
  /** `mask` is the second grid of a call that has one. */
  plan(grid: GridLayout, options: object, mask?: GridLayout): FilterPlan;
  /** Without this, the pixels are copied. */
  apply?(engine: Engine, grid: Grid, options: object, mask?: Grid): Promise<Grid>;
}

const haloOf = ({ sigmas }: Gaussian): Triple => triple((axis) => reachOf(sigmas[axis]));

/** By their names in a state file. */
export const FILTERS = {
  smooth: {
    name: "smooth",
    options: SMOOTH_OPTIONS,
    plan: (grid, options: never) => ({ halo: haloOf(planSmooth(grid, options)), dtype: "float32" }),
    apply: (engine, grid, options: never) => engine.smooth(grid, options),
  },
  "subtract-background": {
    name: "subtractBackground",
    options: SUBTRACT_BACKGROUND_OPTIONS,
    plan(grid, options: never) {
      const { reaches, dtype } = planBackground(grid, options);
      return { halo: triple((axis) => 2 * reaches[axis]), dtype };
    },
    apply: (engine, grid, options: never) => engine.subtractBackground(grid, options),
  },
  median: {
    name: "median",
    options: MEDIAN_OPTIONS,
    plan: (grid, options: never) => ({ halo: planMedian(grid, options).radii, dtype: grid.dtype }),
    apply: (engine, grid, options: never) => engine.median(grid, options),
  },
  "local-threshold": {
    name: "localThreshold",
    options: LOCAL_THRESHOLD_OPTIONS,
    plan: (grid, options: never) => ({
      halo: haloOf(planLocalThreshold(grid, options)),
      dtype: "uint8",
      workBytes: 12,
    }),
    apply: (engine, grid, options: never) => engine.localThreshold(grid, options),
  },
  relabel: {
    name: "relabel",
    options: RELABEL_OPTIONS,
    plan: (grid, options) => ({ halo: ORIGIN, dtype: planRelabel(grid, options).dtype }),
    apply: (engine, grid, options) => engine.relabel(grid, options),
  },
  combine: {
    name: "combine",
    options: COMBINE_OPTIONS,
    plan(grid, options, mask) {
      planCombine(grid, mask!, options);
      return { halo: ORIGIN, dtype: grid.dtype };
    },
    apply: (engine, grid, options, mask) => engine.combine(grid, mask!, options),
  },
  crop: {
    name: "crop",
    options: CROP_OPTIONS,
    plan: ({ shape, dtype }, { box }: CropOptions) => ({
      halo: ORIGIN,
      dtype,
      part: checkCropBox(box, shape),
    }),
  },
} satisfies Record<string, Filter>;

export type FilterCall = keyof typeof FILTERS;
