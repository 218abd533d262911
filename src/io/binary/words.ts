// Numbers between spaces, as the text variants of binary formats store them.
import { allocate, type DType, isBigInt, isFloat, type TypedArray } from "../../core/dtype.js";
import { show } from "../../core/errors.js";
import { allocateForLoop } from "../../cpu/loops.js";
import { corrupt, cutShort } from "../faults.js";
import { parseNumber, readLines, type Shortcut } from "./lines.js";
import { ANY_ROW, type RowForm, scanRow, SPACED_DECIMALS } from "./plain-rows.js";
import type { ByteSource } from "./source.js";

/** Stores a word in the type that its header declares. `place` names the row for a message. */
function storeWord(data: TypedArray, index: number, word: string, place: string): void {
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
  threads: number | undefined;
}

function formOf(fields: WordRows["fields"]): RowForm {
  let next = 0;
  const placed = fields.map(({ dtype, width }) => {
    return { dtype, columns: Array.from({ length: width }, () => next++) };
  });
  return { ...SPACED_DECIMALS, width: next, fields: placed };
}

/** Reads rows of numbers between spaces into one array a field. */
export async function readWordRows(source: ByteSource, rows: WordRows): Promise<TypedArray[]> {
  const { start, before, count, fields, select = (words) => words } = rows;
  const form = formOf(fields);
  const perRow = form.width;
  const cut = (found: string): Error =>
    corrupt(`the file is cut short: its header promises ${count} points, but ${found}`);
  if (2 * count * perRow - 1 > source.size - start) throw cut(`it has only ${source.size} bytes`);
  if (count === 0) return fields.map(({ dtype }) => allocate(dtype, 0));

  const arrays = fields.map(({ dtype, width }) => allocateForLoop(dtype, count, width));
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
  const shortcut: Shortcut = {
    forms: [form, ANY_ROW],
    threads: rows.threads,
    take(block) {
      const end = point + block.count;
      if (end > 0 && point < count) {
        if (block.form !== 0 || point < 0 || end > count) return false;
        block.arrays.forEach((part, i) => arrays[i].set(part as never, point * fields[i].width));
      }
      point = end;
      return true;
    },
  };
  for await (const lines of readLines(source, start, canScan ? shortcut : undefined)) {
    for (const line of lines) {
      if (line.trim() === "") continue;
      const isOurs = point >= 0 && point < count;
      if (isOurs && !(canScan && scanRow(line, form, row) && storeRow(point))) {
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
  if (point >= count + rows.after) return arrays;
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
