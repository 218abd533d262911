// Checks the options and inputs of reading and writing grids, so that the formats can trust them.
import { checkDeclared } from "../../core/declarations.js";
import { isFloat } from "../../core/dtype.js";
import { invalid, invalidOption, show } from "../../core/errors.js";
import { checkGrid, checkSpacing, contiguousData, type Grid } from "../../core/grid.js";
import { checkFlag, checkKeys } from "../../core/options.js";
import type { ByteSource } from "../binary/source.js";
import { blameFile, corrupt } from "../faults.js";
import { formatToRead, formatToWrite, loadCodec } from "../formats.js";
import { GRID_CODECS } from "./grid-codecs.js";
import { checkLike } from "../like.js";
import { READ_GRID_OPTIONS, WRITE_GRID_OPTIONS } from "../options.js";
import { checkPace, metered, meteredParts, PACE_OPTIONS, READ_OPTIONS, rising } from "../pace.js";
import type {
  GridFile,
  GridMeta,
  OutgoingGrid,
  Parts,
  ReadGridOptions,
  WriteGridOptions,
} from "../types.js";
import { checkSeries } from "./axes.js";
import { reconcileGeometry, stepsOf, unitNamed, withSteps } from "./geometry.js";
import { narrowed } from "./narrowing.js";

export function checkGridOptions(call: string, given?: ReadGridOptions): ReadGridOptions {
  const options = checkKeys(call, given, [
    ...Object.keys(READ_GRID_OPTIONS),
    "shared",
    ...READ_OPTIONS,
  ]);
  checkPace(options);
  checkFlag("shared", options.shared);
  const { axes } = checkDeclared(options, READ_GRID_OPTIONS);
  return axes === undefined ? options : { ...options, axes: String(axes).toLowerCase() };
}

export function gridFromSource(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  return blameFile(source.name, async () => {
    if (source.size === 0) throw corrupt("the file is empty");
    const format = await formatToRead(source, "grid", options.format);
    const grid = await (
      await loadCodec(GRID_CODECS, format)
    ).readGrid(metered(source, options), options);
    checkSeries(grid.meta.series ?? 1, options);
    return reconcileGeometry(grid);
  });
}

export function outgoingGrid(grid: Grid, given: WriteGridOptions["like"]): OutgoingGrid {
  const checked = checkGrid(grid);
  checkLike(given, "grid");
  const own = (grid as Partial<GridFile>).meta;
  const like: NonNullable<WriteGridOptions["like"]> = given ?? grid;
  const inherited = like.spacing?.length === checked.shape.length ? like.spacing : undefined;
  const spacing = checked.spacing ?? checkSpacing(inherited, checked.shape);
  // A scale belongs to stored values, never to a result that was computed from them.
  const { scale, intercept, noData }: Partial<GridMeta> = own?.raw ? own : {};
  const hasGaps = like.meta?.noData !== undefined && isFloat(checked.dtype);
  const unit = unitNamed(like.meta?.unit);
  const meta = {
    ...like.meta,
    unit,
    scale,
    intercept,
    noData: noData ?? (hasGaps ? NaN : undefined),
  };
  const { affine } = meta;
  const isRow = (row: unknown): boolean =>
    Array.isArray(row) && row.length === 4 && row.every(Number.isFinite);
  if (affine && !(Array.isArray(affine) && affine.length === 4 && affine.every(isRow))) {
    throw invalid(`meta.affine must be 4 rows of 4 finite numbers, but is ${show(affine)}`);
  }
  if (inherited && String(inherited) !== String(spacing)) {
    meta.affine = affine && withSteps(affine, stepsOf({ spacing }));
    meta.nifti = meta.tiff = meta.mrc = undefined;
  }
  return { data: contiguousData(checked), shape: checked.shape, spacing, meta };
}

export const WRITE_OPTIONS = [
  "format",
  "like",
  ...Object.keys(WRITE_GRID_OPTIONS),
  ...PACE_OPTIONS,
];

/** The grid as the format of this name is to store it. */
export async function gridToStore(
  grid: Grid,
  options: WriteGridOptions,
  format: string,
): Promise<OutgoingGrid> {
  const { compression, threads, onProgress } = options;
  checkPace(options);
  if (compression !== undefined && format !== "tiff") {
    throw invalidOption(
      "compression",
      "is for TIFF, and other formats have their own: leave it out",
    );
  }
  checkDeclared(options, WRITE_GRID_OPTIONS);
  const outgoing = outgoingGrid(grid, options.like);
  const data = await narrowed(outgoing.data, options);
  return { ...outgoing, data, compression, threads, onProgress: rising(onProgress) };
}

export async function gridToParts(
  call: string,
  grid: Grid,
  given: WriteGridOptions | undefined,
  fileName?: string,
): Promise<Parts> {
  const options = checkKeys(call, given, WRITE_OPTIONS);
  const format = formatToWrite("grid", options.format, fileName);
  const outgoing = await gridToStore(grid, options, format.name);
  const parts = await (await loadCodec(GRID_CODECS, format)).writeGrid(outgoing, format);
  const { data, onProgress } = outgoing;
  return onProgress ? meteredParts(parts, data.byteLength || 1, onProgress) : parts;
}
