// Some rows of a text, as plain data that any thread can print.
import type { TypedArray } from "../../core/dtype.js";
import { type Geometry, storeGeometry } from "./outlines.js";
import { type Printer, withPrinter } from "./printer.js";
import { printRows, type StoredColumn, storeList, storeNumbers } from "./rows.js";

/** Three numbers for each row. Each is printed after a space, with `base` added. */
interface Triples {
  readonly triples: Float32Array | Float64Array | Uint32Array;
  readonly base: number;
}

/** A string is the same in every row. The arrays must be `sendable`. */
export type TemplateItem = string | TypedArray | readonly (string | number)[] | Geometry | Triples;

export interface TextPart {
  readonly template: readonly TemplateItem[];
  readonly rows: number;
  /** About how many numbers it holds. */
  readonly values: number;
}

function storeTriples(printer: Printer, { triples, base }: Triples): (StoredColumn | string)[] {
  const column = triples.slice(0, triples.length / 3);
  return [0, 1, 2].flatMap((place) => {
    for (let row = 0; row < column.length; row++) column[row] = triples[3 * row + place] + base;
    return [" ", storeNumbers(printer, column)];
  });
}

export function printPart({ template, rows }: TextPart): Uint8Array {
  return withPrinter((printer) => {
    const stored = template.flatMap((item) => {
      if (typeof item === "string") return item;
      if (ArrayBuffer.isView(item)) return storeNumbers(printer, item);
      if ("triples" in item) return storeTriples(printer, item);
      return "xy" in item ? storeGeometry(printer, item) : storeList(printer, item);
    });
    return printRows(printer, stored, rows);
  });
}
