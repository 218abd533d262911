import { type Command, Option } from "commander";
import type { ClearBorderOptions, Engine, Grid, MaskOptions, RegionTable } from "vicinal";
import { regionColumns } from "vicinal/io";
import { writeGrid, writeImage, type ZarrFacts } from "vicinal/node";
import {
  addGridFlags,
  type GridFlags,
  type GridInput,
  hintIfFlat,
  openGrid,
} from "../grid-input.js";
import {
  blameIntensity,
  checkIntensityFlags,
  intensityChoice,
  type IntensityFlags,
  readIntensity,
} from "../intensity.js";
import { previewLabels } from "../previews.js";
import { addRunFlags, counted, type Job, type Outcome, runEach, type RunFlags } from "../run.js";
import {
  addScaleFlags,
  chooseChunks,
  firstGiven,
  gridOptions,
  runChunked,
  type ScaleFlags,
} from "../scale.js";
import { cellValue, length, oneOf, whole } from "../values.js";

type ComponentOptions = Omit<ClearBorderOptions, "out">;

const MORPHOLOGY = ["opening", "closing", "erode", "dilate"] as const;

interface Flags
  extends
    GridFlags,
    IntensityFlags,
    RunFlags,
    ScaleFlags,
    Partial<Record<(typeof MORPHOLOGY)[number], number>>,
    Pick<ComponentOptions, "connectivity" | "background"> {
  preview?: string;
  minSize?: number;
  fillHoles?: boolean;
  clearBorder?: boolean;
  keepLargest?: number;
  expand?: number;
}

type Foreground = MaskOptions & Pick<ComponentOptions, "background">;

/** The grid after its clean-up, and the options that give its components. */
async function cleanUp(
  engine: Engine,
  input: GridInput,
  flags: Flags,
): Promise<{ grid: Grid; options: ComponentOptions }> {
  const { periodic } = input;
  const { connectivity, background } = flags;
  let grid: Grid = input.grid;
  let mask: Foreground = { ...input.mask, background };
  for (const step of MORPHOLOGY) {
    const radius = flags[step];
    if (radius === undefined) continue;
    grid = await engine[step](grid, { ...(grid === input.grid && input.mask), radius, periodic });
    mask = {};
  }
  if (flags.fillHoles) [grid, mask] = [await engine.fillHoles(grid, mask), {}];

  const options = (): ComponentOptions => ({ ...mask, connectivity, periodic });
  const erases = flags.clearBorder || flags.keepLargest !== undefined;
  // Erased cells become 0, which a threshold, a range or an inversion may count as foreground.
  if (erases && (mask.threshold !== undefined || mask.range || mask.invert)) {
    [grid, mask] = [(await engine.label(grid, options())).labels, { threshold: 0 }];
  }
  if (flags.clearBorder) grid = await engine.clearBorder(grid, options());
  if (flags.keepLargest !== undefined) {
    grid = await engine.keepLargest(grid, { ...options(), count: flags.keepLargest });
  }
  return { grid, options: options() };
}

const IN_MEMORY_ONLY = [
  "preview",
  ...MORPHOLOGY,
  "fillHoles",
  "clearBorder",
  "keepLargest",
  "expand",
] as const;

function outcomeOf(
  job: Job,
  count: number,
  { facts, caption }: Pick<GridInput, "facts" | "caption">,
): Outcome {
  if (count === 0) job.hint("nothing is foreground: check --threshold, --invert and --min-size");
  return { facts: { ...facts, count }, summary: `${counted(count, "component")} in ${caption}` };
}

async function labelInChunks(
  job: Job<"output" | "table">,
  flags: Flags,
  file: ZarrFacts,
): Promise<Outcome> {
  const { connectivity, background, minSize, threshold } = flags;
  const options = { ...gridOptions(flags, file), connectivity, background, minSize };
  const { shape, spacing, meta } = flags.spacing
    ? { ...file, spacing: flags.spacing, meta: undefined }
    : file;
  const count = await runChunked(job, flags, async ({ label, regions }, run) => {
    job.ranOn(run.queue ? "queue" : run.backend!);
    if (!flags.table) return (await label(job.input, { ...options, ...run })).count;
    const table = await regions(job.input, {
      ...options,
      ...run,
      intensity: intensityChoice(job, flags),
    }).catch(blameIntensity);
    job.addRows("table", regionColumns(table, { shape, spacing, meta }));
    return table.count;
  });
  const facts = { shape, spacing, unit: meta?.unit, threshold, chunked: true };
  return outcomeOf(job, count, { facts, caption: shape.join(" × ") });
}

async function labelFile(job: Job<"output" | "table" | "preview">, flags: Flags): Promise<Outcome> {
  const large = await chooseChunks(job, flags, firstGiven(flags, IN_MEMORY_ONLY));
  if (large) return labelInChunks(job, flags, large);
  const input = await openGrid(job, flags, flags.background !== undefined);
  const intensity = await readIntensity(job, flags);
  if (flags.fillHoles || flags.clearBorder) hintIfFlat(job, input.grid);
  const engine = await job.engine("label", input.grid.data.length);
  const { grid, options } = await cleanUp(engine, input, flags);
  const settings = { ...options, minSize: flags.minSize, onProgress: job.onProgress };

  let table: RegionTable | undefined;
  if (flags.table) table = await engine.regions(grid, { ...settings, intensity });
  let count = table?.count ?? 0;
  if (!table || flags.output || flags.preview || flags.expand !== undefined) {
    let labels: Grid<Uint32Array>;
    ({ labels, count } = await engine.label(grid, settings));
    if (flags.expand !== undefined) {
      labels = await engine.expandLabels(labels, {
        distance: flags.expand,
        periodic: input.periodic,
      });
      if (table) table = { ...(await engine.measure(labels, { intensity })), value: table.value };
    }
    job.write("output", (path) => writeGrid(path, input.placed(labels)));
    job.write("preview", (path) => writeImage(path, previewLabels(labels)));
  }
  if (table) job.addRows("table", regionColumns(table, input.grid));
  return outcomeOf(job, count, input);
}

export function define(command: Command): void {
  command
    .summary("number and measure the connected components of images and volumes")
    .description(
      "Numbers the connected components of images and volumes, and measures them.\n" +
        "With several inputs, {name} in an output's path stands for each input's name.",
    )
    .argument(
      "<inputs...>",
      "PNG, JPEG, TIFF, NIfTI, NRRD, NPY or Zarr files, or folders of slices",
    )
    .option("-o, --output <file>", "write the labels")
    .option("--table <csv>", "write one row for each component")
    .option("--preview <png>", "write the labels in colour")
    .option("--intensity <file>", "add this grid's sum, mean, min and max to the table")
    .option("--intensity-channel <n>", "the channel of that grid", whole(0))
    .option("--intensity-frame <n>", "the time point of that grid", whole(0))
    .option(
      "--connectivity <n>",
      "4 or 8; 6, 18 or 26 (default: the fullest)",
      oneOf(4, 8, 6, 18, 26),
    )
    .addOption(
      new Option("--background <value>", "the value that is background in place of 0")
        .argParser(cellValue)
        .conflicts(["threshold", "range", ...MORPHOLOGY]),
    )
    .optionsGroup("Clean-up, in this order (lengths are in the spacing's unit):")
    .option("--opening <radius>", "remove what a ball does not fit into", length)
    .option("--closing <radius>", "fill the gaps that a ball does not fit into", length)
    .option("--erode <radius>", "shrink the foreground", length)
    .option("--dilate <radius>", "grow the foreground", length)
    .option("--fill-holes", "fill background that does not reach the edge")
    .option("--clear-border", "drop components that touch the edge")
    .option("--keep-largest <count>", "keep only this many components", whole(0))
    .option("--min-size <cells>", "drop smaller components", whole(0))
    .option("--expand <distance>", "grow the labels into the background, without merging", length);
  addRunFlags(addScaleFlags(addGridFlags(command), "Zarr")).action(
    (inputs: string[], flags: Flags) => {
      checkIntensityFlags(flags);
      const outputs = { output: "grid", table: "table", preview: "picture" } as const;
      return runEach({ inputs, alsoRead: [flags.intensity], outputs, flags }, (job) =>
        labelFile(job, flags),
      );
    },
  );
}
