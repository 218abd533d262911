// vicinal/node: files by their paths. Every file is written whole or not at all.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Points } from "../core/cloud.js";
import type { DType } from "../core/dtype.js";
import type { Grid } from "../core/grid.js";
import { checkKeys } from "../core/options.js";
import type { Outlines } from "../core/outlines.js";
import type { CloudFile, ReadCloudOptions, WriteCloudOptions } from "../io/cloud-types.js";
import { checkCloudOptions, cloudFromSource, cloudToParts } from "../io/cloud/cloud-file.js";
import { unsupported } from "../io/faults.js";
import { formatOf } from "../io/formats.js";
import {
  checkGridOptions,
  gridFromSource,
  gridToParts,
  gridToStore,
  WRITE_OPTIONS,
} from "../io/grid/grid-file.js";
import type {
  GridFile,
  ReadGridOptions,
  RgbaImage,
  TableColumns,
  WriteGridOptions,
  WriteOutlinesOptions,
} from "../io/types.js";
import { fileCalls, refuseOn, toPath, withFile } from "./file-source.js";
import { readFolder } from "./folder.js";
import { writeWhole } from "./whole-file.js";
import { holdsZarr, namesZarr } from "./zarr/detect.js";

export { readMatrix, writeMatrix } from "./matrix.js";
export { writeTogether } from "./together.js";

/** A Zarr grid without its values. */
export interface ZarrFacts extends Pick<GridFile, "shape" | "spacing" | "meta"> {
  dtype: DType;
  chunks: number[];
}

function meansZarr(path: string, format: unknown, otherwise: (path: string) => boolean): boolean {
  return format === undefined ? otherwise(path) : format === "zarr";
}

function isZarrInput(path: string, { format }: ReadGridOptions): boolean {
  return meansZarr(path, format, () => holdsZarr(path) || namesZarr(path));
}

/** Reads only the metadata of a Zarr store, of any size. For any other path it gives `undefined`. */
export async function describeZarr(
  place: string | URL,
  options?: ReadGridOptions,
): Promise<ZarrFacts | undefined> {
  const path = toPath(place);
  const checked = checkGridOptions("describeZarr", options);
  if (!isZarrInput(path, checked)) return undefined;
  const { array, ...rest } = await (await import("./zarr/read.js")).openZarr(path, checked);
  const { shape, dtype, chunk } = array;
  return { shape, dtype, chunks: chunk.slice(-shape.length), ...rest };
}

/** Reads an image, a volume, a Zarr store, or a folder of slices or of DICOM files. */
export async function readGrid(place: string | URL, options?: ReadGridOptions): Promise<GridFile> {
  const path = toPath(place);
  const checked = checkGridOptions("readGrid", options);
  if (isZarrInput(path, checked)) return (await import("./zarr/read.js")).readZarr(path, checked);
  const facts = await fileCalls.stat(path).catch(refuseOn("read", path));
  if (facts.isDirectory()) return readFolder(path, checked);
  const opened: string[] = [];
  const grid = await withFile(path, opened, (source) => gridFromSource(source, checked));
  const members = grid.meta.members?.map((name) => resolve(dirname(path), name)) ?? [];
  const files = [...new Set([...opened, ...members.filter((member) => existsSync(member))])];
  return { ...grid, meta: { ...grid.meta, files } };
}

export async function readCloud(
  place: string | URL,
  options?: ReadCloudOptions,
): Promise<CloudFile> {
  const path = toPath(place);
  const checked = checkCloudOptions("readCloud", options);
  const files: string[] = [];
  const cloud = await withFile(path, files, (file) => cloudFromSource(file, checked));
  return { ...cloud, meta: { ...cloud.meta, files } };
}

/** The extension picks the format. */
export async function writeGrid(
  place: string | URL,
  grid: Grid,
  options?: WriteGridOptions,
): Promise<void> {
  const path = toPath(place);
  const checked = checkKeys("writeGrid", options, WRITE_OPTIONS);
  const { format, like } = checked;
  if (meansZarr(path, format, namesZarr)) {
    const outgoing = await gridToStore(grid, checked, "zarr");
    return (await import("./zarr/write.js")).writeZarr(path, outgoing, like?.meta?.files ?? []);
  }
  const parts = await gridToParts("writeGrid", grid, options, path);
  await writeWhole(path, parts, options?.like?.meta?.files);
}

/** The extension picks the format. */
export async function writeCloud(
  place: string | URL,
  cloud: Points,
  options?: WriteCloudOptions,
): Promise<void> {
  const path = toPath(place);
  const parts = await cloudToParts("writeCloud", cloud, options, path);
  await writeWhole(path, parts, options?.like?.meta?.files);
}

/** Writes a colour picture, such as `toImageData` makes, as PNG. */
export async function writeImage(place: string | URL, image: RgbaImage): Promise<void> {
  const path = toPath(place);
  if (formatOf(path)?.name !== "png") {
    throw unsupported(`a picture cannot be written as ${path}: use .png`);
  }
  await writeWhole(path, (await import("../io/formats/png/write.js")).writeImage(image));
}

/** Writes columns as CSV, or as TSV for that extension. A long table may come in batches of rows. */
export async function writeTable(
  place: string | URL,
  table: TableColumns | Iterable<TableColumns>,
): Promise<void> {
  const path = toPath(place);
  const format = formatOf(path);
  if (format?.name !== "csv") {
    throw unsupported(`a table cannot be written as ${path}: use .csv or .tsv`);
  }
  const batches = Symbol.iterator in Object(table) ? table : [table];
  const text = await import("../io/formats/text/write.js");
  const delimiter = text.delimiterOf(format);
  await writeWhole(path, text.writeTable(batches as Iterable<TableColumns>, delimiter));
}

/** Writes the result of `outlines` as GeoJSON or SVG, by the extension. */
export async function writeOutlines(
  place: string | URL,
  outlines: Outlines,
  options?: WriteOutlinesOptions,
): Promise<void> {
  const path = toPath(place);
  const { format = path, like } = checkKeys("writeOutlines", options, ["format", "like"]);
  const writer = await import("../io/formats/outlines.js");
  await writeWhole(path, writer.writeOutlines(outlines, format, like), like?.meta?.files);
}
