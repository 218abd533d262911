// How a text file separates its fields and spells its numbers, judged from its first lines.
import Papa from "papaparse";
import { invalid, show, tooLarge } from "../../../core/errors.js";
import { parseNumber } from "../../binary/lines.js";

export type DecimalMark = "." | ",";

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  delimiter: string;
  mark: DecimalMark;
}

/** Among equally good ones the first wins. The comma comes last, being a decimal mark too. */
const DELIMITERS = [";", "\t", "|", " ", ","];

/** Far above any table of points. A column costs a kilobyte, however little it holds. */
const MAX_COLUMNS = 65_536;

/** Quoted cells match too, so that the spaces within them stay. */
const SPACE_BEFORE_QUOTE = /("[^"]*")|([,;|\t]) +(?=")/g;

function fieldsOf(line: string, delimiter: string): string[] {
  if (delimiter === " ") {
    // Rows that were cut from source code or from a wider table may end in a comma or a semicolon.
    const words =
      line
        .trimEnd()
        .replace(/(?<=\d)[,;]$/, "")
        .match(/"(?:[^"]|"")*"(?!\S)|\S+/g) ?? [];
    return words.map((word) =>
      /^".*"$/s.test(word) ? word.slice(1, -1).replaceAll('""', '"') : word,
    );
  }
  const fields = line.includes('"')
    ? Papa.parse<string[]>(line.replace(SPACE_BEFORE_QUOTE, "$1$2"), { delimiter }).data[0]
    : line.split(delimiter);
  return fields.map((field) => field.trim());
}

export function splitLine(line: string, delimiter: string): string[] {
  const fields = fieldsOf(line, delimiter);
  if (fields.length <= MAX_COLUMNS) return fields;
  throw tooLarge(
    `a line has ${fields.length} fields, and the limit is ${MAX_COLUMNS}: put each point on a line of its own`,
  );
}

/** What spreadsheets, R and databases write where a value is missing. */
export function isMissing(field: string): boolean {
  return /^(|-|—|n\/?a|#n\/a|null|none|\\N)$/i.test(field);
}

const GROUPED = {
  ".": /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d*)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d*)?$/,
};

export function parseField(field: string, mark: DecimalMark): number | undefined {
  const text = field.replace(/^−/, "-");
  if (GROUPED[mark].test(text)) {
    return Number(text.replace(mark === "." ? /[^-\d.]/g : /[^-\d,]/g, "").replace(",", "."));
  }
  if (mark === ".") return parseNumber(text);
  return text.includes(".") ? undefined : parseNumber(text.replace(",", "."));
}

function isNumber(field: string): boolean {
  return parseField(field, ".") !== undefined || parseField(field, ",") !== undefined;
}

export function countNumbers(fields: readonly string[]): number {
  return fields.filter(isNumber).length;
}

function findDelimiter(lines: readonly string[]): string {
  const scores = DELIMITERS.map((delimiter) =>
    lines.reduce((score, line) => {
      const fields = splitLine(line, delimiter);
      // A space between a number's digits is no delimiter if the line has another.
      const isSplitNumber = delimiter === " " && /\d[;|]/.test(line);
      return score + (fields.length > 1 && !isSplitNumber ? countNumbers(fields) : 0);
    }, 0),
  );
  if (Math.max(...scores) > 0) return DELIMITERS[scores.indexOf(Math.max(...scores))];
  return DELIMITERS.find((mark) => mark !== " " && lines.at(-1)?.includes(mark)) ?? " ";
}

function findMark(lines: readonly string[], delimiter: string): DecimalMark {
  const rows = lines.map((line) => splitLine(line, delimiter));
  const fields = rows.filter((row) => countNumbers(row) > 1).flat();
  const onlyWith = (mark: DecimalMark, other: DecimalMark): number =>
    fields.filter(
      (field) => parseField(field, mark) !== undefined && parseField(field, other) === undefined,
    ).length;
  const [points, commas] = [onlyWith(".", ","), onlyWith(",", ".")];
  if (points + commas > 0) return commas > points ? "," : ".";
  const numbers = fields.filter(isNumber);
  const open = numbers.find((field) => field.includes(","));
  if (open === undefined) return ".";
  if (delimiter === ";" && !numbers.some((field) => field.includes("."))) return ",";
  throw invalid(
    (name) =>
      `the comma in ${show(open)} may mark decimals or thousands: ` +
      `name the decimal mark (${name("decimal")} , or ${name("decimal")} .)`,
  );
}

export function findDialect(lines: readonly string[], mark?: DecimalMark): Dialect {
  const delimiter = findDelimiter(lines);
  return { delimiter, mark: mark ?? findMark(lines, delimiter) };
}
