// Tells maps of heights from grids of labels.
import { type DType, isFloat } from "../core/dtype.js";
import { defaultFiles } from "../pipeline/files.node.js";

/** Stops the reading of a file whose header shows that it is no image of floats. */
function refuseOthers({ shape, dtype }: { shape: readonly number[]; dtype: DType }): void {
  if (shape.length !== 2 || !isFloat(dtype)) throw new Error("this is no map");
}

/** Whether one of the files is an image with fractional values, or a GeoTIFF with NaN. The job itself reports a file that cannot be read. */
export async function holdsMap(...paths: string[]): Promise<boolean> {
  for (const path of paths) {
    const grid = await defaultFiles
      .readGrid(path, { onHeader: refuseOthers })
      .catch(() => undefined);
    const values = grid?.shape.length === 2 ? (grid.data as Float32Array) : [];
    const isGeoTiff = grid?.meta.tiff?.geoTags !== undefined;
    const isHeight = (value: number): boolean =>
      Number.isNaN(value) ? isGeoTiff : !Number.isInteger(value);
    if (values.some((value) => typeof value === "number" && isHeight(value))) return true;
  }
  return false;
}
