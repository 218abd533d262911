// Where the points of lines through a grid lie in the world.
import { stepsIn } from "../../core/lines.js";
import type { WriteLinesOptions } from "../types.js";
import { placementOf } from "./placement.js";

export type LinesGrid = WriteLinesOptions["like"];

/** Three rows that take a pixel's `[x, y, z, 1]` to the world's x, y and z. */
export function worldRows(grid: LinesGrid): number[][] {
  const { shape, meta = {} } = grid;
  if (meta.affine) return meta.affine.slice(0, 3).map((row) => [...row]);
  const { tiepoints, pixelScale, transformation } = meta.tiff?.geoTags ?? {};
  if (shape.length === 2 && (transformation ?? (tiepoints && pixelScale)))
    return [...placementOf(meta), [0, 0, 0]].map(([x, y, at]) => [x, y, 0, at]);
  const [steps, origin] = [stepsIn(grid).toReversed(), meta.origin?.toReversed() ?? []];
  return [0, 1, 2].map((axis) => [
    ...[0, 1, 2].map((other) => (other === axis ? (steps[axis] ?? 0) : 0)),
    origin[axis] ?? 0,
  ]);
}

/** The x, y and z of each position, which is in pixels with the slowest axis first. */
export function worldPoints(positions: Float64Array, grid: LinesGrid): Float64Array {
  const [rows, axes] = [worldRows(grid), grid.shape.length];
  const points = new Float64Array((3 * positions.length) / axes);
  for (let at = 0, to = 0; at < positions.length; at += axes) {
    const x = positions[at + axes - 1];
    const y = positions[at + axes - 2];
    const z = axes === 3 ? positions[at] : 0;
    for (const row of rows) points[to++] = row[0] * x + row[1] * y + row[2] * z + row[3];
  }
  return points;
}
