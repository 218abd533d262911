// Where a grid lies in the world, whichever way its format says so.
import { affineFromColumns, columnOf, diagonalAffine, flipLps, stepsOf } from "./geometry.js";
import type { Affine, GridMeta } from "../types.js";

interface Placed {
  spacing?: readonly number[];
  meta: Partial<GridMeta>;
}

/** MRC, and NRRD without an anatomical space, keep their affine in an x, y and z of their own. */
function isInOwnAxes({ format, space = "" }: Partial<GridMeta>): boolean {
  return format === "mrc" || (format === "nrrd" && !/^(left|right)-/.test(space));
}

/**
 * A grid's affine in RAS, or `undefined` if its file gives no place. As in ITK, an x, y and z without
 * anatomical names count as left, posterior and superior, so files of any two formats can be compared.
 */
export function rasAffineOf(grid: Placed): Affine | undefined {
  const { affine, origin } = grid.meta;
  if (affine) return isInOwnAxes(grid.meta) ? flipLps(affine) : affine;
  if (!origin) return undefined;
  const [x, y, z] = stepsOf(grid);
  return flipLps(affineFromColumns([[x], [0, y], [0, 0, z], origin.toReversed()]));
}

/** The RAS affine that lays a new file on its input. ITK puts an image without a place at 0 in LPS. */
export function affineToWrite(grid: Placed): Affine {
  const upright = diagonalAffine(stepsOf(grid));
  const isImageFile = ![undefined, "npy", "nifti"].includes(grid.meta.format);
  return rasAffineOf(grid) ?? (isImageFile ? flipLps(upright) : upright);
}

/**
 * The x, y and z of the first voxel, for a format that can neither turn nor mirror a grid. They are in
 * LPS or RAS, whichever the grid's axes run along, and `undefined` if that is neither.
 */
export function uprightOrigin(grid: Placed): number[] | undefined {
  const affine = rasAffineOf(grid);
  const isUpright = (candidate: Affine): boolean =>
    [0, 1, 2].every((axis) => {
      const column = columnOf(candidate, axis);
      return column[axis] >= (1 - 1e-9) * Math.hypot(...column);
    });
  const upright = affine && [affine, flipLps(affine)].find(isUpright);
  return upright && columnOf(upright, 3);
}
