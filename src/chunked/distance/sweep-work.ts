import type { TypedArray } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import type { PencilPlan } from "./plan.js";

/** What either engine needs to transform one pencil. */
export interface Sweep {
  readonly plan: PencilPlan;
  /** The sizes of the grid, and of the part of it that the pencil covers. */
  readonly whole: Triple;
  readonly size: Triple;
  /** The cells of that part. If they are given, a cell of another value counts as a site. */
  readonly values?: TypedArray;
}
