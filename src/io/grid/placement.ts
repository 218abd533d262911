// Where an image lies in the world, by its affine or its GeoTIFF tags.
import { leavesPlane } from "./geometry.js";
import type { GridMeta } from "../types.js";

export const GEO_KEYS = {
  model: 1024,
  rasterType: 1025,
  geographicCrs: 2048,
  projectedCrs: 3072,
  projectionMethod: 3075,
  verticalUnit: 4099,
};
const PIXEL_IS_POINT = 2;

export function geoKeyOf(meta: Partial<GridMeta>, key: number): number | undefined {
  const keys = (meta.tiff?.geoTags?.geoKeys ?? []) as number[];
  const at = keys.findIndex((id, place) => place % 4 === 0 && place > 0 && id === key);
  return at < 0 ? undefined : keys[at + 3];
}

/** Rows that take a cell's `[x, y, 1]` to each coordinate of its place in the world. */
export function placementOf(meta: Partial<GridMeta>): number[][] {
  const { affine, tiff } = meta;
  if (affine) return affine.slice(0, leavesPlane(affine) ? 3 : 2).map(([x, y, , at]) => [x, y, at]);
  const { pixelScale, tiepoints, transformation } = (tiff?.geoTags ?? {}) as Record<
    string,
    number[]
  >;
  const centre = geoKeyOf(meta, GEO_KEYS.rasterType) === PIXEL_IS_POINT ? 0 : 0.5;
  if (pixelScale && tiepoints) {
    const [[width, height], [column, row, , east, north]] = [pixelScale, tiepoints];
    return [
      [width, 0, east + (centre - column) * width],
      [0, -height, north - (centre - row) * height],
    ];
  }
  if (!transformation)
    return [
      [1, 0, 0],
      [0, 1, 0],
    ];
  return [0, 4].map((first) => {
    const [x, y, , at] = transformation.slice(first);
    return [x, y, at + centre * (x + y)];
  });
}
