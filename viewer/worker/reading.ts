import { READ_CLOUD_OPTIONS } from "#internal/io/options.js";
import { GRID_GEOMETRY, GRID_READING, readEither } from "#internal/pipeline/steps/read.js";
import type { Files } from "#internal/pipeline/files.js";
import type { VicinalError } from "vicinal";
import {
  type CloudFile,
  decodeCloud,
  decodeGrid,
  encodeCloud,
  encodeGrid,
  formatOf,
  type GridFile,
  type ReadGridOptions,
} from "vicinal/io";
import { isPicture } from "../job/controls.js";
import type { ChosenFiles, Reading, SecondFile, StoredLevel } from "../protocol.js";
import { cells, orchard, pores, specks } from "../samples.js";

const SAMPLES = {
  "cells.png": () => encodeGrid(cells(), { format: "png" }),
  "pores.tif": () => encodeGrid(pores(), { format: "tif" }),
  "specks.tif": () => encodeGrid(specks(), { format: "tif" }),
  "orchard.ply": () => encodeCloud(orchard(), { format: "ply" }),
};

export type SampleName = keyof typeof SAMPLES;

export async function makeSample(name: SampleName): Promise<ChosenFiles> {
  return { path: name, files: [new File([await SAMPLES[name]()], name)], isSample: true };
}

export interface ReadFile<Contents = GridFile | CloudFile> {
  file: Contents;
  reading: Reading;
  /** Of a Zarr store. */
  arrays?: StoredLevel[];
}

/** They read the source, whatever path they are given but that of the second file. */
export function readersOf(
  source: ChosenFiles,
  level?: string,
  second?: SecondFile,
): Pick<Files, "readGrid" | "readCloud"> {
  const { files, paths } = source;
  const isList = files.length > 1 || /\.(nhdr|mhd)$/i.test(files[0].name);
  return {
    readGrid: async (_, options) =>
      paths
        ? (await import("./zarr.js")).readZarr(source, level, options)
        : decodeGrid(isList ? files : files[0], options),
    readCloud: (path, options) =>
      decodeCloud(path === second?.path ? second.file : files[0], options),
  };
}

/** The channels or time points to start on, in the order in which they are tried. */
type Starts = Record<"channel" | "frame", ReadGridOptions["channel"][]>;

/**
 * Naming a channel or a time point changes how unnamed axes are taken, so the file must ask for one
 * first. What was chosen is added to `chosen`.
 */
async function readFirst(
  read: (options: ReadGridOptions) => Promise<GridFile>,
  options: ReadGridOptions,
  starts: Starts,
  chosen: ReadGridOptions,
): Promise<GridFile> {
  try {
    return await read(options);
  } catch (error) {
    const { option } = error as VicinalError;
    if ((option !== "channel" && option !== "frame") || options[option] !== undefined) throw error;
    const startOn = (at: unknown): Promise<GridFile> => {
      Object.assign(chosen, { [option]: at });
      return readFirst(read, { ...options, [option]: at }, starts, chosen);
    };
    const [first, second] = starts[option].filter((at) => at !== undefined);
    return second === undefined ? startOn(first) : startOn(first).catch(() => startOn(second));
  }
}

/**
 * Reads the files as the step `read` would, and keeps only the options that suit what they hold. A file
 * with channels starts on `lastChannel` if it has that, and else on the first, or on a picture's brightness.
 */
export async function readSource(
  source: ChosenFiles,
  asked: Reading,
  lastChannel?: Reading["channel"],
): Promise<ReadFile> {
  const [{ name }] = source.files;
  const zarr = source.paths && (await import("./zarr.js"));
  const arrays = await zarr?.levelsOf(source);
  const level = asked.level ?? zarr?.firstLevel(arrays!);
  const { readGrid, readCloud } = readersOf(source, level);
  const chosen = {};
  const starts: Starts = {
    channel: [lastChannel, isPicture(formatOf(name)?.name) ? "gray" : 0],
    frame: [0],
  };
  const readers: Parameters<typeof readEither>[0] = {
    pathOf: () => name,
    readGrid: (_, options) =>
      readFirst((own) => readGrid(name, own), options as ReadGridOptions, starts, chosen),
    readCloud: (_, options) => readCloud(name, options),
  };
  const file = await readEither(readers, asked, zarr || source.files.length > 1 ? "grid" : "file");
  const isCloud = "positions" in file;
  if ((isCloud ? file.positions : file.data).length === 0) {
    throw new Error(`${name} has no ${isCloud ? "points" : "pixels"}`);
  }
  const declared = isCloud ? READ_CLOUD_OPTIONS : { ...GRID_READING, ...GRID_GEOMETRY, level };
  const given: Record<string, unknown> = { ...asked, ...chosen, level };
  const names = ["format", ...Object.keys(declared)];
  return { file, arrays, reading: Object.fromEntries(names.map((name) => [name, given[name]])) };
}
