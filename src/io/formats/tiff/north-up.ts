// A map from `rasterize`, whose y rises, as a GeoTIFF, whose first row is the northernmost.
import { geoTagsOf } from "../../crs/records.js";
import type { OutgoingGrid } from "../../types.js";

export function northUp(grid: OutgoingGrid): OutgoingGrid {
  const { data, shape, spacing, meta } = grid;
  if (meta.format !== "raster" || !meta.origin || !spacing || shape.length !== 2) return grid;
  const [[rows, columns], [stepY, stepX], [y, x]] = [shape, spacing, meta.origin];
  const flipped = data.slice();
  for (let row = 0; row < rows; row++) {
    flipped.set(
      data.subarray(row * columns, (row + 1) * columns) as never,
      (rows - 1 - row) * columns,
    );
  }
  const geoTags = {
    pixelScale: [stepX, stepY, 0],
    tiepoints: [0, 0, 0, x - stepX / 2, y + (rows - 0.5) * stepY, 0],
    ...geoTagsOf(meta),
  };
  return { ...grid, data: flipped, meta: { ...meta, tiff: { geoTags } } };
}
