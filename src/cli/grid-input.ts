// The flags that say how a grid is read and what its foreground is, and the reading itself.
import { type Command, Option } from "commander";
import { type Grid, type MaskOptions, VicinalError } from "vicinal";
import { formatOf, type GridFile, type ReadGridOptions } from "vicinal/io";
import type { BatchItem } from "./batch-item.js";
import { pathFor } from "./outputs.js";
import { addSummaryFlag } from "./summary.js";
import { axisLetters, frame, range, spacing, threshold, whole } from "./values.js";

export interface GridFlags extends ReadGridOptions, Omit<MaskOptions, "threshold"> {
  threshold?: MaskOptions["threshold"] | "otsu";
  spacing?: number[];
  unit?: string;
  periodic?: boolean;
  periodicAxes?: string;
}

export function addGridFileFlags(command: Command): Command {
  return command
    .optionsGroup("Reading:")
    .option("--channel <n>", "the channel to use, counted from 0", whole(0))
    .option("--frame <n|all>", "the time point to use, counted from 0, or each in turn", frame)
    .option("--series <n>", "the DICOM series or OME image to use, counted from 0", whole(0))
    .option(
      "--axes <letters>",
      "what the file's axes are, slowest first, such as zyx or tyxc; tyx makes a folder's files its frames",
    )
    .option("--raw", "use the stored values, without the file's scale, palette and no-data value")
    .addOption(
      new Option(
        "--missing-slices <what>",
        "fill a gap in a series or a folder with the nearest slices, or ignore it",
      ).choices(["nearest", "ignore"]),
    )
    .option("--format <name>", "the input's format, where its contents and name do not tell");
}

export function addForegroundFlags(command: Command): Command {
  return addSummaryFlag(command)
    .optionsGroup("Foreground (by default, whatever is not 0):")
    .option("--threshold <n|otsu>", "foreground is above this", threshold)
    .addOption(
      new Option("--range <min:max>", "foreground is in this range, inclusive")
        .argParser(range)
        .conflicts("threshold"),
    )
    .option("--invert", "swap foreground and background");
}

export function addSpacingFlags(command: Command): Command {
  return command
    .optionsGroup("Geometry:")
    .option(
      "--spacing <z,y,x>",
      "the size of a cell, in place of the file's; one number for all axes",
      spacing,
    )
    .option("--unit <name>", "the spacing's unit, in place of the file's, such as um");
}

export function addGridFlags(command: Command): Command {
  addSpacingFlags(addForegroundFlags(command))
    .option("--periodic", "wrap all edges")
    .addOption(
      new Option("--periodic-axes <letters>", "wrap only these axes, such as xy")
        .argParser(axisLetters)
        .conflicts("periodic"),
    );
  return addGridFileFlags(command);
}

export function gridFileOptions({
  format,
  channel,
  frame,
  series,
  axes,
  raw,
  missingSlices,
}: ReadGridOptions): ReadGridOptions {
  return { format, channel, frame, series, axes, raw, missingSlices };
}

const SAMPLE_CELLS = 50_000;

/** In masks and label images, neighbours that are not background are nearly always equal. */
function contentOf({ data, meta }: GridFile): "photograph" | "labels" | "mask" {
  const values = new Set<number | bigint>();
  let [pairs, unequal] = [0, 0];
  const step = Math.floor(data.length / SAMPLE_CELLS) | 1;
  for (let at = 1; at < data.length; at += step) {
    if (!data[at] || !data[at - 1]) continue;
    values.add(data[at]);
    pairs++;
    if (data[at] !== data[at - 1]) unequal++;
  }
  if (!meta.indexed && values.size > 16 && unequal > pairs / 4) return "photograph";
  return values.size > 1 ? "labels" : "mask";
}

type Geometry = Pick<GridFile, "shape" | "spacing">;

function checkAxes(flag: string, isMet: boolean, { shape }: Geometry, wayOut: string): void {
  if (isMet) return;
  const message = `${flag} does not suit a grid of ${shape.join(" × ")}: ${wayOut}`;
  throw new VicinalError("invalid-input", message);
}

/** The spacing in force with the `meta` that goes with it, and the axes that wrap. */
export function geometryOf(
  flags: GridFlags,
  file: Geometry & Pick<GridFile, "meta">,
): Pick<GridFile, "spacing" | "meta"> & { periodic: boolean[] } {
  const axes = [..."zyx"].slice(-file.shape.length);
  const { spacing: steps = file.spacing, unit, periodicAxes = "" } = flags;
  const spacing = steps?.length === 1 ? axes.map(() => steps[0]) : steps;
  checkAxes("--unit", !unit || !!spacing, file, "it has no spacing, so give --spacing too");
  const listed = axes.join(",").toUpperCase();
  checkAxes("--spacing", (spacing ?? axes).length === axes.length, file, `give ${listed}`);
  checkAxes(
    "--periodic-axes",
    axes.length === 3 || !periodicAxes.includes("z"),
    file,
    "it has no z",
  );
  // A spacing from the command line may be in any unit, and the file's affine no longer goes with it.
  const meta = flags.spacing ? { format: file.meta.format } : file.meta;
  return {
    spacing,
    meta: unit ? { ...meta, unit } : meta,
    periodic: axes.map((axis) => flags.periodic ?? periodicAxes.includes(axis)),
  };
}

/** The writer would refuse it too, but only after the work. */
function refuseFlatOutput(paths: readonly (string | undefined)[], { shape }: Geometry): void {
  const path = paths.find((name) => name && formatOf(name)?.name === "png");
  if (!path || shape.length === 2 || shape[0] === 1) return;
  throw new VicinalError(
    "unsupported-format",
    `${path} would hold one image, but this grid is ${shape.join(" × ")}: ` +
      "use .tif, .nii.gz, .nrrd or .npy, or --preview for a picture",
  );
}

/** For flags that go by the grid's edge. */
export function hintIfFlat(item: BatchItem, { shape }: Geometry): void {
  if (shape.length === 2 || !shape.includes(1)) return;
  const letters = shape[0] === 1 ? "yx" : shape[1] === 1 ? "ycx" : "yxc";
  item.hint(
    `in a volume that is one cell thick, every cell lies on the edge: --axes ${letters} reads it as an image`,
  );
}

/** For a summary: the shape, and the threshold that Otsu's method found. */
export function captionOf(
  shape: readonly number[],
  flags: GridFlags,
  threshold: MaskOptions["threshold"],
): string {
  return `${shape.join(" × ")}${flags.threshold === "otsu" ? `, threshold ${threshold}` : ""}`;
}

/** Reads a grid that goes with the input cell by cell. The input's own spacing holds for both. */
export async function readBeside(
  item: BatchItem,
  pattern: string,
  flag: string,
  input: GridInput,
): Promise<Grid> {
  const path = pathFor(pattern, item.input);
  const { data, shape } = item.opened(await item.readGrid(path), path);
  if (String(shape) === String(input.grid.shape)) return { data, shape };
  const [own, wanted] = [shape, input.grid.shape].map((sides) => sides.join(" × "));
  throw new VicinalError(
    "invalid-input",
    `${flag} ${path} is ${own}, but the input is ${wanted}: give both the same shape`,
  );
}

export interface GridInput {
  /** With the spacing in force. */
  grid: GridFile;
  mask: MaskOptions;
  /** Whether the foreground seems to be several classes or objects, each with a value. */
  holdsLabels: boolean;
  periodic: boolean[];
  facts: Record<string, unknown>;
  caption: string;
  /** Gives a result the geometry of the file, on top of which it is to lie. */
  placed<G extends object>(result: G): G;
}

/** Before its threshold is known. */
type UncutInput = Omit<GridInput, "mask" | "facts" | "caption">;

/** `namesValues` says that a flag of the command's own tells what the foreground is. */
export async function readInput(
  item: BatchItem,
  flags: GridFlags & { output?: string; nearest?: string },
  namesValues: boolean,
): Promise<UncutInput> {
  const file = item.opened(await item.readGrid(item.input, gridFileOptions(flags)));
  const { spacing, meta, periodic } = geometryOf(flags, file);
  refuseFlatOutput([flags.output, flags.nearest], file);
  const { threshold, range, invert } = flags;
  const content = threshold === undefined && !range && !namesValues && contentOf(file);
  if (content === "photograph") {
    item.hint(
      "this looks like a photograph or a scan, in which every value but 0 counts as foreground " +
        "of its own: add --threshold otsu, and --invert for dark objects",
    );
  }
  return {
    grid: { ...file, spacing, meta },
    holdsLabels: content === "labels" && !invert,
    periodic,
    placed: (result) => ({
      ...result,
      spacing: file.spacing ?? spacing,
      meta: { ...file.meta, ...(!file.spacing && flags.unit && { unit: flags.unit }), raw: false },
    }),
  };
}

/** `otsu` finds the threshold, if the flags ask for that. */
export async function withThreshold(
  input: UncutInput,
  flags: GridFlags,
  otsu: () => Promise<number>,
): Promise<GridInput> {
  const { shape, spacing, meta } = input.grid;
  const threshold = flags.threshold === "otsu" ? await otsu() : flags.threshold;
  return {
    ...input,
    mask: { threshold, range: flags.range, invert: flags.invert },
    facts: { shape, spacing, unit: meta.unit, threshold },
    caption: captionOf(shape, flags, threshold),
  };
}

export async function openGrid(
  ...[item, flags, namesValues]: Parameters<typeof readInput>
): Promise<GridInput> {
  const input = await readInput(item, flags, namesValues);
  const { grid } = input;
  return withThreshold(input, flags, async () =>
    (await item.engine("label", grid.data.length)).otsu(grid),
  );
}
