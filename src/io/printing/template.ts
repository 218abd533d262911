// Some rows of a text, as plain data that any thread can print.
import type { TypedArray } from "../../core/dtype.js";
import { type Geometry, storeGeometry } from "./outlines.js";
import { withPrinter } from "./printer.js";
import { printRows, storeList, storeNumbers } from "./rows.js";

/** A string is the same in every row. The arrays must be copies, since their whole buffers are sent. */
export type TemplateItem = string | TypedArray | readonly (string | number)[] | Geometry;

export interface TextPart {
  readonly template: readonly TemplateItem[];
  readonly rows: number;
  /** About how many numbers it holds. */
  readonly values: number;
}

export function printPart({ template, rows }: TextPart): Uint8Array {
  return withPrinter((printer) => {
    const stored = template.map((item) => {
      if (typeof item === "string") return item;
      if (ArrayBuffer.isView(item)) return storeNumbers(printer, item);
      return "xy" in item ? storeGeometry(printer, item) : storeList(printer, item);
    });
    return printRows(printer, stored, rows);
  });
}
