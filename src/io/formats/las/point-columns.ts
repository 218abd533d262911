// A cloud's arrays as the kernels see them: a column of each in every task's slot.
import type { TypedArray } from "../../../core/dtype.js";
import { aligned } from "../../../cpu/heap.js";
import type { CpuJob } from "../../../cpu/job.js";
import type { FilledDimension } from "./attributes.js";
import type { Kernel, Uniform } from "./kernels.generated.js";
import {
  FIELD_BITS,
  FIELD_BYTES,
  FIELD_COLUMN,
  FIELD_OFFSET,
  FIELD_SHIFT,
  FIELD_WORDS,
} from "./kernels/layout.js";
import type { Lattice } from "./lattice.js";

/** The arrays that point records are read into, or written from. */
export interface PointColumns {
  readonly positions: Float32Array | Float64Array;
  readonly lattice: Lattice;
  readonly fields: readonly FilledDimension[];
}

export interface SlotColumns {
  /** The offset in a slot at which the columns end. */
  readonly end: number;
  /** The address of each column in a slot, with the part of the cloud's array that belongs there. */
  partsOf(slot: number, first: number, points: number): [address: number, part: TypedArray][];
}

/** Lays the columns out from the offset `start` of a slot, and describes them to the kernels. */
export function layOutColumns(
  job: CpuJob<Kernel, Uniform>,
  { positions, lattice, fields }: PointColumns,
  mostPoints: number,
  start: number,
): SlotColumns {
  let end = start;
  const columns = [{ data: positions, width: 3 }, ...fields].map(({ data, width }) => {
    const [offset, bytes] = [end, width * data.BYTES_PER_ELEMENT];
    end += aligned(mostPoints * bytes);
    return { data, width, offset, bytes };
  });
  const words = new Uint32Array(FIELD_WORDS * fields.length);
  fields.forEach(({ offset, bits = [0, 0] }, place) => {
    const field = words.subarray(FIELD_WORDS * place);
    field[FIELD_OFFSET] = offset;
    field[FIELD_BYTES] = columns[place + 1].bytes;
    field[FIELD_COLUMN] = columns[place + 1].offset;
    [field[FIELD_SHIFT], field[FIELD_BITS]] = bits;
  });
  const store = (data: TypedArray): number => {
    const address = job.allocate(data.byteLength);
    job.write(address, data);
    return address;
  };
  job.set({
    fields: store(words),
    fieldCount: fields.length,
    lattice: store(Float64Array.of(...lattice.scale, ...lattice.offset)),
    positionsOffset: start,
    isFloat64: positions.BYTES_PER_ELEMENT === 8,
  });
  // Only so many of a task's copies can be left to its worker, so the widest columns go first.
  columns.sort((a, b) => b.bytes - a.bytes);
  return {
    end,
    partsOf: (slot, first, points) =>
      columns.map(({ data, width, offset }) => [
        slot + offset,
        data.subarray(first * width, (first + points) * width),
      ]),
  };
}
