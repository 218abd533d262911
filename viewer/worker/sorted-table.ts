import type { TableColumns } from "vicinal/io";
import type { Row, Sorting } from "../protocol.js";

/** A table whose rows are in order of label. The page asks only for the rows that it shows. */
export class SortedTable {
  readonly columns: Record<string, ArrayLike<number>>;
  readonly count: number;
  private sorted?: Sorting & { order: Uint32Array };

  constructor(readonly source: TableColumns) {
    const numeric = Object.entries(source).filter(([, values]) => ArrayBuffer.isView(values));
    this.columns = { label: [], ...Object.fromEntries(numeric) };
    this.count = source.label.length;
  }

  /** Equal rows stay in order of label. */
  private orderBy({ column, descending }: Sorting): Uint32Array {
    if (this.sorted?.column !== column || this.sorted.descending !== descending) {
      const keys = this.columns[column] ?? this.columns.label;
      const sign = descending ? -1 : 1;
      const order = new Uint32Array(this.count).map((_, row) => row);
      if (column !== "label") order.sort((a, b) => sign * Number(keys[a] - keys[b]) || a - b);
      else if (descending) order.reverse();
      this.sorted = { column, descending, order };
    }
    return this.sorted.order;
  }

  rows(sorting: Sorting, first: number, count: number): Row[] {
    const columns = Object.entries(this.columns);
    return Array.from(this.orderBy(sorting).subarray(first, first + count), (row) =>
      Object.fromEntries(columns.map(([name, values]) => [name, Number(values[row])])),
    );
  }

  rankOf(sorting: Sorting, label: number): number {
    const labels = this.columns.label;
    return this.orderBy(sorting).findIndex((row) => Number(labels[row]) === label);
  }
}
