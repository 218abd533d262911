// What several files make together: a DICOM series, the set of one OME image, or a stack of slices.
import { invalid } from "../../core/errors.js";
import type { CodecPool } from "../pool/pool.js";
import { blameFile } from "../faults.js";
import { formatOf, formatToRead, holdsDicom, refuseByName } from "../formats.js";
import { readFrameFile } from "./frame-files.js";
import { reconcileGeometry } from "./geometry.js";
import { gridFromSource } from "./grid-file.js";
import { noted } from "../notes.js";
import { isPicture, stackSlices } from "./slices.js";
import { baseName, type ByteSource, type ListedFile, readRange } from "../binary/source.js";
import type { GridFile, ReadGridOptions } from "../types.js";

/** Scanners leave previews and volumes in these formats beside slices in another. */
const BYSTANDERS = ["bmp", "metaimage", "mrc"];

function gridFormatOf({ name = "" }: ListedFile): string | undefined {
  const format = formatOf(name);
  return format?.reads.includes("grid") ? format.name : undefined;
}

/** The slices among named images, in natural order: slice2 comes before slice10. */
function chooseSlices(images: readonly ListedFile[], names: readonly string[]): ListedFile[] {
  if (images.length === 0) {
    const tile = names.find((name) => /\.la[sz]$/i.test(name));
    if (tile)
      throw invalid(`these are point clouds, not slices: open one of them, such as ${tile}`);
    refuseByName(names);
    throw invalid(
      "there are no slices: give DICOM, PNG, JPEG, TIFF, BMP or NPY files, one for each, " +
        "or the folder that holds them",
    );
  }
  const main = images.filter((file) => !BYSTANDERS.includes(gridFormatOf(file)!));
  const slices = main.length > 0 ? main : [...images];
  const nameOf = ({ name }: ListedFile): string => baseName(name!);
  const stray = slices.find((file) => gridFormatOf(file) !== gridFormatOf(slices[0]));
  if (stray) {
    throw invalid(
      `${nameOf(slices[0])} and ${nameOf(stray)} differ in format: keep only the slices together`,
    );
  }
  if (new Set(slices.map(({ name }) => name)).size < slices.length) {
    throw invalid("two slices have the same name, so their order is open: rename one");
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return slices.sort((a, b) => compare(a.name!, b.name!));
}

function withLeftOut(grid: GridFile, left: readonly ListedFile[]): GridFile {
  const note =
    left.length > 0 &&
    `${baseName(left[0].name ?? "a file")}${left.length > 1 ? ` and ${left.length - 1} more` : ""} ` +
      "did not belong with the rest, and stayed out";
  return { ...grid, meta: { ...grid.meta, ...noted(...(grid.meta.notes ?? []), note) } };
}

/** The standard's list of the images on a medium, and Philips' list of those in a folder. */
function isDicomIndex({ name = "" }: ListedFile): boolean {
  return /^(DICOMDIR|DIRFILE)$/i.test(baseName(name));
}

async function findDicom(files: readonly ListedFile[]): Promise<ListedFile[]> {
  const found: ListedFile[] = [];
  for (const file of files) {
    const format = gridFormatOf(file);
    // A folder may hold anything, and what cannot be opened is no slice of a series.
    const holds = (): Promise<boolean> => file.lend(holdsDicom).catch(() => false);
    if (format ? format === "dicom" : !isDicomIndex(file) && (await holds())) found.push(file);
  }
  return found;
}

/** Nothing unless the slice is a picture that the pool can read. Pictures have no geometry to check. */
async function decodeOn(
  pool: CodecPool,
  source: ByteSource,
  options: ReadGridOptions,
): Promise<GridFile | undefined> {
  const format = (await formatToRead(source, "grid", options.format).catch(() => undefined))?.name;
  if (!format || !isPicture(format)) return undefined;
  return pool.decode!("picture", { format, file: await readRange(source), options });
}

export interface ListedGrid {
  grid: GridFile;
  /** The files that belong to the grid, or to another of its series. */
  used: readonly ListedFile[];
}

export interface Folder {
  /** For messages. */
  path: string;
  /** Lists the files in the folders below it, where a DICOM study keeps its series. */
  filesBelow(): Promise<ListedFile[]>;
}

/** Files without names are slices as they are given. */
export async function gridFromList(
  given: readonly ListedFile[],
  options: ReadGridOptions,
  folder?: Folder,
): Promise<ListedGrid> {
  const files = given.filter(({ name = "" }) => !baseName(name).startsWith("."));
  const images = files.filter((file) => (gridFormatOf(file) ?? "dicom") !== "dicom");
  const place = folder?.path;
  const beside = await findDicom(files);
  const mayBeStudy = beside.length === 0 && (images.length === 0 || files.some(isDicomIndex));
  const dicom = folder && mayBeStudy ? await findDicom(await folder.filesBelow()) : beside;
  if (dicom.length > images.length) {
    const { readSeries } = await import("../formats/dicom/index.js");
    const grid = await blameFile(place, () => readSeries(dicom, options));
    return { grid: withLeftOut(reconcileGeometry(grid), images), used: dicom };
  }
  const names = files.map(({ name }) => name && baseName(name));
  const slices = names.every((name) => name !== undefined)
    ? await blameFile(place, async () => chooseSlices(images, names))
    : files;
  const frame = await readFrameFile(
    slices.length,
    (index, own) => slices[index].lend((source) => gridFromSource(source, own)),
    options,
  );
  if (frame) {
    const chosen = new Set(slices);
    const others = [...images, ...dicom].filter((file) => !chosen.has(file));
    return { grid: withLeftOut(frame, others), used: slices };
  }
  // The files are the z axis of a stack, so that letter is not theirs.
  const axes = options.axes === "zyx" && slices.length > 1 ? undefined : options.axes;
  const ofSlice = { ...options, axes, shared: false, onProgress: undefined, onHeader: undefined };
  const read = (z: number, pool?: CodecPool): Promise<GridFile> =>
    slices[z].lend(
      async (source) =>
        (pool?.decode && (await decodeOn(pool, source, ofSlice))) ??
        gridFromSource(source, ofSlice),
    );
  const first = await read(0);
  const members = first.meta.members && new Set(first.meta.members.map(baseName));
  const used = new Set(slices.filter(({ name = "" }) => members?.has(baseName(name)) ?? true));
  const left = [...images, ...dicom].filter((file) => !used.has(file));
  const labels = slices.map(({ name }, z) => name ?? `slice ${z}`);
  const grid = members ? first : await stackSlices(labels, first, read, options);
  return { grid: withLeftOut(grid, left), used: [...used] };
}
