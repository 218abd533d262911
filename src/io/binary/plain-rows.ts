// The quick way through lines that hold nothing but plain numbers. `scanRows` is a task of the codec pool.
import { allocate, type DType, isFloat, type NumberArray } from "../../core/dtype.js";
import { textOf } from "./bytes.js";

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const [TAB, RETURN, SPACE, MINUS, ZERO, SMALL_E, CAPITAL_E, TILDE] = [..."\t\r -0eE~"].map(
  (character) => character.charCodeAt(0),
);

/** The character codes between a line's numbers, and before their decimals. Whole numbers have a `mark` of -1. */
export interface Separators {
  readonly delimiter: number;
  readonly mark: number;
}

export const SPACED_DECIMALS: Separators = { delimiter: SPACE, mark: ".".charCodeAt(0) };
export const SPACED_INTEGERS: Separators = { delimiter: SPACE, mark: -1 };

/**
 * Fills `row` from a line, or from a part of a text, and says whether that was all there was. Up to
 * 15 digits and their power of ten are exact, so one division rounds as `Number` does. `keep` gets
 * each whole number that has leading zeros, or more digits than that.
 */
export function scanRow(
  text: string,
  { delimiter, mark }: Separators,
  row: Float64Array,
  keep?: (column: number, word: string) => void,
  at = 0,
  end = text.length,
): boolean {
  for (let column = 0; column < row.length; column++) {
    while (at < end && text.charCodeAt(at) === SPACE) at++;
    const start = at;
    const negative = at < end && text.charCodeAt(at) === MINUS;
    if (negative) at++;
    let whole = 0;
    let digits = 0;
    let markAfter = -1;
    let hasExponent = false;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        whole = whole * 10 + (code - ZERO);
        digits++;
      } else if (code === delimiter) break;
      else if (code === mark && markAfter < 0) markAfter = digits;
      else if (mark > 0 && (code === SMALL_E || code === CAPITAL_E)) hasExponent = true;
      else if (!hasExponent) return false;
    }
    if (digits === 0) return false;
    const isInteger = markAfter < 0 && !hasExponent;
    if (isInteger && keep && digits > 1 && (digits > 15 || whole < POWERS_OF_TEN[digits - 1]))
      keep(column, text.slice(start, at));
    if (digits > 15 || hasExponent) {
      row[column] = Number(text.slice(start, at).replace(",", "."));
      if (Number.isNaN(row[column])) return false;
    } else {
      const value = markAfter < 0 ? whole : whole / POWERS_OF_TEN[digits - markAfter];
      row[column] = negative ? -value : value;
    }
    at++;
  }
  while (at < end && (text.charCodeAt(at) === SPACE || text.charCodeAt(at) === TAB)) at++;
  return at >= end;
}

/** An array that takes these columns of each row, less `base`. Column -1 gives 0. */
export interface RowField {
  readonly dtype: DType;
  readonly columns: readonly number[];
  readonly base?: number;
  /** The array has one whole column after another, and not row after row. */
  readonly byColumn?: boolean;
}

/** Lines of a `prefix` and `width` numbers. With no numbers, any line that is not blank has the form. */
export interface RowForm extends Separators {
  readonly prefix?: string;
  readonly width: number;
  readonly fields: readonly RowField[];
  /** The columns in which a number's leading zeros, or its digits past float64's, must not be lost. */
  readonly spelt?: readonly boolean[];
}

/** For lines that only need to be counted. */
export const ANY_ROW: RowForm = { ...SPACED_DECIMALS, width: 0, fields: [] };

export interface ScannedRows {
  /** The index of the form that they have. */
  readonly form: number;
  readonly count: number;
  /** One for each field of the form. */
  readonly arrays: NumberArray[];
}

/** Sorts rows into the arrays of their fields. Gives undefined if a value does not fit its type. */
export function fieldsOfRows(
  values: Float64Array,
  count: number,
  { width, fields }: RowForm,
): NumberArray[] | undefined {
  const arrays: NumberArray[] = [];
  for (const { dtype, columns, base = 0, byColumn } of fields) {
    const exact = allocate("float64", count * columns.length);
    const [rowStep, columnStep] = byColumn ? [1, count] : [columns.length, 1];
    columns.forEach((column, part) => {
      if (column < 0) return;
      for (let row = 0; row < count; row++)
        exact[row * rowStep + part * columnStep] = values[row * width + column] - base;
    });
    const data = dtype === "float64" ? exact : (allocate(dtype, exact.length) as NumberArray);
    if (data !== exact) data.set(exact);
    if (!isFloat(dtype) && exact.some((value, at) => value !== data[at])) return undefined;
    arrays.push(data);
  }
  return arrays;
}

let scratch: Float64Array = new Float64Array(0);

/** Puts the numbers of the lines into `scratch`, and counts them. Gives 0 unless all have the form. */
function scanLines(text: string, form: RowForm): number {
  const { prefix = "", width, spelt } = form;
  const row = new Float64Array(width);
  let [count, losesSpelling] = [0, false];
  const keep = (column: number): void => void (losesSpelling ||= !!spelt?.[column]);
  for (let start = 0, feed; start < text.length; start = feed + 1, count++) {
    feed = text.indexOf("\n", start);
    const end = text.charCodeAt(feed - 1) === RETURN ? feed - 1 : feed;
    if (width === 0) {
      while (text.charCodeAt(start) === SPACE) start++;
      if (text.charCodeAt(start) <= SPACE || text.charCodeAt(start) > TILDE) return 0;
    } else {
      if (!text.startsWith(prefix, start)) return 0;
      if (!scanRow(text, form, row, keep, start + prefix.length, end) || losesSpelling) return 0;
      for (let column = 0; column < width; column++) scratch[count * width + column] = row[column];
    }
  }
  return count;
}

/** Reads a block of whole lines that all have one of the forms. Gives undefined for any other. */
export function scanRows(block: {
  bytes: Uint8Array;
  forms: readonly RowForm[];
}): ScannedRows | undefined {
  const text = textOf(block.bytes);
  if (!text.endsWith("\n") || (text.includes("\r") && /\r(?!\n)/.test(text))) return undefined;
  // A number and what follows it take two characters at least.
  if (2 * scratch.length < text.length) scratch = allocate("float64", text.length);
  for (const [index, form] of block.forms.entries()) {
    const count = scanLines(text, form);
    const arrays = count > 0 && fieldsOfRows(scratch, count, form);
    if (arrays) return { form: index, count, arrays };
  }
  return undefined;
}
