// A table that several jobs share. Each job formats its own rows, on its own thread.
import { textOf, utf8 } from "../io/binary/bytes.js";
import { formatOf } from "../io/formats.js";
import type { TableColumns } from "../io/types.js";

/** Whole lines of a table, and the line that names their columns. */
export interface Rows {
  readonly path: string;
  readonly header: string;
  readonly bytes: Uint8Array;
}

type Writer = typeof import("../io/formats/text/write.js");

let writer: Promise<Writer> | undefined;
const loadWriter = (): Promise<Writer> => (writer ??= import("../io/formats/text/write.js"));

export async function rowsOf(path: string, columns: TableColumns): Promise<Rows> {
  const { printTable, delimiterOf } = await loadWriter();
  return { path, ...(await printTable(columns, delimiterOf(formatOf(path)!))) };
}

/** The cells of each line, with their quotes. */
function* linesIn(text: string, delimiter: string): Generator<string[]> {
  let cells = [];
  const pattern = new RegExp(`((?:"[^"]*")+|[^${delimiter}\\n]*)([${delimiter}\\n])`, "gy");
  for (const [, cell, end] of text.matchAll(pattern)) {
    cells.push(cell);
    if (end !== "\n") continue;
    yield cells;
    cells = [];
  }
}

/** Gives all rows the same columns, with empty cells where a job has no such column. */
export async function mergedTable(
  path: string,
  headers: readonly string[],
  parts: Iterable<Pick<Rows, "header" | "bytes">>,
): Promise<Iterable<Uint8Array>> {
  const delimiter = (await loadWriter()).delimiterOf(formatOf(path)!);
  const namesIn = (header: string): string[] => [...linesIn(header, delimiter)][0];
  const widestFirst = headers.map(namesIn).sort((a, b) => b.length - a.length);
  const names = [...new Set(widestFirst.flat())];
  const lineOf = (cells: readonly string[]): string => `${cells.join(delimiter)}\n`;
  function* merge(): Generator<Uint8Array> {
    yield utf8(lineOf(names));
    for (const { header, bytes } of parts) {
      if (header === lineOf(names)) {
        yield bytes;
        continue;
      }
      const own = namesIn(header);
      const places = names.map((name) => own.indexOf(name));
      const lines = Array.from(linesIn(textOf(bytes), delimiter), (cells) =>
        lineOf(places.map((place) => cells[place] ?? "")),
      );
      yield utf8(lines.join(""));
    }
  }
  return merge();
}
