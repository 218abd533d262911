// The flags that say how a cloud is read, and the reading itself.
import type { Command } from "commander";
import { type Cloud, type Coordinates, select, VicinalError } from "vicinal";
import {
  type CloudFile,
  excludedPoints,
  type ReadCloudOptions,
  refuseDegrees,
  stretched,
  verticalStretch,
  usablePositions,
} from "vicinal/io";
import type { BatchItem } from "./batch-item.js";
import {
  addSelectionFlags,
  blanked,
  conditionOf,
  selectionOf,
  type SelectionFlags,
} from "./selection.js";
import { addSummaryFlag } from "./summary.js";
import { names, oneOf } from "./values.js";

export interface CloudFlags
  extends
    SelectionFlags,
    Pick<
      ReadCloudOptions,
      "format" | "columns" | "coordinates" | "decimal" | "crsUnits" | "threads"
    > {
  dimensions?: 2 | 3;
}

export function addColumnFlags(command: Command): Command {
  return addSelectionFlags(command)
    .option("--columns <names>", "names for the columns of a text, NPY or KITTI file", names)
    .option("--coordinates <names>", "which of the file's own names are x, y and z", names)
    .option("--decimal <mark>", "the decimal mark of a text file: . or ,", oneOf(".", ","))
    .option(
      "--crs-units <xy[,z]>",
      "the cloud's units, in place of its file's: m, ft or US ft",
      names,
    );
}

export function addCloudFlags(command: Command): Command {
  return addColumnFlags(addSummaryFlag(command).optionsGroup("Reading:")).option(
    "--format <name>",
    "the input's format, where its contents and name do not tell",
  );
}

export function addDimensionsFlag(command: Command): Command {
  return command.option("--dimensions <2|3>", "2 measures in x and y alone", oneOf(2, 3));
}

export interface CloudInput {
  file: CloudFile;
  size: number;
  /** The file's xyz, with NaN for the points that enter no computation. */
  readonly positions: Coordinates;
  /** The same, for work that measures distances: z is in the unit of x and y, and degrees are refused. */
  readonly points: Cloud;
  /** 1 for each withheld point and each point of noise, if there are any. */
  readonly excluded?: Uint8Array;
  /** 1 for each point of `file` that is selected, unless all are. */
  keep?: Uint8Array;
}

export function cloudFileOptions({
  format,
  columns,
  coordinates,
  decimal,
  crsUnits,
  threads,
}: CloudFlags): ReadCloudOptions {
  return { format, columns, coordinates, decimal, crsUnits, threads };
}

async function readInput(
  item: BatchItem,
  flags: CloudFlags,
  path: string,
  isCropped = false,
): Promise<CloudFile> {
  return item.opened(await item.readCloud(path, cloudFileOptions(flags), isCropped), path);
}

function positionsToUse(
  file: CloudFile,
  flags: CloudFlags,
  path: string,
  keep?: Uint8Array,
): Coordinates {
  const usable = usablePositions(file, flags.where);
  const positions = keep ? blanked(usable, keep) : usable;
  if (usable === file.positions || positions.some((x, at) => at % 3 === 0 && !Number.isNaN(x)))
    return positions;
  throw new VicinalError(
    "invalid-input",
    `all chosen points of ${path} are withheld or noise: to use them, name both attributes, ` +
      'as in --where "withheld >= 0 and classification >= 0"',
  );
}

/** A command that only copies the points asks for none of the parts that may refuse. */
function inputOf(file: CloudFile, flags: CloudFlags, path: string, keep?: Uint8Array): CloudInput {
  const { dimensions } = flags;
  let [usable, points]: [Coordinates?, Cloud?] = [];
  return {
    file,
    keep,
    size: file.positions.length / 3,
    get excluded() {
      return excludedPoints(file, flags.where);
    },
    get positions() {
      return (usable ??= positionsToUse(file, flags, path, keep));
    },
    get points() {
      const { positions } = this;
      if (dimensions !== 2) refuseDegrees({ positions, meta: file.meta });
      return (points ??= {
        positions: stretched(positions, verticalStretch(file.meta)),
        stride: 3,
        dimensions,
      });
    },
  };
}

/** The file without the points that the flags leave out. */
export async function openCloud(
  item: BatchItem,
  flags: CloudFlags,
  path = item.input,
): Promise<CloudInput> {
  const file = await readInput(item, flags, path, conditionOf(flags) !== undefined);
  const keep = selectionOf(file, flags, path);
  return inputOf(keep ? select(file, keep) : file, flags, path);
}

/** The whole file. The points that the flags leave out keep their indices, and are NaN to the engine. */
export async function openWholeCloud(
  item: BatchItem,
  flags: CloudFlags,
  path = item.input,
): Promise<CloudInput> {
  const file = await readInput(item, flags, path);
  return inputOf(file, flags, path, selectionOf(file, flags, path));
}

/** For work whose result is in the file's own coordinates, as a matrix is, and so cannot convert z. */
export function storedPoints(item: BatchItem, { file, positions }: CloudInput): Coordinates {
  const { meta } = file;
  refuseDegrees({ positions, meta });
  if (verticalStretch(meta) !== 1) {
    item.hint(
      `x and y are in ${meta.unit ?? "m"}, but z is in ${meta.verticalUnit}: the result is in ` +
        "these coordinates as they are stored, so a length is in the unit of its direction",
    );
  }
  return positions;
}
