// Prints rows of numbers and texts, from columns that are first copied into the printer's memory.
import { dtypeOf, type TypedArray } from "../../core/dtype.js";
import {
  COLUMN_WORDS,
  FLOAT32,
  FLOAT64,
  MIXED,
  MIXED_BYTES,
  MOST_NUMBER_BYTES,
  SIGNED,
  UNSIGNED,
} from "./kernels/layout.js";
import type { Printer } from "./printer.js";

export interface StoredColumn {
  readonly kind: number;
  /** The bytes from one row's value to the next. */
  readonly width: number;
  readonly address: number;
  /** An upper bound on the text of all its rows together. */
  readonly mostBytes: number;
}

export function storeNumbers(printer: Printer, values: TypedArray): StoredColumn {
  const dtype = dtypeOf(values);
  const integer = dtype.startsWith("u") ? UNSIGNED : SIGNED;
  return {
    kind: dtype === "float64" ? FLOAT64 : dtype === "float32" ? FLOAT32 : integer,
    width: values.BYTES_PER_ELEMENT,
    address: printer.store(values),
    mostBytes: values.length * MOST_NUMBER_BYTES,
  };
}

/** Stores a list of texts and numbers. A run of one text is stored once. */
export function storeList(printer: Printer, values: readonly (string | number)[]): StoredColumn {
  const numbers = new Float64Array((values.length * MIXED_BYTES) / 8);
  const words = new Uint32Array(numbers.buffer);
  let [address, length, mostBytes] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (typeof value === "number") {
      numbers[2 * row + 1] = value;
      mostBytes += MOST_NUMBER_BYTES;
      continue;
    }
    if (row === 0 || value !== values[row - 1]) [address, length] = printer.storeText(value);
    words[4 * row] = address;
    words[4 * row + 1] = length;
    mostBytes += length;
  }
  return { kind: MIXED, width: MIXED_BYTES, address: printer.store(numbers), mostBytes };
}

function storeConstant(printer: Printer, text: string, rows: number): StoredColumn {
  const [address, length] = printer.storeText(text);
  const value = printer.store(Uint32Array.of(address, length));
  return { kind: MIXED, width: 0, address: value, mostBytes: rows * length };
}

/** Prints `template` once for each row. Its strings are the same in every row. */
export function printRows(
  printer: Printer,
  template: readonly (StoredColumn | string)[],
  rows: number,
): Uint8Array {
  const constants = new Map<string, StoredColumn>();
  const words = new Uint32Array(template.length * COLUMN_WORDS);
  let mostBytes = 0;
  template.forEach((item, place) => {
    if (typeof item === "string" && !constants.has(item)) {
      constants.set(item, storeConstant(printer, item, rows));
    }
    const column = typeof item === "string" ? constants.get(item)! : item;
    words[place * COLUMN_WORDS] = column.kind;
    words[place * COLUMN_WORDS + 1] = column.width;
    words[place * COLUMN_WORDS + 2] = column.address;
    mostBytes += column.mostBytes;
  });
  const columns = printer.store(words);
  const start = printer.allocate(mostBytes);
  return printer.read(start, printer.kernels.printRows(start, columns, template.length, rows));
}
