// Collects the rows of a text file, whose number is not known until its end.
import { threads } from "#threads";
import { allocate, asBytes, type NumberArray } from "../../../core/dtype.js";
import { fieldsOfRows, type RowForm, type ScannedRows } from "../../binary/plain-rows.js";
import { allocatorFor } from "../../cloud/records.js";
import type { Layout } from "./layout.js";

const PENDING_VALUES = 2 ** 17;

type Part = Pick<ScannedRows, "count" | "arrays">;

export class RowStore {
  count = 0;
  /** The lines of plain numbers. Columns of words at their end may be empty. */
  readonly form: RowForm;
  private readonly parts: Part[] = [];
  /** Where each column of numbers lies in a part's second array. */
  private readonly places: Map<number, number>;
  private readonly pending: Float64Array;
  private pendingRows = 0;

  /** It stores the coordinates, and the numbers of the columns that are kept. */
  constructor(
    { delimiter, mark, isText, coordinates }: Layout,
    isKept: readonly boolean[],
    private readonly options: { shared?: boolean },
  ) {
    const columns = isKept.flatMap((kept, i) => (kept && !isText[i] ? [i] : []));
    this.places = new Map(columns.map((column, place) => [column, place]));
    this.form = {
      delimiter: delimiter.charCodeAt(0),
      mark: mark.charCodeAt(0),
      width: isText.lastIndexOf(false) + 1,
      fields: [
        { dtype: "float64", columns: coordinates },
        { dtype: "float64", columns, byColumn: true },
      ],
      spelt: isKept,
    };
    this.pending = allocate("float64", PENDING_VALUES + this.form.width);
  }

  private flush(): void {
    const count = this.pendingRows;
    if (count > 0)
      this.parts.push({ count, arrays: fieldsOfRows(this.pending, count, this.form)! });
    this.pendingRows = 0;
  }

  addRow(row: Float64Array): void {
    this.pending.set(row, this.pendingRows++ * row.length);
    this.count++;
    if (this.pendingRows * row.length >= PENDING_VALUES) this.flush();
  }

  addRows(rows: ScannedRows): void {
    this.flush();
    this.parts.push(rows);
    this.count += rows.count;
  }

  private async join(
    count: number,
    width: number,
    valuesOf: (part: Part) => NumberArray,
  ): Promise<Float64Array> {
    this.flush();
    const joined = allocatorFor(count, this.options)("float64", count * width);
    await threads.mapPages(joined);
    let at = 0;
    for (const part of this.parts) {
      const values = valuesOf(part).subarray(0, joined.length - at);
      threads.copy(asBytes(joined.subarray(at, at + values.length)), asBytes(values));
      at += values.length;
    }
    return joined;
  }

  /** The positions of the first `count` rows. */
  positions(count: number): Promise<Float64Array> {
    return this.join(count, 3, ({ arrays }) => arrays[0]);
  }

  /** A column's numbers in the first `count` rows. */
  numbersIn(column: number, count: number): Promise<Float64Array> {
    const place = this.places.get(column)!;
    return this.join(count, 1, ({ arrays, count: rows }) =>
      arrays[1].subarray(place * rows, (place + 1) * rows),
    );
  }
}
