// The step of pipelines.
import type { TypedArray } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import type { RegionTable } from "../../core/table.js";
import { regionColumns } from "../../io/result-columns.js";
import type { TableColumns } from "../../io/types.js";
import { reportComponents } from "../../pipeline/components.js";
import { captionOf } from "../../pipeline/grid-options.js";
import {
  countChildren,
  joinColumns,
  neighborColumn,
  parentColumns,
} from "../../pipeline/relations.js";
import {
  defineStep,
  result,
  results,
  type StepOptions,
  type StepRun,
} from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import {
  FOREGROUNDS,
  geometryOf,
  type GridValue,
  type Pixels,
  table,
  type ValueOfKind,
} from "../../pipeline/values.js";
import type { Contacts } from "../contacts/plan.js";
import { MEASURE_OPTIONS } from "./plan.js";

const OPTIONS = {
  ...MEASURE_OPTIONS,
  intensity: results("grid", "Grids whose sum, mean, min and max are added for each label."),
  parents: result("grid", "Adds the label of this grid that covers most of each, and its share."),
  children: results(
    "grid",
    "Adds how many labels of each of these grids lie mostly in each label.",
  ),
  also: results(
    "grid",
    "Adds the columns of these grids' labels of the same number, under their names.",
  ),
  contacts: result("table", "Adds how many neighbours each label has in this table of contacts."),
};

type Options = StepOptions<typeof OPTIONS>;

/** With several intensities, each one's columns have its name in theirs. */
async function columnsOf(
  grid: GridValue,
  { intensity = new Map(), shapes, background }: Options,
  run: StepRun,
): Promise<TableColumns> {
  const { engine, call } = run;
  const { components, grownFrom } = grid;
  const measure = (options: { intensity?: Pixels; shapes?: boolean }): Promise<RegionTable> =>
    components
      ? engine.regions(components.pixels, { ...components.options, ...options, ...call })
      : engine.measure(grid.pixels, { ...options, background, ...call });
  let table: RegionTable | undefined;
  const statistics: TableColumns = {};
  for (const [name, { pixels }] of intensity) {
    const own = await measure({ intensity: pixels, ...(shapes && { shapes }) });
    const prefix = intensity.size > 1 ? `intensity_${name}` : "intensity";
    for (const [statistic, values] of Object.entries({ ...own.intensity }))
      statistics[`${prefix}_${statistic}`] = values;
    table ??= own;
  }
  table ??= await measure(shapes ? { shapes } : {});
  let { value } = table;
  if ((components ?? grownFrom)?.isNumbered) value = new Uint8Array(table.count).fill(1);
  else if (grownFrom) ({ value } = await engine.regions(grownFrom.pixels, grownFrom.options));
  return {
    ...regionColumns({ ...table, value, intensity: undefined }, geometryOf(grid)),
    ...statistics,
  };
}

export async function measureLabels(
  grid: GridValue,
  options: Options,
  run: StepRun,
): Promise<ValueOfKind<"table">> {
  const { parents, children = [], also = [], contacts } = options;
  const columns = await columnsOf(grid, options, run);
  const labels = columns.label as TypedArray;
  const touching = contacts && (contacts.columns as unknown as Contacts);
  if (touching) Object.assign(columns, neighborColumn(labels, touching));
  if (parents)
    Object.assign(
      columns,
      parentColumns(labels, await run.engine.overlaps(grid.pixels, parents.pixels)),
    );
  for (const [name, { pixels }] of children) {
    columns[`${name}_count`] = countChildren(
      labels,
      await run.engine.overlaps(pixels, grid.pixels),
    );
  }
  for (const [name, other] of also)
    Object.assign(columns, joinColumns(labels, name, await columnsOf(other, options, run)));
  const count = labels.length;
  if (grid.components ?? grid.grownFrom) reportComponents(grid, count, run);
  else {
    const contactCount = touching ? ` with ${counted(touching.a.length, "contact")}` : "";
    run.report({
      facts: { count },
      summary: `${counted(count, "label")}${contactCount} in ${captionOf(grid, run)}`,
    });
  }
  return table(columns);
}

export function checkShapes(
  { shapes }: Record<string, unknown>,
  { wraps }: { wraps: boolean },
): void {
  if (!shapes || !wraps) return;
  throw invalid(
    (name) =>
      `${name("shapes")} are measured with the outside as background, so not with ${name("periodic")}: give only one`,
  );
}

export const measure = defineStep({
  summary: "Makes a table with a row for each label",
  options: OPTIONS,
  takes: FOREGROUNDS,
  gives: "table",
  cost: "label",
  isPointwise: true,
  check: checkShapes,
  run: measureLabels,
});
