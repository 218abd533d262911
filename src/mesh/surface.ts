// What both engines know about the surface of a grid.
import { type OptionsOf, orElse, whole } from "../core/declarations.js";
import { invalid, tooLarge } from "../core/errors.js";
import { type GridLayout, showShape } from "../core/grid.js";
import { SMOOTHING_BITS } from "./kernels/layout.js";

export const SMOOTH_MESH_OPTIONS = {
  /** The passes of smoothing, which take the steps of the voxels off a surface and keep its volume. 20 is a good start. */
  smooth: orElse(whole(0, 1000), 0),
};

/** Three heights of smoothed vertices must sum to less than 2³¹. */
const LONGEST_SIDE = 2 ** (29 - SMOOTHING_BITS);

/** The grid with its margin. The spacing is along x, y and z. */
export interface SurfacePlan extends Required<OptionsOf<typeof SMOOTH_MESH_OPTIONS>> {
  readonly margin: number;
  readonly depth: number;
  readonly height: number;
  readonly width: number;
  readonly rows: number;
  readonly rowWords: number;
  readonly spacing: readonly number[];
  /** No cube lies between its voxels. */
  readonly isEmpty: boolean;
}

export function planSurface(grid: GridLayout, isClosed: boolean, smooth: number): SurfacePlan {
  if (grid.shape.length !== 3) {
    throw invalid(
      `a surface needs a volume, but this grid is ${showShape(grid.shape)}: for an image, use outlines`,
    );
  }
  if (Math.max(...grid.shape) >= LONGEST_SIDE) {
    throw tooLarge(
      `a surface needs sides below ${LONGEST_SIDE} voxels, but this grid is ${showShape(grid.shape)}: crop it`,
    );
  }
  const margin = Number(isClosed);
  const [depth, height, width] = grid.shape.map((side) => side + 2 * margin);
  return {
    ...{ margin, depth, height, width, smooth },
    rows: depth * height,
    rowWords: Math.ceil(width / 32),
    spacing: grid.spacing?.toReversed() ?? [1, 1, 1],
    isEmpty: grid.cells === 0 || Math.min(depth, height, width) < 2,
  };
}
