import { invalidOption } from "../../core/errors.js";
import { checkSameShape, type GridLayout } from "../../core/grid.js";
import type { RegionTable, ShapeColumns } from "../../core/table.js";
import { summedShapesOf } from "../../measure/shapes.js";
import { type Contacts, type ContactsOptions, planContacts } from "../../ops/contacts/plan.js";
import { type MeasureOptions, planMeasure } from "../../ops/measure/plan.js";
import type { Overlaps } from "../../ops/overlaps/plan.js";
import { inputOf, layoutOf, openBeside, openGrid, ZARR_CHOICE } from "../grid-request.js";
import { planBlocks } from "../label/plan.js";
import { checkRun, pick } from "../options.js";
import { type Submission, submit } from "../submit.js";
import type { GridRunOptions, ZarrSource } from "../types.js";
import type { MeasureOutcome, MeasureRequest } from "./schedule.js";

/** These calls write no grid. */
export type ChunkedOverlapsOptions = Omit<GridRunOptions, "output" | "compression">;

export interface ChunkedContactsOptions
  extends ChunkedOverlapsOptions, Pick<ContactsOptions, "connectivity"> {}

export interface ChunkedMeasureOptions
  extends ChunkedOverlapsOptions, Pick<MeasureOptions, "background" | "shapes"> {
  /** A Zarr grid of the same shape, summarised over each region. */
  intensity?: ZarrSource;
}

/** The columns that need a whole region at once are missing, and so are an intensity's `deviation` and `median`. */
export interface ChunkedTable extends Omit<RegionTable, "shapes"> {
  shapes?: Omit<ShapeColumns, "openSurface" | "inscribedRadius" | "feret" | "solidity">;
}

const OWN_OPTIONS = {
  measure: ["background", "shapes"],
  contacts: ["connectivity"],
  overlaps: [],
};

async function run(
  call: keyof typeof OWN_OPTIONS,
  path: string | URL,
  given: GridRunOptions | undefined,
  other?: { name: string; source: ZarrSource },
): Promise<MeasureOutcome & { grid: GridLayout }> {
  const known = [...OWN_OPTIONS[call], ...ZARR_CHOICE, "chunks", "spacing"];
  const settings = checkRun(call, given, call === "measure" ? [...known, "intensity"] : known);
  if (settings.output !== undefined) {
    throw invalidOption("output", `is for a grid, but ${call} gives a table: leave it out`);
  }
  const input = await openGrid(call, path, given, settings);
  const grid = layoutOf(input.array, input.facts.spacing);
  const options = pick(given, OWN_OPTIONS[call]) as MeasureRequest["options"];
  (call === "measure" ? planMeasure : planContacts)(grid, options);
  const second = other && (await openBeside(other.name, other.source));
  if (second) checkSameShape(grid, layoutOf(second), other.name);
  const arrays = second ? [input.array, second] : [input.array];
  const submission: Submission = {
    call,
    inputs: arrays.map(({ folder }) => folder),
    request: (pathTo): MeasureRequest => ({
      ...input.request(pathTo, options),
      other: second && inputOf(second, pathTo),
    }),
    layout: () => ({ block: planBlocks(arrays, input.chunks, settings) }),
  };
  return { ...(await submit<MeasureOutcome>(submission, settings)), grid };
}

/** The table of a Zarr grid's labels, as `measure` gives it in memory. */
export async function measure(
  path: string | URL,
  options?: ChunkedMeasureOptions,
): Promise<ChunkedTable> {
  const source = options?.intensity;
  const intensity = source === undefined ? undefined : { name: "intensity", source };
  const { table, sums, grid } = await run("measure", path, options, intensity);
  if (!sums) return table!;
  const shapes = summedShapesOf(table!, grid, { surface: sums.first, euler: sums.second });
  return { ...table!, shapes };
}

/** Which labels of a Zarr grid touch, and how much. */
export async function contacts(
  path: string | URL,
  options?: ChunkedContactsOptions,
): Promise<Contacts> {
  const { a, b, first, second } = (await run("contacts", path, options)).sums!;
  return { count: a.length, a, b, pairs: first, area: second };
}

/** Counts the pixels that hold each pair of a value of one Zarr grid and a value of another. */
export async function overlaps(
  path: string | URL,
  other: ZarrSource,
  options?: ChunkedOverlapsOptions,
): Promise<Overlaps> {
  const { a, b, first } = (await run("overlaps", path, options, { name: "b", source: other }))
    .sums!;
  return { count: a.length, a, b, size: first };
}
