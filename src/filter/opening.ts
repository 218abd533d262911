import type { Triple } from "../core/grid.js";

/** A grey opening by a box. NaN is left out of every window, and is the centre of none. */
export interface Opening {
  /** How many cells the box takes to each side, and less than the axis has. */
  readonly reaches: Triple;
  readonly periodic: Triple<boolean>;
  /** Dilates first, and then erodes. */
  readonly isClosing: boolean;
}
