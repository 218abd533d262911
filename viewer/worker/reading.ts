import { READ_CLOUD_OPTIONS } from "#internal/io/options.js";
import { GRID_GEOMETRY, GRID_READING, readEither } from "#internal/pipeline/steps/read.js";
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
import type { Reading, ChosenFiles } from "../protocol.js";
import { cells, orchard, pores, specks } from "../samples.js";

const SAMPLES = {
  "cells.png": () => encodeGrid(cells(), { format: "png" }),
  "pores.tif": () => encodeGrid(pores(), { format: "tif" }),
  "specks.tif": () => encodeGrid(specks(), { format: "tif" }),
  "orchard.ply": () => encodeCloud(orchard(), { format: "ply" }),
};

const ZARR_FILES = ["zarr.json", ".zarray", ".zgroup"];

export type SampleName = keyof typeof SAMPLES;

export async function makeSample(name: SampleName): Promise<ChosenFiles> {
  return { path: name, files: [new File([await SAMPLES[name]()], name)], isSample: true };
}

export interface ReadFile<Contents = GridFile | CloudFile> {
  file: Contents;
  reading: Reading;
}

/**
 * Starts on the first channel and time point, or on a colour picture's brightness. Naming either changes
 * how unnamed axes are taken, so the file must ask first. What was chosen is added to `chosen`.
 */
async function readGrid(
  files: File[],
  options: ReadGridOptions,
  chosen: ReadGridOptions,
): Promise<GridFile> {
  const isList = files.length > 1 || /\.(nhdr|mhd)$/i.test(files[0].name);
  const asked = { ...options, ...chosen };
  try {
    return await decodeGrid(isList ? files : files[0], asked);
  } catch (error) {
    const { option } = error as VicinalError;
    if ((option !== "channel" && option !== "frame") || asked[option] !== undefined) throw error;
    if (option === "channel" && isPicture(formatOf(files[0].name)?.name)) chosen.channel = "gray";
    else chosen[option] = 0;
    return readGrid(files, options, chosen);
  }
}

/** Reads the files as the step `read` would, and keeps only the options that suit what they hold. */
export async function readSource({ path, files }: ChosenFiles, asked: Reading): Promise<ReadFile> {
  if (files.some(({ name }) => ZARR_FILES.includes(name))) {
    throw new Error(`${path} is a Zarr store, which only the command line and the library read`);
  }
  const [{ name }] = files;
  const chosen = {};
  const readers: Parameters<typeof readEither>[0] = {
    pathOf: () => name,
    readGrid: (_, options) => readGrid(files, options as ReadGridOptions, chosen),
    readCloud: (_, options) => decodeCloud(files[0], options),
  };
  const file = await readEither(readers, asked, files.length > 1 ? "grid" : "file");
  const isCloud = "positions" in file;
  if ((isCloud ? file.positions : file.data).length === 0) {
    throw new Error(`${name} has no ${isCloud ? "points" : "pixels"}`);
  }
  const declared = isCloud ? READ_CLOUD_OPTIONS : { ...GRID_READING, ...GRID_GEOMETRY };
  const given: Record<string, unknown> = { ...asked, ...chosen };
  return {
    file,
    reading: Object.fromEntries(Object.keys(declared).map((name) => [name, given[name]])),
  };
}
