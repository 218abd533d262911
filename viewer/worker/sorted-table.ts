import type { TableColumns } from "vicinal/io";
import type { Row, Sorting, TableFacts } from "../protocol.js";

/** A table whose row `i` has the label `i + 1`. The page asks only for the rows that it shows. */
export class SortedTable {
  private readonly columns: Record<string, ArrayLike<number>>;
  private readonly count: number;
  private sorted?: Sorting & { order: Uint32Array };

  constructor(columns: TableColumns) {
    const numeric = Object.entries(columns).filter(([, values]) => typeof values[0] !== "string");
    this.columns = Object.fromEntries(numeric) as typeof this.columns;
    this.count = columns.label.length;
  }

  facts(): TableFacts {
    const sizeBins: number[] = [];
    for (let row = 0; row < this.count; row++) {
      const bin = 31 - Math.clz32(this.columns.size[row]);
      while (sizeBins.length <= bin) sizeBins.push(0);
      sizeBins[bin]++;
    }
    return { count: this.count, sizeBins };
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
    return this.orderBy(sorting).indexOf(label - 1);
  }
}
