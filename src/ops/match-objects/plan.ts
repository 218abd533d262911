import {
  checkCall,
  type CheckedOptions,
  finite,
  flag,
  type OptionsOf,
  orElse,
  whole,
} from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { invalidOption } from "../../core/errors.js";
import { checkSameCells, type GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";

/** One row for each true object, in order of label, and then one for each that was found. */
export interface MatchedObjects {
  count: number;
  /** 0 for an object of `truth`, and 1 for one of `found`. */
  isFound: Uint8Array;
  /** The number that `label` gives the component, or with `instances` the object's value. */
  label: TypedArray;
  /** Its class: in the grids' type, or float64 if they differ. */
  value: TypedArray;
  /** The label of the object that it matches, or 0. */
  partner: TypedArray;
  /** In pixels, as is `centroid`, which has one number an axis. */
  size: Float64Array;
  centroid: Float64Array;
  /** With its partner. Without one they are 0, and `hausdorff95` is `Infinity`. */
  dice: Float64Array;
  iou: Float64Array;
  hausdorff95: Float64Array;
}

export interface ObjectMatching {
  objects: MatchedObjects;
  matched: number;
  missed: number;
  extra: number;
  f1: number;
  /** The F1 score times the mean IoU of the matches. */
  panopticQuality: number;
  /** The lesion-wise Dice score of BraTS 2023. */
  lesionDice: number;
}

export const MATCH_OBJECTS_OPTIONS = {
  /** Two objects match at an IoU above this, which is from 0.5 to 1. */
  minIou: orElse({ ...finite(0.5), most: 1 }, 0.5),
  /** For the lesion-wise Dice: true pixels are one lesion if this many dilations by 18 neighbours join them. */
  dilation: orElse(whole(), 0),
  /** For the lesion-wise Dice: lesions of fewer pixels are not scored. */
  minSize: orElse(whole(), 0),
  /** Each value is an object, and any two values may match. Otherwise values are classes, and their components are the objects. */
  instances: flag(),
};

export interface MatchObjectsOptions
  extends OptionsOf<typeof MATCH_OBJECTS_OPTIONS>, CallOptions<ObjectMatching> {}

export interface MatchObjectsOperation<P> {
  /** Pairs the objects of `found` with those of `truth`, and scores them. */
  matchObjects(
    truth: GridIn<P>,
    found: OtherGridIn<P>,
    options?: MatchObjectsOptions,
  ): Promise<ObjectMatching>;
}

export interface MatchPlan
  extends CheckedOptions<typeof MATCH_OBJECTS_OPTIONS>, CallOptions<ObjectMatching> {
  readonly shape: readonly number[];
  readonly spacing: readonly number[] | undefined;
}

export function planMatchObjects(
  truth: GridLayout,
  found: GridLayout,
  options?: MatchObjectsOptions,
): MatchPlan {
  const checked = checkCall("matchObjects", options, MATCH_OBJECTS_OPTIONS);
  if (checked.minIou > 1)
    throw invalidOption("minIou", `must be from 0.5 to 1, but is ${checked.minIou}`);
  checkSameCells(truth, { found });
  return { ...checked, shape: truth.shape, spacing: truth.spacing ?? found.spacing };
}
