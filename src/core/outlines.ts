import type { TypedArray } from "./dtype.js";

/**
 * Each label's polygons. Each list of offsets says where the items of one level start in the next,
 * with the total at its end.
 */
export interface Outlines<Label extends TypedArray = TypedArray> {
  count: number;
  /** In order. */
  label: Label;
  /** From labels to polygons: one for each 4-connected piece. */
  polygonOffsets: Uint32Array;
  /** From polygons to rings: the outer one, and then the holes. */
  ringOffsets: Uint32Array;
  /** From rings to points. A ring ends with its first point, and an outer one has a positive area. */
  pointOffsets: Uint32Array;
  /** The x and y of each point, in cells, whose centres are whole numbers, or in a cloud's coordinates. */
  xy: Float64Array;
  /** Of footprints: the CRS of the cloud's file, which the writers use. */
  meta?: { format: "raster"; crs?: string; unit?: string };
}

/** The area of each label's polygons, without their holes. */
export function areasOf({
  count,
  polygonOffsets,
  ringOffsets,
  pointOffsets,
  xy,
}: Outlines): Float64Array {
  return new Float64Array(count).map((_, row) => {
    let twice = 0;
    for (
      let ring = ringOffsets[polygonOffsets[row]];
      ring < ringOffsets[polygonOffsets[row + 1]];
      ring++
    ) {
      const first = 2 * pointOffsets[ring];
      for (let at = first + 2; at < 2 * pointOffsets[ring + 1]; at += 2)
        twice +=
          (xy[at - 2] - xy[at]) * (xy[at - 1] - xy[first + 1] + (xy[at + 1] - xy[first + 1]));
    }
    return twice / 2;
  });
}
