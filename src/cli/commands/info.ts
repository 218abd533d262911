import type { Command } from "commander";
import { cellsIn } from "../../core/boxes.js";
import { dtypeOf, isFloat } from "../../core/dtype.js";
import { isVicinalError } from "../../core/errors.js";
import type { Grid } from "../../core/grid.js";
import { forRanges } from "../../cpu/loops.js";
import { openCpu } from "../../engine/cpu.js";
import type { CloudFile } from "../../io/cloud-types.js";
import { extentOf } from "../../io/cloud/extent.js";
import { formatOf } from "../../io/formats.js";
import { pointSpacing } from "../../io/index.js";
import type { GridFile } from "../../io/types.js";
import { describeZarr, type ZarrFacts } from "../../node/index.js";
import type { Extremes } from "../../ops/extremes/plan.js";
import { checkPipeline, VERSION } from "../../pipeline/check.js";
import { conditionOf, cropped } from "../../pipeline/clouds.js";
import type { Environment } from "../../pipeline/environment.js";
import { worded } from "../../pipeline/errors.js";
import { picked, type StepReport } from "../../pipeline/step.js";
import {
  GRID_READING,
  readEither,
  type ReadStepOptions,
  toCloud,
} from "../../pipeline/steps/read.js";
import { counted } from "../../pipeline/text.js";
import { CLOUD_FILE_FLAGS } from "../../presets/cloud/flags.js";
import { GRID_FILE_FLAGS } from "../../presets/grid/flags.js";
import { RUN_FLAGS } from "../../presets/run-flags.js";
import { addFlags, givenOf, namerOf } from "../flags.js";
import { LARGE_ZARR_PIXELS } from "../run/chunks.js";
import { runJobs } from "../run/jobs.js";

type Outcome = Required<StepReport>;

const FLAGS = { Reading: { ...GRID_FILE_FLAGS, ...CLOUD_FILE_FLAGS }, Everywhere: RUN_FLAGS };

function showFact(value: unknown): string {
  if (Array.isArray(value)) return value.map(showFact).join(Array.isArray(value[0]) ? " / " : ", ");
  if (typeof value !== "object") return `${value as string | number}`;
  return Object.entries(value!)
    .map(([name, dtype]) => `${name} (${dtype})`)
    .join(", ");
}

function outcomeOf(kind: string, summary: string, facts: Record<string, unknown>): Outcome {
  // The WKT of a CRS runs to many lines, so its name stands for it outside JSON.
  const { crsName, ...shown } = facts;
  const details = Object.entries({ ...shown, ...(crsName !== undefined && { crs: crsName }) })
    .map(([name, value]) => [name, value === undefined ? "" : showFact(value)])
    .filter(([, text]) => text !== "")
    .map(([name, text]) => `  ${name.padEnd(11)} ${text}`);
  return { facts: { kind, ...facts }, summary, details };
}

/** A large Zarr grid is described without its values. */
type GridFacts = Omit<GridFile, "data"> & Partial<GridFile & ZarrFacts>;

async function rangeOf(grid: Grid): Promise<Partial<Extremes>> {
  const cpu = await openCpu({ threads: 1 });
  const found = await cpu.extremes(grid).finally(() => cpu.dispose());
  return found.min > found.max ? {} : found;
}

async function describeGrid({
  data,
  shape,
  chunks,
  dtype,
  spacing,
  meta,
}: GridFacts): Promise<Outcome> {
  const { format, channels, frames, series, unit, origin, affine, scale, intercept, noData } = meta;
  const { min, max } = data ? await rangeOf({ data, shape }) : {};
  const values = { dtype: data ? dtypeOf(data) : dtype, min, max, scale, intercept, noData };
  const facts = {
    format,
    shape,
    chunks,
    channels,
    frames,
    series,
    ...values,
    spacing,
    unit,
    origin,
    affine,
  };
  return outcomeOf("grid", `${shape.join(" × ")} ${shape.length > 2 ? "volume" : "image"}`, facts);
}

function countRange(first: number, end: number, classes: Uint8Array, counts: Uint32Array): void {
  const own = new Uint32Array(counts.length);
  for (let point = first; point < end; point++) own[classes[point]]++;
  own.forEach((count, at) => Atomics.add(counts, at, count));
}

/** How many points each class has. */
function classesOf({
  classification,
}: CloudFile["attributes"]): Record<number, number> | undefined {
  if (!(classification instanceof Uint8Array)) return undefined;
  const counts = new Uint32Array(256);
  forRanges(classification.length, countRange, classification, counts);
  return Object.fromEntries([...counts.entries()].filter(([, count]) => count > 0));
}

function describeCloud({ positions, attributes, text, meta }: CloudFile): Outcome {
  const { format, version, pointFormat, scale, offset, crs, crsName, unit, organised } = meta;
  const [{ min, max, nonFinite }, points] = [extentOf(positions), positions.length / 3];
  const types = Object.entries(attributes).map(([name, values]) => [name, dtypeOf(values)]);
  const summary = meta.faces
    ? `mesh of ${counted(meta.faces, "face")} on ${counted(points, "point")}`
    : `cloud of ${counted(points, "point")}`;
  return outcomeOf("cloud", summary, {
    ...{
      format,
      version,
      pointFormat,
      points,
      faces: meta.faces,
      nonFinite,
      organised,
      dtype: dtypeOf(positions),
    },
    ...(nonFinite < points && { min, max }),
    ...{
      spacing: pointSpacing({ positions, attributes }),
      unit,
      verticalUnit: meta.verticalUnit,
      scale,
      offset,
      crs,
      crsName,
    },
    ...{ classes: classesOf(attributes), attributes: Object.fromEntries(types) },
    text: text && Object.keys(text),
  });
}

/** Describing a file needs no choice: the first channel or frame stands for the rest. */
async function readFirstOfEach(
  environment: Environment,
  options: ReadStepOptions,
): Promise<GridFacts> {
  const choice = { format: options.format, ...picked(GRID_READING, options) };
  try {
    const zarr = await describeZarr(environment.pathOf(undefined), {
      ...choice,
      frame: choice.frame === "all" ? 0 : choice.frame,
    });
    if (zarr && cellsIn(zarr.shape) >= LARGE_ZARR_PIXELS) return zarr;
    return { ...zarr, ...(await environment.readGrid(undefined, choice)) };
  } catch (error) {
    const open = isVicinalError(error) && error.option;
    if ((open !== "channel" && open !== "frame") || options[open] !== undefined) throw error;
    environment.hint(`min and max are those of ${open} 0: other commands will need --${open}`);
    return readFirstOfEach(environment, { ...options, [open]: 0 });
  }
}

/** NPY may hold either kind, and a file with an odd name tells its kind only when it is read. */
async function readAnyKind(
  environment: Environment,
  options: ReadStepOptions,
): Promise<GridFacts | CloudFile> {
  const path = environment.pathOf(undefined);
  const kinds = formatOf(options.format ? `.${options.format}` : path)?.reads ?? ["grid", "cloud"];
  const asCloud = async (): Promise<CloudFile> => {
    const file = await readEither(environment, options, "cloud", { faces: true, shared: true });
    return cropped(toCloud(file as CloudFile, path, options)).file;
  };
  if (!kinds.includes("grid") || conditionOf(options)) return asCloud();
  let grid: GridFacts;
  try {
    grid = await readFirstOfEach(environment, options);
  } catch (error) {
    if (!isVicinalError(error) || error.code !== "unsupported-format") throw error;
    return asCloud().catch(() => Promise.reject(error));
  }
  const isRows = grid.meta.format === "npy" && grid.shape.length === 2 && grid.shape[1] === 3;
  return isRows && isFloat(dtypeOf(grid.data!)) ? asCloud() : grid;
}

export function define(command: Command): void {
  command
    .summary("describe images, volumes and clouds")
    .description("Prints a file's shape, type, range and geometry, or its points and attributes.")
    .argument("<files...>", "any files that the other commands read");
  addFlags(command, FLAGS).action((inputs: string[]) => {
    const given = givenOf(command, FLAGS);
    const pipeline = {
      version: VERSION,
      steps: [{ step: "read", ...picked(FLAGS.Reading, given) }],
    };
    const steps = checkPipeline(pipeline);
    const work = async (environment: Environment): Promise<Outcome> => {
      const file = await readAnyKind(environment, steps[0].options);
      for (const note of file.meta.notes ?? []) environment.hint(note);
      return "shape" in file ? describeGrid(file) : describeCloud(file);
    };
    return runJobs({
      pipeline,
      steps,
      inputs,
      flags: { ...given, backend: "cpu" },
      mayUseChunks: false,
      work,
      word: (text) => worded(text, namerOf(command)),
    });
  });
}
