// XYZ, PTS and CSV clouds, with whatever titles, headers and comments people put in them.
import type { TypedArray } from "../../../core/dtype.js";
import { invalid, show, VicinalError } from "../../../core/errors.js";
import { copyOnThreads } from "../../../cpu/arrays.js";
import { forRanges, totalOf } from "../../../cpu/loops.js";
import {
  AXIS_NAMES,
  bareName,
  checkPointCount,
  isWanted,
  LONGITUDE,
  strided,
  withUniqueNames,
} from "../../cloud/columns.js";
import { corrupt } from "../../faults.js";
import { readLines, type Shortcut } from "../../binary/lines.js";
import { scanRow } from "../../binary/plain-rows.js";
import { noted } from "../../notes.js";
import type { ByteSource } from "../../binary/source.js";
import type { CloudFile, ReadCloudOptions } from "../../cloud-types.js";
import type { FileFormat } from "../../types.js";
import { needsSpelling, type ReadColumn, settleColumn } from "./cells.js";
import { countNumbers, isMissing, parseField, splitLine } from "./dialect.js";
import { textDecoder } from "./encoding.js";
import { COMMENT, findLayout, isSkipped, type Layout, POINT_COUNT } from "./layout.js";
import { RowStore } from "./row-store.js";

const SAMPLE_LINES = 1000;

function badLine(index: number, fault: string): VicinalError {
  return new VicinalError("corrupt-file", `line ${index + 1} ${fault}: mend or remove that line`);
}

/** `keep` gets the cells that their number does not stand for, such as CP3 among point numbers. */
function parseRow(
  line: string,
  index: number,
  layout: Layout,
  row: Float64Array,
  keep: (column: number, cell: string) => void,
): void {
  const { delimiter, mark, names, isText, coordinates } = layout;
  const fields = splitLine(line, delimiter);
  if (fields.length < row.length || fields.slice(names.length).some(Boolean)) {
    throw badLine(index, `has ${fields.length} fields, not ${names.length}, in ${show(line)}`);
  }
  for (let i = 0; i < Math.min(fields.length, names.length); i++) {
    const value = isText[i] || isMissing(fields[i]) ? NaN : parseField(fields[i], mark);
    if (i < row.length) row[i] = value ?? NaN;
    if (isText[i] || value === undefined || needsSpelling(fields[i])) keep(i, fields[i]);
    if (value !== undefined) continue;
    const isWord = countNumbers([fields[i]]) === 0;
    if (!isWord || coordinates.includes(i)) {
      const wanted = isWord ? "a number belongs" : `the decimal mark is "${mark}"`;
      throw badLine(index, `has ${show(fields[i])} for ${names[i]}, where ${wanted}`);
    }
  }
}

function countNonBytes(first: number, end: number, values: Float64Array): number[] {
  let count = 0;
  for (let at = first; at < end; at++) if (values[at] !== (values[at] & 255)) count++;
  return [count];
}

/** Other programs take colours in floats to run from 0 to 1. */
function narrowColour(name: string, values: TypedArray): TypedArray {
  if (!(values instanceof Float64Array) || !/^(red|green|blue)$/i.test(name)) return values;
  const isBytes = totalOf(forRanges(values.length, countNonBytes, values)) === 0;
  return isBytes ? copyOnThreads(values, "uint8") : values;
}

/** A title may begin with numbers, such as a date or a size, but with fractions it is a faulty point. */
function refuseFaultyFirstPoint(head: readonly string[], { start, header }: Layout): void {
  const at = head.slice(0, start).findIndex((line) => /^\s*-?\d+\.\d+[\s,;]+-?\d/.test(line));
  if (at >= 0 && !header) throw badLine(at, `is ${show(head[at])}, which is no whole point`);
}

/** A spreadsheet's last row, which has a word such as "Total" and the sum of all other x. */
async function endsInTotal(store: RowStore, spelt: readonly string[][]): Promise<boolean> {
  const last = store.count - 1;
  if (last < 2 || !spelt.some((cells) => /\b(total|sum|summe|gesamt)\b/i.test(cells[last] ?? "")))
    return false;
  const x = strided(await store.positions(store.count), 0, 3);
  const others = x.subarray(0, last).reduce((sum, value) => sum + value);
  return Math.abs(x[last] - others) <= 1e-4 * Math.abs(others);
}

function refuseRowNumbers(x: Float64Array): void {
  if (!x.every((value, row) => row === 0 || value > x[row - 1])) return;
  throw invalid(
    (name) =>
      "the first column counts upwards, so it may number the points or be x: say which " +
      `(${name("columns")} id,x,y,z or ${name("columns")} x,y,z)`,
  );
}

/** A quote counts only where it opens a cell: 12" pipe is plain text. */
function endsInQuote(row: string): boolean {
  return /(^|[,;\t|])"/.test(row.replace(/(?<=^|[,;\t|])"(""|[^"])*"(?!")/g, "_"));
}

/** Joins the lines of a quoted cell, and leaves blank lines behind so that line numbers hold. */
async function* readRows(source: ByteSource, shortcut?: Shortcut): AsyncGenerator<string[]> {
  let open: string[] = [];
  const unclosed = (): Error => corrupt(`the quote in ${show(open[0])} is never closed`);
  const outsideQuotes: Shortcut | undefined = shortcut && {
    ...shortcut,
    take: (rows) => open.length === 0 && shortcut.take(rows),
  };
  for await (const lines of readLines(source, 0, outsideQuotes, textDecoder())) {
    if (open.length === 0 && !lines.some((line) => line.includes('"'))) yield lines;
    else {
      yield lines.flatMap((line) => {
        open.push(line);
        if (open.length > SAMPLE_LINES) throw unclosed();
        // Only a quote can end the cell that is open.
        if (open.length > 1 && !line.includes('"')) return [];
        const row = open.join("\n");
        if (!COMMENT.test(row) && endsInQuote(row)) return [];
        const rows = open.map((_, i) => (i === 0 ? row : ""));
        open = [];
        return rows;
      });
    }
  }
  if (open.length > 0) throw unclosed();
}

async function readHead(source: ByteSource): Promise<string[]> {
  let head: string[] = [];
  for await (const lines of readRows(source)) {
    head = head.concat(lines.slice(0, SAMPLE_LINES - head.length));
    if (head.length === SAMPLE_LINES) break;
  }
  return head;
}

export async function readCloud(
  source: ByteSource,
  options: ReadCloudOptions,
  format: FileFormat,
): Promise<CloudFile> {
  const head = await readHead(source);
  const isPts = format.name === "pts" || POINT_COUNT.test(head[0] ?? "");
  const layout = findLayout(head, options, isPts);
  const { start, names, isText, coordinates, header } = layout;
  refuseFaultyFirstPoint(head, layout);
  const isKept = names.map((_, i) => !coordinates.includes(i) && !(i === 0 && layout.hasIndex));
  const store = new RowStore(layout, isKept, options);
  const { form } = store;
  const row = new Float64Array(form.width);
  let [index, promised] = [-1, 0];
  const spelt = names.map((): string[] => []);
  const keep = (column: number, cell: string): void => {
    if (isKept[column]) spelt[column][store.count] = cell;
  };
  // A column of words may have numbers in some rows, which must stay as they are written.
  const canScan = !isText.some((text, i) => text && isKept[i] && i < form.width);
  const shortcut: Shortcut = {
    forms: [form],
    threads: options.threads,
    take(rows) {
      if (index + 1 < start) return false;
      store.addRows(rows);
      index += rows.count;
      checkPointCount(store.count);
      return true;
    },
  };
  for await (const lines of readRows(source, canScan ? shortcut : undefined)) {
    for (const line of lines) {
      if (++index < start || !canScan || !scanRow(line, form, row, keep)) {
        const announced = isPts && POINT_COUNT.exec(line);
        if (announced) promised = checkPointCount(promised + Number(announced[1]));
        if (index < start || announced || isSkipped(line)) continue;
        // Files that were joined repeat their header.
        if (start > 0 && line === head[start - 1]) continue;
        parseRow(line, index, layout, row, keep);
      }
      store.addRow(row);
    }
    checkPointCount(store.count);
  }
  if (store.count < promised) {
    throw corrupt(`the file is cut short: it promises ${promised} points, and has ${store.count}`);
  }

  const hasTotal = await endsInTotal(store, spelt);
  const count = store.count - Number(hasTotal);
  for (const cells of spelt) cells.splice(count);
  const positions = await store.positions(count);
  if (layout.mayBeNumbered) refuseRowNumbers(strided(positions, 0, 3));
  const filled = names.flatMap((name, i): [string, number][] =>
    isKept[i] && (!isText[i] || spelt[i].some(Boolean)) ? [[name || `column_${i + 1}`, i]] : [],
  );
  const others: [string, ReadColumn][] = [];
  for (const [name, i] of withUniqueNames(filled, AXIS_NAMES)) {
    const isNeeded = spelt[i].length > 0 || isWanted(name, options);
    const numbers = isNeeded && !isText[i] ? await store.numbersIn(i, count) : undefined;
    others.push([name, settleColumn(numbers, spelt[i], count)]);
  }
  const attributes = others.flatMap(([name, { values }]) =>
    values ? [[name, narrowColour(name, values)]] : [],
  );
  const text = others.flatMap(([name, column]) => (column.text ? [[name, column.text]] : []));
  const title = head.slice(0, start).find((line) => /^\s*-?\d[\d.]*[\s,;]+-?\d/.test(line));
  const taken = coordinates.flatMap((column) => names[column] ?? []);
  const notes = noted(
    title && `the line ${show(title)} was taken for a title, and left out`,
    hasTotal && "the last row holds totals, and is no point",
    !options.coordinates &&
      taken[0].endsWith("_physical") &&
      `${taken.map(show).join(", ")} were taken for the coordinates, so lengths are in the table's unit, not in pixels`,
    coordinates[2] === -1 && "there is no z column, so z is 0",
  );
  return {
    positions,
    attributes: Object.fromEntries(attributes),
    ...(text.length > 0 && { text: Object.fromEntries(text) }),
    meta: {
      format: format.name,
      ...(header && { header }),
      ...(LONGITUDE.test(bareName(taken[0])) && { unit: "degree" }),
      ...(text.length > 0 && { columnOrder: others.map(([name]) => name) }),
      ...notes,
    },
  };
}
