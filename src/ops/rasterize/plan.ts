import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  choice,
  length,
  list,
  type Option,
  type OptionsOf,
  orElse,
  positive,
  required,
} from "../../core/declarations.js";
import { invalid, invalidOption, show, tooLarge } from "../../core/errors.js";
import { valueRange } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, Elsewhere, PointsIn } from "../../core/places.js";
import type { Grid } from "../../core/grid.js";
import { checkPointFlags, type MapFilling, POINT_FLAGS } from "../../points/idw/plan.js";
import { type Bounds, cellNumber, centreOf, type MapAxis } from "../../points/lattice.js";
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

/** The least and the greatest x, and the same for y. */
export type MapBox = readonly (readonly [number, number])[];

function checkBox(name: string, value: unknown): MapBox {
  const ranges = list(valueRange()).check(name, value) as MapBox;
  const isBox = ranges.every(
    ([min, max]) => Number.isFinite(Number(max) - Number(min)) && min < max,
  );
  if (ranges.length === 2 && isBox) return ranges.map(([min, max]) => [Number(min), Number(max)]);
  throw invalidOption(
    name,
    `must be a finite range of x and one of y, each with its lower end first, but is ${show(value)}`,
  );
}

export const RASTERIZE_OPTIONS = {
  /** The side of the map's pixels. A point on the edge between two pixels belongs to the one with the higher coordinate. */
  cellSize: required(positive()),
  /** What each pixel holds: the lowest, highest or mean z of its points, their count, or the z of the 10 points nearest its centre, weighed by inverse squared distance. */
  take: orElse(choice("min", "max", "mean", "count", "idw"), "max"),
  /** Interpolates the empty pixels that lie within the convex hull of the points, as take "idw" does. */
  fill: choice("idw"),
  /** Interpolates from no point that is farther than this from a pixel's centre. */
  maxDistance: length(),
  /** The map's ranges of x and y. Its pixels start at their lower ends. By default it covers the points. */
  box: { ...list(valueRange()), check: checkBox } as Option<MapBox>,
  /** The type of the heights. Counts are always uint32. */
  dtype: orElse(choice("float32", "float64"), "float32"),
};

export interface RasterizeOptions<Out = Raster, Flags = Uint8Array>
  extends OptionsOf<typeof RASTERIZE_OPTIONS>, CallOptions<Out> {
  /** Interpolates only from the points that do not have 0 here. The extent and the hull remain those of all. */
  isGround?: Flags;
}

type RasterIn<P> = P extends Elsewhere ? Raster<P["grid"]> : Raster;

export interface RasterizeOperation<P> {
  rasterize(
    points: PointsIn<P>,
    options: RasterizeOptions<RasterIn<P>, ArrayIn<P, Uint8Array> | Uint8Array>,
  ): Promise<RasterIn<P>>;
}

export interface RasterPlan {
  readonly cellSize: number;
  readonly take: Take;
  readonly dtype: "uint32" | "float32" | "float64";
  /** The type of the coordinates. */
  readonly given: CloudLayout["dtype"];
  readonly totalBytes: number;
  readonly box?: MapBox;
  readonly filling?: Omit<MapFilling, "axes">;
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

/** For "idw", the highest points only tell which pixels are empty. */
const TAKES = { min: Take.Min, max: Take.Max, mean: Take.Mean, count: Take.Count, idw: Take.Max };

/** Refuses the options that do not go together, whatever the cloud is. */
export function checkFilling({ take, fill, maxDistance, isGround }: Record<string, unknown>): void {
  if (take === "count" && fill)
    throw invalidOption("fill", "is for heights, and an empty pixel's count is 0: leave it out");
  const idle = Object.entries({ maxDistance, isGround }).find(([, value]) => value !== undefined);
  if (idle && take !== "idw" && !fill) {
    throw invalid(
      (name) =>
        `${name(idle[0])} is for interpolation: add ${name("fill")} idw or ${name("take")} idw`,
    );
  }
}

export function planRasterize(
  cloud: CloudLayout,
  options: RasterizeOptions<unknown, unknown>,
): RasterPlan {
  const checked = checkCall("rasterize", options, { ...RASTERIZE_OPTIONS, isGround: POINT_FLAGS });
  const { cellSize, take, dtype: floats, fill, maxDistance = Infinity, box } = checked;
  checkFilling(checked);
  checkPointFlags(checked.isGround, cloud.size);
  const [takesAll, isWide] = [take === "idw", floats === "float64"];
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
    box,
    filling: takesAll || fill ? { takesAll, isWide, maxDistance } : undefined,
  };
}

const MOST_CELLS = 2 ** 28;
/** What the memory of WebAssembly surely has room for. */
const MOST_TOTAL_BYTES = 3 * 2 ** 30;

export interface MapLayout {
  /** Along x, and along y. */
  readonly axes: readonly MapAxis[];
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

/** A box's corner is rounded to this many parts of a pixel, so that its own rounding errors do not count. */
const PIXEL_PARTS = 2 ** 16;

function axisOver([min, max]: MapBox[number], side: number): MapAxis {
  const [start, end] = [min, max].map((at) => Math.round((at / side) * PIXEL_PARTS) / PIXEL_PARTS);
  const first = Math.floor(start) + 0;
  const count = Math.max(Math.ceil(end - start - 2 / PIXEL_PARTS), 1);
  return { first, count, side, shift: (start - first) * side };
}

export function layOut(
  { min, max, finite }: Bounds,
  { cellSize, given, totalBytes, box }: RasterPlan,
  mostBytes = MOST_TOTAL_BYTES,
): MapLayout {
  if (finite === 0 && !box)
    throw invalid("there is no finite point to rasterize: check the selection");
  const axes = [0, 1].map((axis) => {
    if (box) return axisOver(box[axis], cellSize);
    const [first, last] = [min, max].map((ends) => cellNumber(ends[axis], cellSize, given));
    return { first, count: last - first + 1, side: cellSize, shift: 0 };
  });
  const shape = [axes[1].count, axes[0].count];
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
  return { axes, shape, spacing: [cellSize, cellSize], cells, leastField, fieldsVary };
}

/** `las` holds the CRS as GeoTIFF's own keys, where the cloud's file had them. */
export function metaOf(
  points: unknown,
  { axes, spacing }: MapLayout,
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
  const [x, y] = axes.map((axis) => centreOf(axis, 0));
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
