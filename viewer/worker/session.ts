// What grids and clouds share: runs that give way to newer ones, and the table of the last result.
import { encodeTable, type TableColumns } from "vicinal/io";
import type { Row, Sorting, TableFacts } from "../protocol.js";
import { Newest } from "./newest.js";
import { SortedTable } from "./sorted-table.js";

export abstract class Session {
  protected readonly newest = new Newest();
  private table = new SortedTable({ label: [], size: [] });

  /** The table of the last result, in the command line's columns. */
  protected abstract measure(signal?: AbortSignal): Promise<TableColumns>;

  /** The last result as a file. */
  protected abstract encode(format: string): Promise<Uint8Array<ArrayBuffer>>;

  /** Comes after the picture, so that a long table does not hold the picture up. */
  tabulate(): Promise<TableFacts | undefined> {
    return this.newest.run(async (signal) => {
      this.table = new SortedTable(await this.measure(signal));
      return this.table.facts();
    });
  }

  rows(sorting: Sorting, first: number, count: number): Row[] {
    return this.table.rows(sorting, first, count);
  }

  rankOf(sorting: Sorting, label: number): number {
    return this.table.rankOf(sorting, label);
  }

  async resultFile(format: string): Promise<Blob> {
    await this.newest.settled();
    return new Blob([await this.encode(format)]);
  }

  async tableFile(path: string): Promise<Blob> {
    await this.newest.settled();
    const columns = await this.measure();
    const file = Array<string>(columns.label.length).fill(path);
    return new Blob([await encodeTable({ file, ...columns })], { type: "text/csv" });
  }
}
