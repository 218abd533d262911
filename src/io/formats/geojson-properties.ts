// The rows of a table as the properties of features.
import { dtypeOf, isFloat, type TypedArray } from "../../core/dtype.js";
import { invalidOption } from "../../core/errors.js";
import type { Outlines } from "../../core/outlines.js";
import { takeRows } from "../../cpu/rows.js";
import type { LabelRange } from "../printing/outlines.js";
import type { TemplateItem } from "../printing/template.js";
import type { TableColumns } from "../types.js";

const NO_ROW = 2 ** 32 - 1;

/** JSON has null for a number that is not finite, and for the row that a label lacks. */
function cellsOf(
  column: TableColumns[string],
  rows: Uint32Array,
  isComplete: boolean,
): TemplateItem {
  if (isComplete && dtypeOf(column)) {
    const values = takeRows(column as TypedArray, column.length, rows);
    if (!isFloat(dtypeOf(values)) || (values as Float64Array).every(Number.isFinite)) return values;
  }
  return Array.from(rows, (row) => {
    const value = column[row];
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return String(value);
    return Number.isFinite(value) ? value : "null";
  });
}

/** Gives the text that follows the label, for the features of a range. */
export function propertiesOf(
  outlines: Outlines,
  table: TableColumns | undefined,
): (range: LabelRange) => TemplateItem[] {
  if (table === undefined) return () => [];
  const { label: labels, ...columns } = table ?? {};
  if (!labels || Object.values(columns).some((column) => column?.length !== labels.length))
    throw invalidOption(
      "properties",
      "must be a table with a column label, whose columns have one length",
    );
  const rowOf = new Map(
    Array.from(labels as ArrayLike<unknown>, (label, row) => [String(label), row]),
  );
  return ([first, end]) => {
    const rows = new Uint32Array(end - first).map(
      (_, at) => rowOf.get(String(outlines.label[first + at])) ?? NO_ROW,
    );
    const isComplete = !rows.includes(NO_ROW);
    return Object.entries(columns).flatMap(([name, column]) => [
      `,${JSON.stringify(name)}:`,
      cellsOf(column, rows, isComplete),
    ]);
  };
}
