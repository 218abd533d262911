// A map of a file's heights, or of one of its attributes.
import type { Cloud, Coordinates } from "../../core/cloud.js";
import type { TypedArray } from "../../core/dtype.js";
import { invalidOption, show } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import { copyOnThreads } from "../../cpu/arrays.js";
import { forRanges, totalOf } from "../../cpu/loops.js";
import type { CloudFile } from "../cloud-types.js";
import { usablePositions } from "./excluded.js";

interface RasterSettings extends Omit<CallOptions, "out"> {
  cellSize: number;
  take?: "min" | "max" | "mean" | "count" | "idw";
  fill?: "idw";
  maxDistance?: number;
  box?: readonly (readonly [number, number])[];
  dtype?: "float32" | "float64";
}

type Survey = Pick<CloudFile, "positions" | "meta"> & Partial<CloudFile>;

/** Gives 1 if float32 would round a value. */
function findWide(first: number, end: number, values: TypedArray): number[] {
  for (let at = first; at < end; at++)
    if (!Object.is(Math.fround(Number(values[at])), Number(values[at]))) return [1];
  return [0];
}

function replaceZ(first: number, end: number, values: TypedArray, positions: Coordinates): void {
  for (let point = first; point < end; point++) positions[3 * point + 2] = Number(values[point]);
}

/** The usable points, with the attribute `of` as their z. It `isWide` unless float32 holds every value. */
export function valuesToMap(
  file: Survey,
  of: string,
  chosenBy?: string,
): { positions: Coordinates; isWide: boolean } {
  const { attributes = {} } = file;
  const usable = usablePositions(file, chosenBy);
  if (of === "z") return { positions: usable, isWide: false };
  const size = usable.length / 3;
  const names = Object.keys(attributes).filter((name) => attributes[name].length === size);
  if (!names.includes(of)) {
    const remedy = of === "height" ? ": vicinal ground adds it" : "";
    throw invalidOption(
      "of",
      `names ${show(of)}, but the cloud has ${["z", ...names].join(", ")}${remedy}`,
    );
  }
  const values = attributes[of];
  const isSingle = totalOf(forRanges(size, findWide, values)) === 0;
  const isNarrow = isSingle && usable instanceof Float32Array;
  const positions = copyOnThreads(usable, isNarrow ? "float32" : "float64");
  forRanges(size, replaceZ, values, positions);
  return { positions, isWide: !isSingle };
}

/**
 * Calls an engine's `rasterize`, leaving out withheld points and noise. `of` names an attribute to
 * use in place of z, whose map is float64 unless float32 holds every value. `chosenBy` is the
 * condition that selected the points, as `excludedPoints` takes it.
 */
export async function rasterOf<Raster>(
  engine: { rasterize(points: Cloud, options: RasterSettings): Promise<Raster> },
  file: Survey,
  { of = "z", chosenBy, ...options }: RasterSettings & { of?: string; chosenBy?: string },
): Promise<Raster> {
  const { positions, isWide } = valuesToMap(file, of, chosenBy);
  const dtype = isWide && options.take !== "count" ? { dtype: "float64" as const } : {};
  return engine.rasterize({ positions, meta: file.meta } as Cloud, { ...dtype, ...options });
}
