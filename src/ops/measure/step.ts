// The step of pipelines.
import type { TypedArray } from "../../core/dtype.js";
import { invalid, invalidOption } from "../../core/errors.js";
import type { RegionTable } from "../../core/table.js";
import { regionColumns } from "../../io/result-columns.js";
import type { TableColumns } from "../../io/types.js";
import { reportComponents } from "../../pipeline/components.js";
import { captionOf, hintAtMask, refuseGrey } from "../../pipeline/grid-options.js";
import {
  countChildren,
  gapColumns,
  joinColumns,
  neighborColumn,
  parentColumns,
  trackColumns,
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
import type { Gaps } from "../gaps/plan.js";
import type { Overlaps } from "../overlaps/plan.js";
import { MEASURE_OPTIONS } from "./plan.js";

const OPTIONS = {
  ...MEASURE_OPTIONS,
  intensity: results("grid", "Grids whose sum, mean, min and max are added for each label."),
  parents: result("grid", "Adds the label of this grid that covers most of each, and its share."),
  children: results(
    "grid",
    "Adds how many labels of each of these grids lie mostly in each label. Of a mask, the components count.",
  ),
  also: results(
    "grid",
    "Adds the columns of these grids' labels of the same number, under their names.",
  ),
  contacts: result("table", "Adds how many neighbours each label has in this table of contacts."),
  gaps: result(
    "table",
    "Adds each label's nearest other label, and the gap to it, from this table of gaps.",
  ),
  tracks: result(
    "grid",
    "Adds each label's track, and that track's parent, from this result of track.",
  ),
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
  else if (grownFrom?.values) value = grownFrom.values;
  else if (grownFrom) ({ value } = await engine.regions(grownFrom.pixels, grownFrom.options));
  return {
    ...regionColumns({ ...table, value, intensity: undefined }, geometryOf(grid)),
    ...statistics,
  };
}

/** In a mask, which has only one label, each component is a child. */
async function overlapsOfChildren(
  children: Pixels,
  parents: Pixels,
  { engine, own }: StepRun,
): Promise<Overlaps> {
  const overlaps = await engine.overlaps(children, parents);
  const values = overlaps.a.filter(Boolean);
  if (values.length === 0 || values[0] !== values.at(-1)) return overlaps;
  return engine.overlaps(own((await engine.label(children, {})).labels), parents);
}

export async function measureLabels(
  grid: GridValue,
  options: Options,
  run: StepRun,
): Promise<ValueOfKind<"table">> {
  const { parents, children = [], also = [], contacts, gaps, tracks = grid } = options;
  if (options.background === undefined) refuseGrey(grid);
  for (const [, other] of [...children, ...also]) refuseGrey(other);
  if (parents) refuseGrey(parents);
  const columns = await columnsOf(grid, options, run);
  const labels = columns.label as TypedArray;
  const touching = contacts && (contacts.columns as unknown as Contacts);
  if (touching) Object.assign(columns, neighborColumn(labels, touching));
  if (gaps) Object.assign(columns, gapColumns(labels, gaps.columns as unknown as Gaps));
  if (tracks.tracked) Object.assign(columns, trackColumns(labels, tracks.tracked, tracks === grid));
  else if (options.tracks) throw invalidOption("tracks", "must name the result of the step track");
  if (parents) {
    const overlaps = await run.engine.overlaps(grid.pixels, parents.pixels);
    Object.assign(columns, parentColumns(labels, overlaps));
    await hintAtMask(parents, overlaps.b, run);
  }
  for (const [name, { pixels }] of children) {
    columns[`${name}_count`] = countChildren(
      labels,
      await overlapsOfChildren(pixels, grid.pixels, run),
    );
  }
  for (const [name, other] of also)
    Object.assign(columns, joinColumns(labels, name, await columnsOf(other, options, run)));
  const count = labels.length;
  if (tracks.tracked) return table(columns);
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
