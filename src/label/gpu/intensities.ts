// Reads the records that `sum-intensities.wgsl` writes into the intensity columns of a table.
import { allocate, ARRAY_TYPES, bytesOf, type DType, isFloat } from "../../core/dtype.js";
import type { IntensityColumns } from "../../core/table.js";
import { signedWide } from "../../gpu/grids.js";

export const INTENSITY_WORDS = 8;

const SIGN = 0x80000000;

/** Undoes the mapping of values to unsigned order. */
function orderDecoder(dtype: DType): (high: number, low: number) => number {
  const words = new Uint32Array(2);
  const isWide = bytesOf(dtype) === 8;
  const value = new ARRAY_TYPES[dtype](words.buffer);
  return (high, low) => {
    const flip = isFloat(dtype) && high >>> 0 < SIGN ? -1 : 0;
    words[0] = low ^ flip;
    words[isWide ? 1 : 0] = high ^ (dtype.startsWith("u") ? 0 : flip | SIGN);
    return Number(value[0]);
  };
}

/** The exponent of a float's binade, as `fixed-point.wgsl` finds it from the bits. */
function binadeOf(value: number, dtype: DType): number {
  const field = new Uint32Array(Float64Array.of(value).buffer)[1] >>> 20;
  return Math.max((field & 0x7ff) - 1023, dtype === "float32" ? -126 : -1022);
}

/** A row may take several records, from any blocks. */
export class IntensityBuilder {
  private readonly counts: Float64Array;
  private readonly decode: (high: number, low: number) => number;

  constructor(
    private readonly columns: IntensityColumns,
    private readonly dtype: DType,
  ) {
    this.counts = allocate("float64", columns.sum.length);
    this.decode = orderDecoder(dtype);
    columns.sum.fill(0);
    columns.min.fill(Infinity);
    columns.max.fill(-Infinity);
  }

  add(row: number, words: Uint32Array, record: number): void {
    const at = record * INTENSITY_WORDS;
    if (words[at] === 0) return;
    const { columns, dtype, decode } = this;
    const min = decode(~words[at + 1], ~words[at + 3]);
    const max = decode(words[at + 2], words[at + 4]);
    let sum = signedWide(words, at + 6) * 2 ** 32 + words[at + 5];
    if (isFloat(dtype)) {
      const largest = Math.max(-min, max);
      sum = largest === Infinity ? min + max : sum * 2 ** -62 * 2 ** binadeOf(largest, dtype);
    }
    this.counts[row] += words[at];
    columns.sum[row] += sum;
    columns.min[row] = Math.min(columns.min[row], min);
    columns.max[row] = Math.max(columns.max[row], max);
  }

  finish(): void {
    const { sum, mean, min, max } = this.columns;
    this.counts.forEach((count, row) => {
      mean[row] = sum[row] / count;
      if (count === 0) min[row] = max[row] = NaN;
    });
  }
}
