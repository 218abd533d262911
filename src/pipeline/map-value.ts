// A map as the result of a step, and the extent that it takes from another map.
import { invalid } from "../core/errors.js";
import { showShape } from "../core/grid.js";
import { toImageData } from "../core/image-data.js";
import type { RgbaImage } from "../core/image.js";
import { forRanges, totalOf } from "../cpu/loops.js";
import { edgesOf, frameOf } from "../io/grid/map-frame.js";
import type { GridMeta } from "../io/types.js";
import type { StepRun } from "./step.js";
import type { GridValue } from "./values.js";
import type { MapBox, Raster } from "../ops/rasterize/plan.js";

/** The options that give a map the pixels of `like`. A `cellSize` that is given keeps only its extent. */
export function pixelsLike(
  like: Pick<GridValue, "stored" | "path"> | undefined,
  cellSize: number | undefined,
): { cellSize?: number; box?: MapBox } {
  if (!like) return { cellSize };
  const axes = frameOf(like.stored, like.path);
  const [across, along] = axes.map(({ step }) => Math.abs(step));
  if (cellSize === undefined && Math.abs(across / along - 1) > 1e-9)
    throw invalid(
      (name) =>
        `the pixels of ${like.path} are ${across} by ${along}, and a map's are square: give ${name("cellSize")}`,
    );
  return { cellSize: cellSize ?? across, box: axes.map(edgesOf) };
}

function countEmpty(first: number, end: number, data: Raster["data"], isCount: boolean): number[] {
  let empty = 0;
  for (let at = first; at < end; at++)
    empty += Number(isCount ? data[at] === 0 : Number.isNaN(data[at]));
  return [empty];
}

/** Reports on the map too. One that `isInterpolated` is empty only where no point is near. */
export function mapValue(
  { data, shape, spacing, meta }: Raster,
  path: string,
  isInterpolated: boolean,
  run: Pick<StepRun, "hint" | "report">,
): GridValue & { draw(): RgbaImage } {
  const empty = totalOf(forRanges(data.length, countEmpty, data, data instanceof Uint32Array));
  const share = `${Math.floor((100 * empty) / data.length)}%`;
  if (empty === data.length)
    run.hint("the map is empty: check that its extent and the points are in one coordinate system");
  else if (empty > data.length / 2 && !isInterpolated) {
    run.hint(
      (name) =>
        `${share} of the pixels have no point: a larger ${name("cellSize")} fills more, and ${name("fill")} idw interpolates heights`,
    );
  }
  run.report({
    facts: { shape, origin: meta.origin, empty },
    summary: `${showShape(shape)} pixels, ${share} of them empty`,
  });
  const northUp = { data, shape, stride: [-shape[1], 1], offset: data.length - shape[1] };
  const stored = { shape, spacing, meta: meta as GridMeta };
  return {
    ...{ kind: "grid", path, pixels: { data, shape, spacing }, rule: {}, periodic: [false, false] },
    ...{ meta: stored.meta, stored, draw: () => toImageData(northUp, { colors: "scale" }) },
  };
}
