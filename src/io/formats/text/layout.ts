// Where the points of a text file begin and what their columns are, judged from its first lines.
import { invalid, show } from "../../../core/errors.js";
import { findCoordinates, nameColumns, requireCoordinates } from "../../cloud/columns.js";
import { unsupported } from "../../faults.js";
import type { ReadCloudOptions } from "../../cloud-types.js";
import {
  countNumbers,
  type Dialect,
  findDialect,
  isMissing,
  parseField,
  splitLine,
} from "./dialect.js";

export interface Layout extends Dialect {
  /** The index of the line with the first point. */
  start: number;
  names: string[];
  /** Columns of words, and those that hold no data. */
  isText: boolean[];
  /** The first column has the row numbers that pandas or R add. */
  hasIndex: boolean;
  /** The columns of x, y and z, as `findCoordinates` gives them. */
  coordinates: number[];
  /** The header's names for the columns of numbers. */
  header: string[] | undefined;
  /** Nothing names the columns, and the one that is taken for x may number the points instead. */
  mayBeNumbered: boolean;
}

/** A spreadsheet's error, such as #DIV/0!, opens no comment. */
export const COMMENT = /^\s*(#(?!N\/A|[A-Z/0]+[!?])|\/\/|%)+\s*/;
const BLANK = /^[\s,;|"\cZ]*$/;
export const POINT_COUNT = /^\s*(\d+)[\s,;]*$/;

/** What follows x, y and z in a PTS file, by the number of columns. */
const PTS_COLUMNS: Record<number, string[]> = {
  4: ["intensity"],
  6: ["red", "green", "blue"],
  7: ["intensity", "red", "green", "blue"],
  10: ["intensity", "red", "green", "blue", "nx", "ny", "nz"],
};

export function isSkipped(line: string): boolean {
  return BLANK.test(line) || COMMENT.test(line);
}

/** The nearest line above the points that names x and y, or else one with a name for each column. */
function findHeader(
  above: string[],
  delimiter: string,
  width: number,
  chosen?: readonly string[],
): string[] | undefined {
  const lines = above.filter((line) => !BLANK.test(line)).reverse();
  const split = (line: string, by: string): string[] => splitLine(line.replace(COMMENT, ""), by);
  const named = lines
    .flatMap((line) => [delimiter, ",", " "].map((by) => ({ line, names: split(line, by) })))
    .find(
      ({ line, names }) =>
        findCoordinates(names, chosen) &&
        (!COMMENT.test(line) || names.length === (width || names.length)),
    );
  if (named) return named.names;
  const nearest = lines[0] && !COMMENT.test(lines[0]) ? split(lines[0], delimiter) : [];
  const isHeader = nearest.length === width && nearest.filter(Boolean).length > 1;
  return isHeader && countNumbers(nearest) === 0 ? nearest : undefined;
}

/** pandas and others number the columns that have no names. */
function isNumberedHeader(fields: string[], next: string[] | undefined): boolean {
  const numbers = fields[0] === "" ? fields.slice(1) : fields;
  const counts = numbers.length > 2 && numbers.every((field, i) => field === String(i));
  return counts && (fields[0] === "" || next?.some((field) => /\d[.,]\d/.test(field)) === true);
}

/** Names such as V1, V2, V3 or a, b, c, which say only in what order the columns come. */
function isSeries(names: string[]): boolean {
  const successor = (name: string): string =>
    name.slice(0, -1) + String.fromCharCode(name.charCodeAt(name.length - 1) + 1);
  return names.every((name, i) => i === 0 || name === successor(names[i - 1]));
}

/** All-integer coordinates count up by chance in fewer rows than this. */
const FEWEST_COUNTED_ROWS = 10;

/**
 * Whether the first of four or more unnamed columns of numbers counts the rows. It surely does if it
 * rises by 1 while the next two scatter with fractions, which no row of a raster would.
 */
function numberingOf(
  [first, ...others]: string[][],
  { mark }: Dialect,
): "sure" | "possible" | undefined {
  if (others.length < 3 || first.length < 2 || !first.every((cell) => /^\d+$/.test(cell)))
    return undefined;
  const steps = first.slice(1).map((cell, i) => Number(cell) - Number(first[i]));
  if (steps.some((step) => step <= 0)) return undefined;
  const byOne = steps.every((step) => step === 1);
  const next = others.slice(0, 2);
  const hasFractions = next.every((cells) => cells.some((cell) => cell.includes(mark)));
  if (byOne && hasFractions && next.every((cells) => new Set(cells).size > 1)) return "sure";
  return hasFractions || (byOne && first.length >= FEWEST_COUNTED_ROWS) ? "possible" : undefined;
}

function nameFields(
  header: string[] | undefined,
  isText: boolean[],
  isPts: boolean,
  isNumbered: boolean,
): string[] {
  const width = isText.length;
  if (header && findCoordinates(header)) return header;
  const numeric = isText.filter((text) => !text).length;
  if (header && (numeric > 3 || !isSeries(header.filter((_, i) => !isText[i])))) return header;
  const given = isNumbered ? ["id", "x", "y", "z"] : undefined;
  const names = nameColumns(numeric, given, isPts ? PTS_COLUMNS[width] : undefined);
  let next = 0;
  return isText.map((text, i) => (text ? (header?.[i] ?? "") : names[next++]));
}

export function findLayout(head: string[], options: ReadCloudOptions, isPts: boolean): Layout {
  if (head.some((line) => line.includes("\0"))) {
    throw unsupported(
      (name) =>
        `this has NUL bytes, so it is not text in a known encoding: save it as UTF-8, or name its format (${name("format")})`,
    );
  }
  if (/^\s*ncols\s+\d+\s*$/i.test(head[0] ?? "")) {
    throw unsupported("this is an Esri ASCII raster, not a list of points: export it as XYZ");
  }
  // Names from `columns` are not to be looked for in the file.
  const chosen = options.columns ? undefined : options.coordinates;
  const sample = head.filter((line) => !isSkipped(line));
  const dialect = findDialect(sample, options.decimal);
  const rows = head.map((line) => (isSkipped(line) ? [] : splitLine(line, dialect.delimiter)));
  // A title may hold numbers too, but not as a point does: in the columns where the last row has them.
  const last = rows.findLast((fields) => countNumbers(fields) > 1) ?? [];
  const isNumeric = last.map((field) => countNumbers([field]) > 0);
  const numeric = isNumeric.filter(Boolean).length;
  const fits = (fields: string[]): boolean =>
    numeric - fields.filter((field, i) => isNumeric[i] && isValue(field, dialect)).length <
    countNumbers(fields) - 1;
  // A header may have numbers for names, such as years or wavelengths, but not for its coordinates.
  const namesCoordinates = (fields: string[]): boolean => {
    const found = findCoordinates(fields, chosen);
    return (
      !!found &&
      countNumbers([last[found[0]] ?? "0", last[found[1]] ?? "0"]) === 2 &&
      fields !== last
    );
  };
  let start = rows.findIndex(
    (fields) => fields.length > 1 && (fits(fields) || isVoid(fields)) && !namesCoordinates(fields),
  );
  if (start < 0) start = head.length;
  // Below a header that names x and y, a line with a number is a point, however faulty.
  const named = rows.slice(0, start).findLastIndex((fields) => findCoordinates(fields, chosen));
  const below = rows.findIndex(
    (fields, i) => i > named && fields.length > 1 && countNumbers(fields) > 0,
  );
  if (named >= 0 && below >= 0) start = Math.min(start, below);
  const isNumbered = start < head.length && isNumberedHeader(rows[start], rows[start + 1]);
  const hasIndex = isNumbered && rows[start][0] === "";
  if (isNumbered) start++;

  const points = rows.slice(start).filter((fields) => fields.length > 1);
  const width = points[0]?.length ?? 0;
  let header = findHeader(head.slice(0, start), dialect.delimiter, width, chosen);
  if (points.length === 0 && !header && !sample.every((line) => POINT_COUNT.test(line))) {
    throw invalid(`no line holds x, y and z as numbers; the first is ${show(sample[0])}`);
  }
  // R leaves the column of row names out of its header.
  if (header?.length === width - 1 && points[0].at(-1) !== "") header = ["", ...header];
  const columns = Array.from({ length: header?.length ?? (width || 3) }, (): string[] => []);
  for (const fields of points)
    fields.forEach((cell, i) => isMissing(cell) || columns[i]?.push(cell));
  const isText = columns.map((cells, i) => {
    const isEmpty = points.length > 0 && cells.length === 0 && !header?.[i];
    const isIndex = i === 0 && (hasIndex || header?.[0] === "");
    return isEmpty || isIndex || countNumbers(cells) < cells.length / 2;
  });
  const isUnnamed = !header && !options.columns && !chosen;
  const numbering =
    isUnnamed && !isPts
      ? numberingOf(
          columns.filter((_, i) => !isText[i]),
          dialect,
        )
      : undefined;
  const names = options.columns
    ? nameColumns(isText.length, options.columns)
    : (chosen && header) || nameFields(header, isText, isPts, numbering === "sure");
  // A coordinate is never left out: its first word is reported with its line.
  findCoordinates(names, options.coordinates)?.forEach(
    (column) => column >= 0 && (isText[column] = false),
  );
  const present = isText.map((_, i) => names[i] ?? "");
  const coordinates = requireCoordinates(present, options.coordinates);
  // Numbers with a unit or a stray mark would else pass for words, and leave the cloud flat.
  const spoilt = columns.find(
    (cells, i) =>
      isText[i] &&
      i > coordinates[1] &&
      cells.length > 0 &&
      cells.every((cell) => /^[-+]?\d*[.,]\d/.test(cell)),
  );
  if (isUnnamed && coordinates[2] === -1 && spoilt) {
    throw invalid(
      (name) =>
        `z would be ${show(spoilt[0])}, which is no number: mend that column, or if the points ` +
        `have no z, say so (${name("columns")} x,y)`,
    );
  }
  return {
    ...dialect,
    start,
    names: present,
    isText,
    hasIndex:
      isText[0] &&
      !present[0] &&
      (hasIndex || header?.[0] === "") &&
      countNumbers(columns[0]) === columns[0].length,
    coordinates,
    header: header?.filter((name, i) => name && !isText[i]),
    mayBeNumbered: numbering === "possible",
  };
}

function isValue(field: string, { mark }: Dialect): boolean {
  return isMissing(field) || parseField(field, mark) !== undefined;
}

/** A point whose coordinates are all missing. */
function isVoid(fields: string[]): boolean {
  return fields.length > 2 && fields.every((field) => /^(na|null)$/i.test(field));
}
