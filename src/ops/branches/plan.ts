import { checkCall, input, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import type { Lines } from "../../core/lines.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";

/** One row for each path between two ends or junctions of a skeleton, and for each closed loop. */
export interface Branches<Label extends TypedArray = TypedArray> extends Lines {
  count: number;
  /** The skeleton's value along the branch. */
  label: Label;
  /** The branch's connected component, numbered from 1 in C order. */
  component: Uint32Array;
  /** The indices, in C order, of the branch's first and last pixel. */
  from: Uint32Array;
  to: Uint32Array;
  /** 0 joins two ends, 1 an end and a junction, and 2 junctions. 3 is a loop, which ends where it starts. */
  type: Uint8Array;
  /** Along the path, from one pixel's centre to the next. */
  length: Float64Array;
  /** The straight distance between the first and the last pixel. */
  chord: Float64Array;
  meanRadius?: Float64Array;
  minRadius?: Float64Array;
  offsets: Uint32Array;
  /** How many of these the whole skeleton has. An isolated pixel is a component without a branch. */
  components: number;
  ends: number;
  junctions: number;
  isolated: number;
}

export const BRANCHES_OPTIONS = {
  /** The radius at each pixel, such as the distance transform of the skeleton's mask. */
  radii: input("grid"),
};

export interface BranchesOptions<Radii = Grid>
  extends OptionsOf<typeof BRANCHES_OPTIONS>, Omit<CallOptions, "out"> {
  radii?: Radii;
}

export interface BranchesOperation<P> {
  /** The branches of a skeleton. Pixels of different values belong to different skeletons. */
  branches<T extends TypedArray>(
    skeleton: GridIn<P, T>,
    options?: BranchesOptions<OtherGridIn<P>>,
  ): Promise<Branches<T>>;
}

/** Gives the radii, as `check` makes them of what the engine takes. */
export function planBranches<Given, Input extends GridLayout>(
  skeleton: Input,
  options: BranchesOptions<Given> | undefined,
  check: (other: Given, name: string) => Input,
): Input | undefined {
  const given = checkCall("branches", options, BRANCHES_OPTIONS).radii;
  const radii = given === undefined ? undefined : check(given, "radii");
  checkSameCells(skeleton, { radii });
  return radii;
}
