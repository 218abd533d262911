// XYZ, PTS and CSV clouds, with whatever titles, headers and comments people put in them.
import { allocate, type TypedArray } from "../../../core/dtype.js";
import { show, VicinalError } from "../../../core/errors.js";
import { checkPointCount, cloudFromColumns, type Column } from "../../columns.js";
import { corrupt } from "../../faults.js";
import { readLines, scanRow } from "../../lines.js";
import { noted } from "../../notes.js";
import type { ByteSource } from "../../source.js";
import type { CloudFile, ReadCloudOptions } from "../../cloud-types.js";
import type { FileFormat } from "../../types.js";
import { countNumbers, isMissing, parseField, splitLine } from "./dialect.js";
import { COMMENT, findLayout, isSkipped, type Layout, POINT_COUNT } from "./layout.js";

const SAMPLE_LINES = 1000;

function badLine(index: number, fault: string): VicinalError {
  return new VicinalError("corrupt-file", `line ${index + 1} ${fault}: mend or remove that line`);
}

/** A word in a column that is no coordinate, such as CP3 among point numbers, goes into `mixed`. */
function parseRow(
  line: string,
  index: number,
  layout: Layout,
  row: Float64Array,
  mixed: Set<string>,
): void {
  const { delimiter, mark, names, isText, coordinates } = layout;
  const fields = splitLine(line, delimiter);
  const needed = isText.lastIndexOf(false) + 1;
  if (fields.length < needed || fields.slice(row.length).some(Boolean)) {
    throw badLine(index, `has ${fields.length} fields, not ${row.length}, in ${show(line)}`);
  }
  for (let i = 0; i < needed; i++) {
    const value = isText[i] || isMissing(fields[i]) ? NaN : parseField(fields[i], mark);
    row[i] = value ?? NaN;
    if (value !== undefined) continue;
    const isWord = countNumbers([fields[i]]) === 0;
    if (!isWord || coordinates.includes(i)) {
      const wanted = isWord ? "a number belongs" : `the decimal mark is "${mark}"`;
      throw badLine(index, `has ${show(fields[i])} for ${names[i]}, where ${wanted}`);
    }
    mixed.add(names[i]);
  }
}

function rowsInBatch(width: number): number {
  return Math.ceil(2 ** 17 / width);
}

function columnOf(batches: Float64Array[], count: number, width: number, i: number): Float64Array {
  const values = allocate("float64", count);
  const rows = rowsInBatch(width);
  batches.forEach((batch, b) => {
    const end = Math.min(count, (b + 1) * rows);
    for (let to = b * rows, from = i; to < end; from += width) values[to++] = batch[from];
  });
  return values;
}

/** Other programs take colours in floats to run from 0 to 1. */
function narrowColour(name: string, values: Float64Array): TypedArray {
  const isBytes = /^(red|green|blue)$/i.test(name) && values.every((x) => x === (x & 255));
  return isBytes ? Uint8Array.from(values) : values;
}

/** Such as 64-bit ids and times in nanoseconds. */
function mayBeRounded(values: TypedArray): boolean {
  for (let i = 0; i < values.length; i++) {
    if (values[i] >= 2 ** 53 && values[i] <= 2 ** 64) return true;
  }
  return false;
}

/** A quote counts only where it opens a cell: 12" pipe is plain text. */
function endsInQuote(row: string): boolean {
  return /(^|[,;\t|])"/.test(row.replace(/(?<=^|[,;\t|])"(""|[^"])*"(?!")/g, "_"));
}

/** Joins the lines of a quoted cell, and leaves blank lines behind so that line numbers hold. */
async function* readRows(source: ByteSource): AsyncGenerator<string[]> {
  let open: string[] = [];
  const unclosed = (): Error => corrupt(`the quote in ${show(open[0])} is never closed`);
  for await (const lines of readLines(source)) {
    if (open.length === 0 && !lines.some((line) => line.includes('"'))) yield lines;
    else {
      yield lines.flatMap((line) => {
        open.push(line);
        if (open.length > SAMPLE_LINES) throw unclosed();
        // Only a quote can end the cell that is open.
        if (open.length > 1 && !line.includes('"')) return [];
        const row = open.join(" ");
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
  const { start, names, isText, coordinates, guessed, header, mayBeNumbered } = layout;
  const [delimiter, mark] = [layout.delimiter.charCodeAt(0), layout.mark.charCodeAt(0)];
  const row = new Float64Array(names.length);
  const batches: Float64Array[] = [];
  const batchRows = rowsInBatch(row.length);
  const mixed = new Set<string>();
  let [index, count, promised] = [-1, 0, 0];
  for await (const lines of readRows(source)) {
    for (const line of lines) {
      if (++index < start || !scanRow(line, delimiter, mark, row)) {
        const announced = isPts && POINT_COUNT.exec(line);
        if (announced) promised = checkPointCount(promised + Number(announced[1]));
        if (index < start || announced || isSkipped(line)) continue;
        // Files that were joined repeat their header.
        if (start > 0 && line === head[start - 1]) continue;
        parseRow(line, index, layout, row, mixed);
      }
      if (count % batchRows === 0) batches.push(allocate("float64", batchRows * row.length));
      batches[batches.length - 1].set(row, (count++ % batchRows) * row.length);
    }
    checkPointCount(count);
  }
  if (count < promised) {
    throw corrupt(`the file is cut short: it promises ${promised} points, and has ${count}`);
  }

  const columns = names.flatMap((name, i): Column[] => {
    if (isText[i]) return [];
    return [
      [name || `column_${i + 1}`, narrowColour(name, columnOf(batches, count, row.length, i))],
    ];
  });
  const words = names.filter((name, i) => name && isText[i]);
  const title = head.slice(0, start).find((line) => /^\s*-?\d[\d.]*[\s,;]+-?\d/.test(line));
  const rounded = columns.filter(([, values]) => mayBeRounded(values)).map(([name]) => name);
  const listed = (list: string[]): string => list.map(show).join(", ");
  const taken = coordinates.flatMap((column) => names[column] ?? []);
  const notes = noted(
    title && `the line ${show(title)} was taken for a title, and left out`,
    words.length > 0 && `columns of text were left out: ${listed(words)}`,
    mixed.size > 0 && `words among the numbers were read as NaN in ${listed([...mixed])}`,
    mayBeNumbered &&
      "the first column was taken for x: if it numbers the points, give --columns id,x,y,z",
    guessed.length > 0 &&
      `${listed(guessed)} were taken for the coordinates: if they are not, give --coordinates`,
    !options.coordinates &&
      taken[0].endsWith("_physical") &&
      `${listed(taken)} were taken for the coordinates, so lengths are in the table's unit, not in cells`,
    rounded.length > 0 && `numbers above 2⁵³ were rounded to float64 in ${listed(rounded)}`,
    coordinates[2] === -1 && "there is no z column, so z is 0",
  );
  return {
    ...cloudFromColumns(columns, count, options.coordinates),
    meta: { format: format.name, ...(header && { header }), ...notes },
  };
}
