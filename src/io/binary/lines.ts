// Text files as lines, and lines as numbers.
import { allocate, type DType, isBigInt, isFloat, type TypedArray } from "../../core/dtype.js";
import { show } from "../../core/errors.js";
import { textOf } from "./bytes.js";
import { corrupt, cutShort } from "../faults.js";
import { BLOCK_BYTES, readBlocks, readUpTo, type ByteSource } from "./source.js";

/** Decodes the blocks of one file in turn. */
export interface BlockDecoder {
  decode(block: Uint8Array, options: { stream: true }): string | Promise<string>;
}

/** The lines from `start` on, a batch at a time. */
export async function* readLines(
  source: ByteSource,
  start = 0,
  decoder: BlockDecoder = new TextDecoder(),
): AsyncGenerator<string[]> {
  let rest = "";
  for await (const block of readBlocks(source, start)) {
    const text = rest + (await decoder.decode(block, { stream: true }));
    // Returns at the very end stay, because their line feed may open the next block.
    let end = text.length;
    while (text[end - 1] === "\r") end--;
    const lines = text.slice(0, end).split(/(?<!\r)\r*\n|\r/);
    rest = lines.pop()! + text.slice(end);
    if (rest.length > 16 * BLOCK_BYTES) throw corrupt("a line is longer than 16 MiB");
    yield lines;
  }
  if (rest) yield [rest];
}

/** The trimmed lines of a text header, and the offset of what follows its last line. */
export async function readHeaderLines(
  source: ByteSource,
  isLast: (line: string) => boolean,
): Promise<{ lines: string[]; end: number; complete: boolean }> {
  const head = await readUpTo(source, 0, BLOCK_BYTES);
  const lines: string[] = [];
  let end = 0;
  while (end < head.length) {
    const next = head.indexOf(10, end) + 1 || head.length;
    lines.push(textOf(head.subarray(end, next)).trim());
    end = next;
    if (isLast(lines.at(-1)!)) return { lines, end, complete: true };
  }
  return { lines, end, complete: false };
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** A number as C, Python or MSVC print it; `undefined` for anything else. */
export function parseNumber(word: string): number | undefined {
  if (DECIMAL.test(word)) return Number(word);
  if (/^[-+]?(nan(\(\w*\))?|1\.#(qnan|ind)\d*)$/i.test(word)) return NaN;
  if (/^[-+]?(inf(inity)?|1\.#inf\d*)$/i.test(word)) return word[0] === "-" ? -Infinity : Infinity;
  return undefined;
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const [TAB, SPACE, MINUS, ZERO] = [..."\t -0"].map((character) => character.charCodeAt(0));

/**
 * The quick way through a line of plain decimals: fills `row` and says whether that was all there
 * was. Up to 15 digits and their power of ten are exact, so one division rounds as `Number` does.
 * `keep` gets each whole number that has leading zeros, or more digits than that.
 */
export function scanRow(
  line: string,
  delimiter: number,
  mark: number,
  row: Float64Array,
  keep?: (column: number, word: string) => void,
): boolean {
  const end = line.length;
  let at = 0;
  for (let column = 0; column < row.length; column++) {
    while (at < end && line.charCodeAt(at) === SPACE) at++;
    const start = at;
    const negative = at < end && line.charCodeAt(at) === MINUS;
    if (negative) at++;
    let whole = 0;
    let digits = 0;
    let markAfter = -1;
    for (; at < end; at++) {
      const code = line.charCodeAt(at);
      if (code === delimiter) break;
      if (code >= ZERO && code <= ZERO + 9) {
        whole = whole * 10 + (code - ZERO);
        digits++;
      } else if (code === mark && markAfter < 0) markAfter = digits;
      else return false;
    }
    if (digits === 0) return false;
    if (markAfter < 0 && keep && digits > 1 && (digits > 15 || whole < POWERS_OF_TEN[digits - 1]))
      keep(column, line.slice(start, at));
    if (digits > 15) {
      row[column] = Number(line.slice(start, at).replace(",", "."));
    } else {
      const value = markAfter < 0 ? whole : whole / POWERS_OF_TEN[digits - markAfter];
      row[column] = negative ? -value : value;
    }
    at++;
  }
  while (at < end && (line.charCodeAt(at) === SPACE || line.charCodeAt(at) === TAB)) at++;
  return at >= end;
}

/** Stores a word in the type that its header declares. `place` names the row for a message. */
export function storeWord(data: TypedArray, index: number, word: string, place: string): void {
  const holdsBigInts = data instanceof BigInt64Array || data instanceof BigUint64Array;
  const value = holdsBigInts ? /^-?\d+$/.test(word) && BigInt(word) : parseNumber(word);
  if (value === undefined || value === false) {
    throw corrupt(`${place} has ${show(word)} where a number belongs`);
  }
  data[index] = value;
  const isExact = data[index] === value;
  if (!isExact && !(data instanceof Float32Array || data instanceof Float64Array)) {
    throw corrupt(`${place} has ${word}, which does not fit the type that the header declares`);
  }
}

export interface WordRows {
  start: number;
  /** Lines before and after the rows, which belong to something else. */
  before: number;
  after: number;
  count: number;
  fields: readonly { dtype: DType; width: number }[];
  /** Drops the words of a line that belong to no field. */
  select?: (words: string[]) => string[];
}

/** Reads rows of numbers between spaces into one array a field. */
export async function readWordRows(source: ByteSource, rows: WordRows): Promise<TypedArray[]> {
  const { start, before, count, fields, select = (words) => words } = rows;
  const perRow = fields.reduce((sum, field) => sum + field.width, 0);
  const cut = (found: string): Error =>
    corrupt(`the file is cut short: its header promises ${count} points, but ${found}`);
  if (2 * count * perRow - 1 > source.size - start) throw cut(`it has only ${source.size} bytes`);
  if (count === 0) return fields.map(({ dtype }) => allocate(dtype, 0));

  const arrays = fields.map(({ dtype, width }) => allocate(dtype, count * width));
  const slots = fields.flatMap(({ dtype, width }, field) =>
    Array.from({ length: width }, (_, part) => {
      return { data: arrays[field], rounds: isFloat(dtype), width, part };
    }),
  );
  const row = new Float64Array(perRow);
  const canScan = !rows.select && !fields.some(({ dtype }) => isBigInt(dtype));
  const storeRow = (point: number): boolean =>
    slots.every(({ data, rounds, width, part }, i) => {
      data[point * width + part] = row[i];
      return rounds || data[point * width + part] === row[i];
    });

  let point = -before;
  for await (const lines of readLines(source, start)) {
    for (const line of lines) {
      if (line.trim() === "") continue;
      const isOurs = point >= 0 && point < count;
      if (isOurs && !(canScan && scanRow(line, SPACE, 46, row) && storeRow(point))) {
        const place = `point ${point + 1} of ${count}`;
        const words = select(line.trim().split(/\s+/));
        if (words.length !== perRow) {
          throw corrupt(`${place} has ${words.length} values, and the header declares ${perRow}`);
        }
        slots.forEach(({ data, width, part }, i) =>
          storeWord(data, point * width + part, words[i], place),
        );
      }
      if (++point >= count + rows.after) return arrays;
    }
  }
  throw cut(point < count ? `it has ${Math.max(point, 0)}` : "what follows them is incomplete");
}

/** Reads `count` numbers between spaces or commas. */
export async function readWords(
  source: ByteSource,
  offset: number,
  dtype: DType,
  count: number,
): Promise<TypedArray> {
  if (offset + 2 * count - 1 > source.size) throw cutShort(offset + 2 * count - 1, source.size);
  const data = allocate(dtype, count);
  let found = 0;
  for await (const lines of readLines(source, offset)) {
    for (const word of lines.join(" ").match(/[^\s,]+/g) ?? []) {
      if (found < count) storeWord(data, found++, word, "the data");
    }
  }
  if (found < count) throw corrupt(`the file is cut short: it has ${found} of ${count} values`);
  return data;
}
