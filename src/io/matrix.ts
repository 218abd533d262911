// A matrix as text: four lines of four numbers, as CloudCompare, PDAL and NumPy read and write it.
import { show, VicinalError } from "../core/errors.js";
import { checkMatrix, type Matrix } from "../core/matrix.js";
import { textOf, utf8 } from "./binary/bytes.js";
import { type ByteSource, readRange } from "./binary/source.js";

const LONGEST_FILE = 65_536;

const NUMBER_WITH_COMMA = /^[-+]?\d+(,\d+)?(e[-+]?\d+)?$/i;

function noMatrix(fault: string): VicinalError {
  const expected = "a matrix is 16 numbers in rows of 4, of which the last row may be left out";
  return new VicinalError("corrupt-file", `${fault}, but ${expected}`);
}

const isMatrixSize = ({ length }: unknown[]): boolean => length === 12 || length === 16;

/** Lines before the first number are a title. Brackets are passed over, so JSON serves too. */
function numbersIn(text: string): number[] {
  const lines = text.replace(/#.*/g, "").replace(/[[\]]/g, " ").split("\n");
  const first = lines.findIndex((line) => /^[-+.,;\deE\s]*$/.test(line) && /\d/.test(line));
  const body = lines.slice(Math.max(first, 0)).join(" ");
  const spaced = body.match(/[^\s;]+/g) ?? [];
  if (isMatrixSize(spaced) && spaced.every((word) => NUMBER_WITH_COMMA.test(word)))
    return spaced.map((word) => Number(word.replace(",", ".")));
  const words = body.match(/[^\s,;]+/g) ?? [];
  const stray = words.find((word) => !Number.isFinite(Number(word)));
  if (stray) throw noMatrix(`the file holds ${show(stray)}`);
  if (!isMatrixSize(words)) throw noMatrix(`the file holds ${words.length} numbers`);
  return words.map(Number);
}

export async function matrixFromSource(source: ByteSource): Promise<number[][]> {
  if (source.size > LONGEST_FILE) throw noMatrix(`the file has ${source.size} bytes`);
  const numbers = [...numbersIn(textOf(await readRange(source))), 0, 0, 0, 1];
  return checkMatrix(
    "the matrix",
    [0, 4, 8, 12].map((at) => numbers.slice(at, at + 4)),
  );
}

export function matrixToParts(matrix: Matrix): Uint8Array[] {
  return checkMatrix("matrix", matrix).map((row) => utf8(`${row.join(" ")}\n`));
}
