// The step that applies the corrections by hand. Only the page has it.
import { triple } from "#internal/core/boxes.js";
import { required, text } from "#internal/core/declarations.js";
import { allocate, dtypeOf } from "#internal/core/dtype.js";
import { toTriple } from "#internal/core/grid.js";
import type { RegionTable } from "#internal/core/table.js";
import { defineStep, type Step } from "#internal/pipeline/step.js";
import { derived, FOREGROUNDS } from "#internal/pipeline/values.js";
import type { Edit } from "../../protocol.js";
import { CorrectedLabels, type Region } from "./corrected-labels.js";
import { asLabels } from "./painter.js";

function regionsOf(
  { count, label, value, boxMin, boxMax }: RegionTable,
  axes: number,
): Map<number, Region> {
  const cornerOf = (corners: Uint32Array, row: number): Region["least"] =>
    triple((axis) => (axis < 3 - axes ? 0 : corners[axes * (row + 1) + axis - 3]));
  return new Map(
    Array.from({ length: count }, (_, row) => [
      Number(label[row]),
      { least: cornerOf(boxMin, row), greatest: cornerOf(boxMax, row), value: value[row] },
    ]),
  );
}

/** Tells whether it has changed anything. */
function apply(labels: CorrectedLabels, edit: Edit): boolean {
  if (edit.kind === "cut") return labels.cut(edit.label, edit.line);
  if (edit.kind === "merge") labels.giveTo(edit.other, edit.label);
  else labels.giveTo(edit.label, 0);
  return true;
}

export const correct: Step = defineStep({
  summary: "Deletes, merges and cuts the objects that the user has chosen",
  options: { edits: required(text()) },
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "label",
  async run(grid, { edits }, run) {
    const { engine, call, files } = run;
    const {
      components,
      pixels: { shape, spacing },
    } = grid;
    const table = await (components
      ? engine.regions(components.pixels, { ...components.options, ...call })
      : engine.measure(grid.pixels, call));
    const { data } = asLabels(await run.toHost(grid));
    const labels = new CorrectedLabels(data, toTriple(shape, 1), regionsOf(table, shape.length));
    const frame = files.seriesOf?.(correct)?.frame;
    const changes = (JSON.parse(edits) as Edit[])
      .filter((edit) => frame === undefined || edit.frame === frame)
      .map((edit) => apply(labels, edit));
    const { regions } = labels;
    const values = allocate(dtypeOf(table.value), regions.size);
    [...regions.keys()]
      .sort((a, b) => a - b)
      .forEach((label, row) => (values[row] = regions.get(label)!.value));
    run.report({ facts: { count: regions.size, isCutInVain: changes.at(-1) === false } });
    const pixels = { data, shape, spacing };
    const grownFrom = { ...components, pixels, options: {}, values };
    return derived(grid, pixels, { isNumbered: true, grownFrom });
  },
});
