// vicinal/node: files by their paths. Every file is written whole or not at all.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Points } from "../core/cloud.js";
import type { DType } from "../core/dtype.js";
import type { Grid } from "../core/grid.js";
import type { Lines } from "../core/lines.js";
import type { Mesh } from "../core/mesh.js";
import { checkKeys, checkWhole } from "../core/options.js";
import type { Outlines } from "../core/outlines.js";
import type {
  CloudFile,
  MeshFile,
  ReadCloudOptions,
  ReadMeshOptions,
  WriteCloudOptions,
  WriteMeshOptions,
} from "../io/cloud-types.js";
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
  Pace,
  ReadGridOptions,
  RgbaImage,
  TableColumns,
  WriteGridOptions,
  WriteLinesOptions,
  WriteOutlinesOptions,
} from "../io/types.js";
import { fileCalls, refuseOn, toPath, withFile } from "./file-source.js";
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
  const facts = await fileCalls.stat(path).catch(refuseOn("read", path));
  if (
    meansZarr(
      path,
      checked.format,
      () => namesZarr(path) || (facts.isDirectory() && holdsZarr(path)),
    )
  )
    return (await import("./zarr/read.js")).readZarr(path, checked);
  if (facts.isDirectory()) return (await import("./folder.js")).readFolder(path, checked);
  const opened: string[] = [];
  const grid = await withFile(path, opened, (source) => gridFromSource(source, checked), facts);
  const members = grid.meta.members?.map((name) => resolve(dirname(path), name)) ?? [];
  const files = [...new Set([...opened, ...members.filter((member) => existsSync(member))])];
  return { ...grid, meta: { ...grid.meta, files } };
}

export async function readCloud(
  place: string | URL,
  options?: ReadCloudOptions,
): Promise<CloudFile> {
  const path = toPath(place);
  const { checkCloudOptions, cloudFromSource } = await import("../io/cloud/cloud-file.js");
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
  const { cloudToParts } = await import("../io/cloud/cloud-file.js");
  const parts = await cloudToParts("writeCloud", cloud, options, path);
  await writeWhole(path, parts, options?.like?.meta?.files);
}

/** Reads STL, OBJ, PLY or GLB. */
export async function readMesh(place: string | URL, options?: ReadMeshOptions): Promise<MeshFile> {
  const [path, files] = [toPath(place), [] as string[]];
  const { meshFromSource } = await import("../io/mesh/mesh-file.js");
  const mesh = await withFile(path, files, (file) => meshFromSource("readMesh", file, options));
  return { ...mesh, meta: { ...mesh.meta, files } };
}

/** The extension picks the format. */
export async function writeMesh(
  place: string | URL,
  mesh: Mesh,
  options?: WriteMeshOptions,
): Promise<void> {
  const path = toPath(place);
  const { meshToParts } = await import("../io/mesh/mesh-file.js");
  await writeWhole(
    path,
    await meshToParts("writeMesh", mesh, options, path),
    options?.like?.meta?.files,
  );
}

function threadsOf(call: string, options: Pick<Pace, "threads"> | undefined): number | undefined {
  const { threads } = checkKeys(call, options, ["threads"]);
  return threads === undefined ? undefined : checkWhole("threads", threads, 1);
}

/** Writes a colour picture, such as `toImageData` makes, as PNG. */
export async function writeImage(
  place: string | URL,
  image: RgbaImage,
  options?: Pick<Pace, "threads">,
): Promise<void> {
  const path = toPath(place);
  if (formatOf(path)?.name !== "png") {
    throw unsupported(`a picture cannot be written as ${path}: use .png`);
  }
  await writeWhole(
    path,
    (await import("../io/formats/png/write.js")).writeImage(
      image,
      threadsOf("writeImage", options),
    ),
  );
}

/** Writes columns as CSV, or as TSV for that extension. A long table may come in batches of rows. */
export async function writeTable(
  place: string | URL,
  table: TableColumns | Iterable<TableColumns>,
  options?: Pick<Pace, "threads">,
): Promise<void> {
  const path = toPath(place);
  const format = formatOf(path);
  if (format?.name !== "csv") {
    throw unsupported(`a table cannot be written as ${path}: use .csv or .tsv`);
  }
  const batches = Symbol.iterator in Object(table) ? table : [table];
  const text = await import("../io/formats/text/write.js");
  const delimiter = text.delimiterOf(format);
  await writeWhole(
    path,
    text.writeTable(batches as Iterable<TableColumns>, delimiter, threadsOf("writeTable", options)),
  );
}

/** Writes the result of `outlines` as GeoJSON or SVG, by the extension. */
export async function writeOutlines(
  place: string | URL,
  outlines: Outlines,
  options?: WriteOutlinesOptions & Pick<Pace, "threads">,
): Promise<void> {
  const path = toPath(place);
  const {
    format = path,
    like,
    properties,
    ...pace
  } = checkKeys("writeOutlines", options, ["format", "like", "properties", "threads"]);
  const writer = await import("../io/formats/outlines.js");
  await writeWhole(
    path,
    writer.writeOutlines(outlines, { format, like, properties }, threadsOf("writeOutlines", pace)),
    like?.meta?.files,
  );
}

/** Writes the result of `branches` or `centerline` as SWC, GeoJSON or VTK, by the extension. */
export async function writeLines(
  place: string | URL,
  lines: Lines,
  options: WriteLinesOptions,
): Promise<void> {
  const path = toPath(place);
  const { format = path, like } = checkKeys("writeLines", options, ["format", "like"]);
  const writer = await import("../io/formats/lines/write.js");
  await writeWhole(path, writer.writeLines(lines, format, like), like?.meta?.files);
}
