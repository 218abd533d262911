import Papa from "papaparse";
import { dtypeOf } from "../../../core/dtype.js";
import { invalid, show } from "../../../core/errors.js";
import { joinParts, utf8 } from "../../binary/bytes.js";
import {
  type Column,
  scalarAttributes,
  strided,
  withPlainNames,
  withUniqueNames,
} from "../../cloud/columns.js";
import { unsupported } from "../../faults.js";
import { parseNumber } from "../../binary/lines.js";
import { sendable } from "../../pool/pool.js";
import { printParts } from "../../printing/parts.js";
import { printPart, type TemplateItem, type TextPart } from "../../printing/template.js";
import { snapToDecimals } from "../las/scaling.js";
import type { OutgoingCloud } from "../../cloud-types.js";
import type { FileFormat, TableColumns } from "../../types.js";

type Cells = TableColumns[string];

const VALUES_PER_PART = 1 << 17;
/** Text of this form, which most names have, needs no quotes and cannot be taken for a formula. */
const PLAIN_WORD = /^\w[\w./-]*$/;

export function delimiterOf({ name, extension }: FileFormat): string {
  return name !== "csv" ? " " : extension === "tsv" ? "\t" : ",";
}

function textCell(text: string, delimiter: string): string {
  if (PLAIN_WORD.test(text)) return text;
  // Between spaces an empty cell would vanish, and a tab would part it in two.
  const quotes = delimiter === " " && /^$|\s/.test(text);
  return Papa.unparse([[text]], {
    delimiter,
    quotes,
    escapeFormulae: /^(?!-\d*\.?\d*$)[=+\-@\t\r]/,
  });
}

function cellOf(value: unknown, delimiter: string): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "string") return textCell(value, delimiter);
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  throw invalid(
    `a table's value must be a number or text, but is ${show(value)}: give each part a column`,
  );
}

/** The numbers of a list stay as they are, and all else becomes its text, once for each run. */
function listOf(values: readonly unknown[], delimiter: string): TemplateItem {
  if (typeof values[0] === "string" && values.every((value) => value === values[0]))
    return textCell(values[0], delimiter);
  let text = "";
  return Array.from(values, (value, row) => {
    if (typeof value === "number") return value;
    return row > 0 && value === values[row - 1] ? text : (text = cellOf(value, delimiter));
  });
}

function partOf(columns: readonly Cells[], delimiter: string): TextPart {
  const template: TemplateItem[] = [];
  for (const values of columns)
    template.push(ArrayBuffer.isView(values) ? values : listOf(values, delimiter), delimiter);
  template[template.length - 1] = "\n";
  const rows = columns[0].length;
  return { template, rows, values: rows * columns.length };
}

function* partsOf(columns: readonly Cells[], delimiter: string): Generator<TextPart> {
  const rowsPerPart = Math.ceil(VALUES_PER_PART / columns.length);
  for (let first = 0; first < columns[0].length; first += rowsPerPart) {
    const end = first + rowsPerPart;
    const own = columns.map((values) =>
      ArrayBuffer.isView(values) ? sendable(values.subarray(first, end)) : values.slice(first, end),
    );
    yield partOf(own, delimiter);
  }
}

function headerText(names: readonly string[], delimiter: string): string {
  return `${names.map((name) => textCell(name, delimiter)).join(delimiter)}\n`;
}

function headerLine(names: readonly string[], delimiter: string): Uint8Array {
  return utf8(headerText(names, delimiter));
}

function checkColumns(table: TableColumns, names: readonly string[]): Cells[] {
  const own = Object.keys(table);
  if (
    own.length === 0 ||
    own.length !== names.length ||
    own.some((name, at) => name !== names[at])
  ) {
    throw invalid(`a table needs columns, the same in each batch, but has ${show(names)}`);
  }
  return names.map((name) => {
    const values = table[name];
    if (!(Array.isArray(values) || dtypeOf(values)) || values.length !== table[names[0]].length) {
      const remedy = "covariance" in table ? ": pass regionColumns(table, grid)" : "";
      throw invalid(
        `column ${show(name)} must be a list as long as the first, but is ${show(values)}${remedy}`,
      );
    }
    return values;
  });
}

/** The first part is the header. */
export async function* writeTable(
  batches: Iterable<TableColumns>,
  delimiter = ",",
  threads?: number,
): AsyncGenerator<Uint8Array> {
  const rest = batches[Symbol.iterator]();
  const first = rest.next();
  if (first.done) return;
  const names = Object.keys(Object(first.value));
  const [{ length }] = checkColumns(Object(first.value), names);
  yield headerLine(names, delimiter);
  function* parts(): Generator<TextPart> {
    for (let batch: IteratorResult<TableColumns> = first; !batch.done; batch = rest.next())
      yield* partsOf(checkColumns(Object(batch.value), names), delimiter);
  }
  yield* printParts(parts(), threads, length * names.length);
}

/** Prints a table on the calling thread. */
export async function printTable(
  table: TableColumns,
  delimiter: string,
): Promise<{ header: string; bytes: Uint8Array }> {
  const names = Object.keys(table);
  const columns = checkColumns(table, names);
  const bytes =
    columns.length * columns[0].length <= VALUES_PER_PART
      ? printPart(partOf(columns, delimiter))
      : await joinParts(printParts(partsOf(columns, delimiter), 1));
  return { header: headerText(names, delimiter), bytes };
}

/** A cell keeps its spelling only while the attribute of that name still has its value. */
function withText(attributes: Column[], { text, meta }: OutgoingCloud): [string, Cells][] {
  const columns = new Map<string, Cells>(attributes);
  for (const [name, cells] of Object.entries(text)) {
    const values = columns.get(name);
    const isCurrent = (cell: string, row: number): boolean =>
      !values || Object.is(parseNumber(cell) ?? NaN, values[row]);
    columns.set(
      name,
      cells.map((cell, row) => (isCurrent(cell, row) ? cell : String(values![row]))),
    );
  }
  const order = meta.columnOrder ?? [];
  const placeOf = (name: string): number =>
    order.includes(name) ? order.indexOf(name) : order.length;
  return [...columns].sort(([a], [b]) => placeOf(a) - placeOf(b));
}

const PTS_ORDERS = ["", "intensity", "red,green,blue", "intensity,red,green,blue"];

export async function* writeCloud(
  cloud: OutgoingCloud,
  format: FileFormat,
): AsyncGenerator<Uint8Array> {
  const delimiter = delimiterOf(format);
  const numbers = withUniqueNames(scalarAttributes(cloud));
  const attributes = format.name === "pts" ? numbers : withText(numbers, cloud);
  const names = attributes.map(([name]) => name);
  // Text is read as float64, so coordinates get all the digits that keep a float32 in its place.
  const coordinates = [..."xyz"].map((axis, i): Column => [axis, strided(cloud.positions, i, 3)]);
  const { scale, offset } = cloud.meta;
  if (scale && offset)
    coordinates.forEach(([, values], i) =>
      snapToDecimals(values as Float64Array, scale[i], offset[i]),
    );
  const columns: [string, Cells][] = [...coordinates, ...attributes];
  if (format.name === "csv") {
    yield headerLine(
      withUniqueNames(columns).map(([name]) => name),
      delimiter,
    );
  } else if (format.name === "pts") {
    if (!PTS_ORDERS.includes(names.join())) {
      throw unsupported(
        `PTS holds only intensity, red, green and blue, in that order, but the cloud has ` +
          `${names.slice(0, 8).join(", ")}: use .ply, .csv or .xyz`,
      );
    }
    yield utf8(`${cloud.count}\n`);
  } else if (attributes.length > 0 || cloud.count === 0) {
    const header = withPlainNames(columns).map(([name]) => name);
    yield utf8(`# ${header.join(" ")}\n`);
  }
  const lists = columns.map(([, values]) => values);
  yield* printParts(partsOf(lists, delimiter), cloud.threads, cloud.count * lists.length);
}
