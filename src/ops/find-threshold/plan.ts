import { checkCall, choice, type OptionsOf, orElse } from "../../core/declarations.js";
import { type CallOptions, checkKeys } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";

export const FIND_THRESHOLD_OPTIONS = {
  /** Otsu's method suits two classes of like size, and Li's and the triangle method a large dark background. */
  method: orElse(choice("otsu", "li", "triangle"), "otsu"),
};

export interface FindThresholdOptions
  extends OptionsOf<typeof FIND_THRESHOLD_OPTIONS>, Omit<CallOptions, "out"> {}

export type ThresholdMethod = NonNullable<FindThresholdOptions["method"]>;

export interface FindThresholdOperation<P> {
  /** A value for `threshold`, as scikit-image finds it. NaN and the infinities are left out. */
  findThreshold(grid: GridIn<P>, options?: FindThresholdOptions): Promise<number>;
}

export function checkMethod(options: FindThresholdOptions | undefined): ThresholdMethod {
  checkKeys("findThreshold", options, [
    ...Object.keys(FIND_THRESHOLD_OPTIONS),
    "signal",
    "onProgress",
  ]);
  return checkCall("findThreshold", options, FIND_THRESHOLD_OPTIONS).method;
}
