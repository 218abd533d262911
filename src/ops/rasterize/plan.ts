import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  choice,
  type OptionsOf,
  orElse,
  positive,
  required,
} from "../../core/declarations.js";
import { invalid, invalidOption, tooLarge } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import type { Elsewhere, PointsIn } from "../../core/places.js";
import type { Grid } from "../../core/grid.js";
import { type Bounds, cellNumber } from "../../points/lattice.js";
import { checkHasZ } from "../../points/plan.js";
import { Take } from "../../points/unsorted/kernels/take.js";

export interface RasterMeta {
  /** Tells the TIFF writer to write a GeoTIFF with north up. */
  format: "raster";
  /** The y and x of the first cell's centre. */
  origin: number[];
  /** Four rows that take a cell's `[x, y, 0, 1]` to its centre on the map. */
  affine: number[][];
  /** Those of the cloud's `meta`. */
  crs?: string;
  unit?: string;
  verticalUnit?: string;
}

/** `[y, x]`, with y rising. Counts are uint32, and the rest floats with NaN for an empty cell. */
export type Raster<G = Grid<Float32Array | Float64Array | Uint32Array>> = G & { meta: RasterMeta };

export const RASTERIZE_OPTIONS = {
  /** The side of the map's pixels. A point on the edge between two pixels belongs to the one with the higher coordinate. */
  cellSize: required(positive()),
  /** What each pixel holds: the lowest, highest or mean z of its points, or their count. */
  take: orElse(choice("min", "max", "mean", "count"), "max"),
  /** The type of the heights. Counts are always uint32. */
  dtype: orElse(choice("float32", "float64"), "float32"),
};

export interface RasterizeOptions<Out = Raster>
  extends OptionsOf<typeof RASTERIZE_OPTIONS>, CallOptions<Out> {}

type RasterIn<P> = P extends Elsewhere ? Raster<P["grid"]> : Raster;

export interface RasterizeOperation<P> {
  rasterize(points: PointsIn<P>, options: RasterizeOptions<RasterIn<P>>): Promise<RasterIn<P>>;
}

export interface RasterPlan {
  readonly cellSize: number;
  readonly take: Take;
  readonly dtype: "uint32" | "float32" | "float64";
  /** The type of the coordinates. */
  readonly given: CloudLayout["dtype"];
  readonly totalBytes: number;
}

/**
 * A cell's totals are a count, or a key of the map's type that rises with the wanted z. For a mean
 * they are the count, the highest exponent among the cell's own z, raised to one of every four, and a 64-bit sum of their top 32
 * bits in fixed point at that exponent. For float64, a sum of the next 32 bits follows. So the order
 * of the points does not matter, and no point costs another cell its digits.
 */
function totalBytesOf(take: Take, dtype: RasterPlan["dtype"]): number {
  if (take === Take.Mean) return dtype === "float64" ? 24 : 16;
  return dtype === "float64" ? 8 : 4;
}

const TAKES = { min: Take.Min, max: Take.Max, mean: Take.Mean, count: Take.Count };

export function planRasterize(cloud: CloudLayout, options: RasterizeOptions<unknown>): RasterPlan {
  const { cellSize, take, dtype: floats } = checkCall("rasterize", options, RASTERIZE_OPTIONS);
  if (take === "count" && options.dtype)
    throw invalidOption("dtype", "is not for counts, which are uint32: leave it out");
  const dtype = take === "count" ? "uint32" : floats;
  if (take !== "count") checkHasZ(`the ${take} of z`, cloud);
  return {
    cellSize,
    take: TAKES[take],
    dtype,
    given: cloud.dtype,
    totalBytes: totalBytesOf(TAKES[take], dtype),
  };
}

const MOST_CELLS = 2 ** 28;
/** What the memory of WebAssembly surely has room for. */
const MOST_TOTAL_BYTES = 3 * 2 ** 30;

export interface MapLayout {
  /** The first cell's number along x and y. */
  readonly first: readonly number[];
  readonly shape: number[];
  readonly spacing: number[];
  readonly cells: number;
  /** For a mean: no cell has a lower exponent field. If none has a higher one either, no pass need find them. */
  readonly leastField: number;
  readonly fieldsVary: boolean;
}

/** Below this exponent field the unit of a sum would be no normal float64. */
const LEAST_FIELD = 67;

function fieldOf(z: number): number {
  const highWord = new Uint32Array(Float64Array.of(z).buffer)[1];
  return Math.max(((highWord >>> 20) & 0x7ff) | 3, LEAST_FIELD);
}

export function layOut(
  { min, max, finite }: Bounds,
  { cellSize, given, totalBytes }: RasterPlan,
  mostBytes = MOST_TOTAL_BYTES,
): MapLayout {
  if (finite === 0) throw invalid("there is no finite point to rasterize: check the selection");
  const first = [0, 1].map((axis) => cellNumber(min[axis], cellSize, given));
  const shape = [1, 0].map((axis) => cellNumber(max[axis], cellSize, given) - first[axis] + 1);
  const [cells, most] = [
    shape[0] * shape[1],
    Math.min(Math.floor(mostBytes / totalBytes), MOST_CELLS),
  ];
  if (!(cells <= most)) {
    throw tooLarge(
      (name) =>
        `${name("cellSize")} ${cellSize} gives ${shape.join(" × ")} pixels, and the limit is ${most}: ` +
        "take stray points away, or give a larger size",
    );
  }
  const fields = [min[2], max[2]].map(fieldOf);
  const leastField = min[2] > 0 || max[2] < 0 ? Math.min(...fields) : LEAST_FIELD;
  const fieldsVary = Math.max(...fields) > leastField;
  return { first, shape, spacing: [cellSize, cellSize], cells, leastField, fieldsVary };
}

/** `las` holds the CRS as GeoTIFF's own keys, where the cloud's file had them. */
export function metaOf(
  points: unknown,
  { first, spacing }: MapLayout,
  { take }: RasterPlan,
): RasterMeta {
  const { crs, unit, verticalUnit, las } =
    (points as { meta?: Record<string, unknown> }).meta ?? {};
  const kept = Object.entries({
    crs,
    unit,
    verticalUnit,
    las,
    noData: take === Take.Count ? undefined : NaN,
  });
  const [side] = spacing;
  const [x, y] = first.map((number) => (number + 0.5) * side);
  return {
    format: "raster",
    origin: [y, x],
    affine: [
      [side, 0, 0, x],
      [0, side, 0, y],
      [0, 0, 1, 0],
      [0, 0, 0, 1],
    ],
    ...Object.fromEntries(kept.filter(([, value]) => value !== undefined)),
  };
}
