import {
  choice,
  type Declarations,
  described,
  flag,
  type OptionsOf,
  orWord,
  perAxis,
  positive,
  text,
  whole,
} from "../../core/declarations.js";
import { invalid, invalidOption, type OptionNamer, show, VicinalError } from "../../core/errors.js";
import { checkPeriodic, showShape } from "../../core/grid.js";
import type { CloudFile } from "../../io/cloud-types.js";
import { formatOf } from "../../io/formats.js";
import { READ_CLOUD_OPTIONS, READ_GRID_OPTIONS } from "../../io/options.js";
import type { GridFile } from "../../io/types.js";
import { selected, SELECTION } from "../clouds.js";
import { reportGrid } from "../grid-options.js";
import type { JobFiles } from "../job-files.js";
import { defineStep, picked, type StepRun } from "../step.js";
import { counted, countSet } from "../text.js";
import { type CloudValue, type GridValue, type Kind, sizeOf } from "../values.js";

const { format, ...GRID_CHOICE } = READ_GRID_OPTIONS;

/** Which grid of a file is read. */
export const GRID_READING = {
  ...GRID_CHOICE,
  frame: described(
    orWord(whole(), "all"),
    "The time point to use, counted from 0, or each in turn.",
  ),
};

export const GRID_GEOMETRY = {
  spacing: described(
    perAxis(positive()),
    "The size of a pixel, in place of the file's: one number, or one for each axis, slowest first.",
  ),
  unit: described(text(), "The spacing's unit, in place of the file's, such as um."),
  periodic: described(perAxis(flag()), "Wraps the edges in every step."),
  periodicAxes: described(
    {
      ...text(),
      check(name: string, value: unknown) {
        if (typeof value === "string" && /^[xyz,]+$/i.test(value)) return value;
        throw invalidOption(name, `must be some of the letters x, y and z, but is ${show(value)}`);
      },
    },
    "Wraps only these axes, such as xy.",
  ),
};

export const CLOUD_READING = {
  ...SELECTION,
  ...READ_CLOUD_OPTIONS,
  dimensions: described(choice(2, 3), "2 measures in x and y alone."),
};

export const ANY_READING = {
  format,
  ignorePlacement: described(
    flag(),
    "Uses files together although their affines, spacings or CRSs differ.",
  ),
};

const OPTIONS = {
  path: described(
    text(),
    "The file to read, in place of the input. It may hold {name} and {frame}.",
  ),
  kind: described(choice("grid", "cloud"), "What the file holds, where no later step tells."),
  ...ANY_READING,
  ...GRID_READING,
  ...GRID_GEOMETRY,
  ...CLOUD_READING,
};

export type ReadStepOptions = OptionsOf<typeof OPTIONS>;

/** An array of at most this many columns may be a list of points. */
const WIDEST_ROWS = 12;

const givenOf = (declared: Declarations, options: object): string[] =>
  Object.keys(picked(declared, options));

function checkSuits(kind: Kind, options: object): void {
  const [other] = givenOf(
    kind === "grid" ? CLOUD_READING : kind === "cloud" ? { ...GRID_READING, ...GRID_GEOMETRY } : {},
    options,
  );
  if (other)
    throw invalidOption(
      other,
      `is for ${kind === "grid" ? "clouds, but this is a grid" : "grids, but this is a cloud"}`,
    );
}

function toGrid(file: GridFile, path: string, options: ReadStepOptions): GridValue {
  const { shape } = file;
  const { spacing: given = file.spacing, unit, periodic = false, periodicAxes = "" } = options;
  const axes = [..."zyx"].slice(-shape.length);
  const unsuited = (option: string, wayOut: (name: OptionNamer) => string): VicinalError =>
    invalid(
      (name) => `${name(option)} does not suit a grid of ${showShape(shape)}: ${wayOut(name)}`,
    );
  const spacing = typeof given === "number" ? axes.map(() => given) : given;
  if (unit && !spacing)
    throw unsuited("unit", (name) => `it has no spacing, so give ${name("spacing")} too`);
  if (spacing && spacing.length !== axes.length)
    throw unsuited("spacing", () => `give ${axes.join(",").toUpperCase()}`);
  if (axes.length === 2 && /z/i.test(periodicAxes))
    throw unsuited("periodicAxes", () => "it has no z");
  const wraps = checkPeriodic(periodic, shape).slice(-shape.length);
  // A spacing that was given may be in any unit, and the file's affine no longer goes with it.
  const meta = options.spacing === undefined ? file.meta : { format: file.meta.format };
  return {
    kind: "grid",
    path,
    ignoresPlacement: options.ignorePlacement,
    pixels: { ...file, spacing },
    rule: {},
    periodic: axes.map((axis, at) => wraps[at] || periodicAxes.toLowerCase().includes(axis)),
    meta: unit ? { ...meta, unit } : meta,
    stored: { shape, spacing: file.spacing, meta: file.meta },
    asRead: file,
  };
}

export function toCloud(file: CloudFile, path: string, options: ReadStepOptions): CloudValue {
  const { dimensions, ignorePlacement: ignoresPlacement } = options;
  const original = Object.keys(file.attributes);
  return selected(
    { kind: "cloud", path, ignoresPlacement, file, dimensions, original, added: [] },
    options,
  );
}

type Readers = Pick<JobFiles, "pathOf" | "readGrid" | "readCloud">;

/**
 * Reads a file as the kind that is expected, or that its options or its name tell. An array that could be
 * either is a cloud if it is narrow. A file that is neither gets the error of a grid.
 */
export async function readEither(
  files: Readers,
  options: ReadStepOptions,
  expected: Kind,
  cloudNeeds?: StepRun["cloudNeeds"],
): Promise<GridFile | CloudFile> {
  const { path, format } = options;
  const asGrid = (): Promise<GridFile> =>
    files.readGrid(path, { format, ...picked(GRID_READING, options) });
  const asCloud = (): Promise<CloudFile> =>
    files.readCloud(path, { format, ...picked(READ_CLOUD_OPTIONS, options), ...cloudNeeds });
  const reads = formatOf(format ? `.${format}` : files.pathOf(path))?.reads ?? ["grid", "cloud"];
  if (expected === "grid" || (expected === "file" && !reads.includes("cloud"))) return asGrid();
  if (expected === "cloud" || !reads.includes("grid") || options.columns) return asCloud();
  const grid = await asGrid().catch((error: VicinalError) =>
    asCloud().catch(() => Promise.reject(error)),
  );
  const isRows =
    "shape" in grid &&
    grid.meta.format === "npy" &&
    grid.shape.length === 2 &&
    grid.shape[1] <= WIDEST_ROWS;
  return isRows && givenOf({ ...GRID_READING, ...GRID_GEOMETRY }, options).length === 0
    ? asCloud().catch(() => grid)
    : grid;
}

export const read = defineStep({
  summary: "Reads the input, or another file",
  options: OPTIONS,
  takes: [] as "file"[],
  gives: "file",
  check: (options, { kind }) => checkSuits(kind, options),
  async run(_, options, run) {
    const { files, expected } = run;
    const [file, path] = [
      await readEither(files, options, expected.kind, run.cloudNeeds),
      files.pathOf(options.path),
    ];
    for (const note of file.meta.notes ?? []) run.hint(note, path);
    checkSuits("shape" in file ? "grid" : "cloud", options);
    // Choosing among the vertices of a model would cut it open.
    const whole = expected.isReference &&
      !("shape" in file) &&
      file.indices && { where: undefined, box: undefined };
    const value =
      "shape" in file ? toGrid(file, path, options) : toCloud(file, path, { ...options, ...whole });
    if (!expected.isFirst) return value;
    if (value.kind === "grid") reportGrid(value, run);
    else {
      const points = value.chosen ? countSet(value.chosen) : sizeOf(value);
      run.report({ facts: { points }, summary: counted(points, "point") });
    }
    return value;
  },
});
