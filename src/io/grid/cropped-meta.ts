// Moves each record of a file's place in the world to the first pixel of a part of its grid.
import { checkCropBox, type CropBox } from "../../core/crop-box.js";
import { affineOfQform } from "../formats/nifti-header.js";
import { affineFromColumns, columnOf, dot, shearOf, stepsOf } from "./geometry.js";
import type { MrcCell, NiftiForms, TiffPlacement } from "../kept-headers.js";
import type { Affine, GridFile, GridMeta } from "../types.js";
import { affineToWrite } from "./world.js";

/** The x, y and z of the part's first pixel. */
type Corner = readonly number[];

function placeOf(affine: Affine, corner: Corner): number[] {
  return affine.slice(0, 3).map((row) => dot(row, corner) + row[3]);
}

function movedAffine(affine: Affine, corner: Corner): Affine {
  const axes = [0, 1, 2].map((axis) => columnOf(affine, axis));
  return affineFromColumns([...axes, placeOf(affine, corner)]);
}

function movedForms(forms: NiftiForms, edges: number[], corner: Corner): NiftiForms {
  if (forms.qformCode <= 0) return forms;
  const offset = placeOf(affineOfQform(forms, edges), corner);
  return { ...forms, qform: [...forms.qform.slice(0, 3), ...offset] };
}

/** A reader goes by the origin unless that is 0, and else by the number of the first voxel. */
function movedCell(cell: MrcCell, affine: Affine, corner: Corner): MrcCell {
  const hasOrigin = cell.origin.every(Number.isFinite) && cell.origin.some(Boolean);
  const start = corner.map((at, axis) => (cell.start[axis] ?? 0) + at);
  if (!hasOrigin) return { ...cell, start };
  const origin = placeOf(affine, corner);
  return {
    ...cell,
    origin,
    start: cell.start.some(Boolean) && origin.some(Boolean) ? start : [0, 0, 0],
  };
}

function movedGeoTags(tags: TiffPlacement["geoTags"], [x, y]: Corner): TiffPlacement["geoTags"] {
  const { pixelScale, tiepoints, transformation } = tags as Record<string, number[] | undefined>;
  // A tie point is a column, row and height, and then its place. Beside a scale the place moves,
  // since some readers take the first tie point for the map's corner.
  const steps = pixelScale
    ? [0, 0, 0, x * pixelScale[0], -y * pixelScale[1], 0]
    : [-x, -y, 0, 0, 0, 0];
  return {
    ...tags,
    ...(tiepoints && { tiepoints: tiepoints.map((part, at) => part + steps[at % 6]) }),
    ...(transformation && {
      transformation: transformation.map((part, at, matrix) =>
        at % 4 === 3 ? part + matrix[at - 3] * x + matrix[at - 2] * y : part,
      ),
    }),
  };
}

/** ImageJ's origin is the pixel at which coordinates are 0. */
function movedTiff({ origin, geoTags }: TiffPlacement, corner: Corner): TiffPlacement {
  const pixel = corner.map((at, axis) => (origin?.[axis] ?? 0) - at);
  return {
    ...((origin || !geoTags) && { origin: pixel }),
    ...(geoTags && { geoTags: movedGeoTags(geoTags, corner) }),
  };
}

/**
 * The `meta` of the part that `crop` cuts from a file's grid, with which the part is written where it
 * lay. A file that gives no place counts as lying at 0.
 */
export function croppedMeta(file: Omit<GridFile, "data">, box: CropBox): GridMeta {
  const { shape, spacing, meta } = file;
  const { start } = checkCropBox(box, shape);
  const corner = start.toReversed();
  if (!corner.some(Boolean)) return { ...meta };
  const { format, affine, origin, nifti, mrc, tiff } = meta;
  const moved = { ...meta };
  const isPlaced = affine || origin || tiff?.geoTags;
  if (affine || (!isPlaced && ["npy", "nifti"].includes(format))) {
    moved.affine = movedAffine(affine ?? affineToWrite(file), corner);
  }
  if (origin || !(isPlaced || moved.affine)) {
    const first = start.slice(-shape.length);
    moved.origin = first.map((at, axis) => (origin?.[axis] ?? 0) + at * (spacing?.[axis] ?? 1));
  }
  if (nifti && affine) {
    const shear = shearOf(affine);
    const edges = stepsOf(file).map((step, axis) => step / shear[axis]);
    moved.nifti = movedForms(nifti, edges, corner);
  }
  if (mrc && affine) moved.mrc = movedCell(mrc, affine, corner);
  if (tiff || format === "tiff") moved.tiff = movedTiff(tiff ?? {}, corner.slice(0, shape.length));
  return moved;
}
