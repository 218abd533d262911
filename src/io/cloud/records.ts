// Converts between fixed-size records in a file and one typed array for each field.
import { acquirePool } from "#codec-pool";
import { allocate, bytesOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { allocateShared, isShared } from "../../core/shared.js";
import { BLOCK_BYTES, checkRange, type ByteSource } from "../binary/source.js";
import { type CodecPool, inOrder } from "../pool/pool.js";
import type { Field } from "./record-fields.js";

export interface Records {
  offset: number;
  count: number;
  /** Bytes from one record to the next. */
  stride: number;
  littleEndian: boolean;
}

/** The arrays of a smaller cloud are copied faster than they can be shared with other threads. */
const LEAST_SHARED_POINTS = 2 ** 17;

export function allocatorFor(count: number, { shared }: { shared?: boolean }): typeof allocate {
  return shared && count >= LEAST_SHARED_POINTS ? allocateShared : allocate;
}

export function recordsPerBlock(stride: number, blockBytes = BLOCK_BYTES): number {
  return Math.max(1, Math.floor(blockBytes / stride));
}

/** Whole records, a block at a time. The next block is read while the caller works on this one. */
export async function* recordBlocks(
  source: ByteSource,
  { offset, count, stride }: Omit<Records, "littleEndian">,
  blockBytes?: number,
): AsyncGenerator<Uint8Array> {
  checkRange(source, offset, count * stride);
  const perBlock = Math.min(count, recordsPerBlock(stride, blockBytes));
  const buffers = [0, 1].map(() => allocate("uint8", perBlock * stride));
  const read = async (first: number): Promise<Uint8Array> => {
    const length = Math.max(0, Math.min(perBlock, count - first)) * stride;
    const block = buffers.reverse()[0].subarray(0, length);
    if (length > 0) await source.fill(block, offset + first * stride);
    return block;
  };
  let next = read(0);
  for (let first = 0; first < count; first += perBlock) {
    const block = await next;
    next = read(first + perBlock);
    // A caller that stops early never awaits this read.
    next.catch(() => {});
    yield block;
  }
}

/** Lays named arrays side by side in a record. */
export function packFields(
  arrays: readonly TypedArray[],
  widths: readonly number[],
): { fields: Field[]; stride: number } {
  let stride = 0;
  const fields = arrays.map((data, i) => {
    const field = { offset: stride, width: widths[i], data };
    stride += widths[i] * bytesOf(dtypeOf(data));
    return field;
  });
  return { fields, stride };
}

/**
 * Calls `move` for each block of records, and yields the blocks in order. Other threads can help only
 * if all fields are in shared memory. The blocks that the caller puts into `spare` are used again.
 */
async function* moveBlocks(
  fields: readonly Field[],
  { stride, count }: Pick<Records, "stride" | "count">,
  threads: number | undefined,
  move: (pool: CodecPool, block: Uint8Array, first: number) => Promise<void>,
  spare: Uint8Array[] = [],
): AsyncGenerator<Uint8Array> {
  const pool = acquirePool(
    (count * stride) / 2,
    fields.every(({ data }) => isShared(data)) ? threads : 1,
  );
  const perBlock = recordsPerBlock(stride);
  const tasks = Array.from({ length: Math.ceil(count / perBlock) }, (_, at) => async () => {
    const length = Math.min(perBlock, count - at * perBlock) * stride;
    const create = pool.decode ? allocateShared : allocate;
    const block = spare.pop()?.subarray(0, length) ?? create("uint8", length);
    await move(pool, block, at * perBlock);
    return block;
  });
  try {
    yield* inOrder(tasks, pool.concurrency);
  } finally {
    pool.release();
  }
}

export async function readRecords(
  source: ByteSource,
  records: Records,
  fields: readonly Field[],
  threads: number | undefined,
): Promise<void> {
  const { offset, stride } = records;
  // A compressed source is read in order.
  let reading = Promise.resolve();
  const spare: Uint8Array[] = [];
  const blocks = moveBlocks(
    fields,
    records,
    threads,
    async (pool, block, first) => {
      await (reading = reading.then(() => source.fill(block, offset + first * stride)));
      await pool.run("moveFields", { direction: "gather", block, stride, fields, first });
    },
    spare,
  );
  for await (const block of blocks) spare.push(block);
}

/** Yields blocks of little-endian records. */
export function writeRecords(
  fields: readonly Field[],
  stride: number,
  count: number,
  threads: number | undefined,
): AsyncGenerator<Uint8Array> {
  return moveBlocks(fields, { stride, count }, threads, (pool, block, first) =>
    pool.run("moveFields", { direction: "scatter", block, stride, fields, first }),
  );
}

/** A field as a header describes it. */
export interface FieldType {
  name: string;
  dtype: DType;
  width: number;
  offset: number;
}

/** Gives each field its offset, in records without gaps. */
export function layOut(fields: readonly Omit<FieldType, "offset">[]): {
  types: FieldType[];
  stride: number;
} {
  let stride = 0;
  const types = fields.map((field) => {
    const offset = stride;
    stride += field.width * bytesOf(field.dtype);
    return { ...field, offset };
  });
  return { types, stride };
}
