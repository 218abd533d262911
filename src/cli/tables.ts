import type { TableColumns } from "vicinal/io";

/** Gives all tables the same columns, with empty cells where one has no such column. */
export function* mergeTables(tables: readonly TableColumns[]): Generator<TableColumns> {
  const widestFirst = tables.map((table) => Object.keys(table)).sort((a, b) => b.length - a.length);
  const names = [...new Set(widestFirst.flat())];
  for (const table of tables) {
    const empty = Array<string>(table.file.length).fill("");
    yield Object.fromEntries(names.map((name) => [name, table[name] ?? empty]));
  }
}
