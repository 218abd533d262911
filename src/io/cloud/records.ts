// Converts between fixed-size records in a file and one typed array for each field.
import { allocate, bytesOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { viewOf } from "../binary/bytes.js";
import { BLOCK_BYTES, checkRange, type ByteSource } from "../binary/source.js";

/** `width` neighbouring values of each record, which lie side by side in `data` too. */
export interface Field {
  offset: number;
  width: number;
  data: TypedArray;
}

export interface Records {
  offset: number;
  count: number;
  /** Bytes from one record to the next. */
  stride: number;
  littleEndian: boolean;
}

// Values are copied as bit patterns, with a separate loop for each size, so that V8 sees only one
// array type in each loop.

function gather8(from: DataView, at: number, stride: number, to: Uint8Array, step: number): void {
  for (let i = 0; i < to.length; i += step, at += stride) to[i] = from.getUint8(at);
}

function gather16(from: DataView, at: number, stride: number, to: Uint16Array, step: number): void {
  for (let i = 0; i < to.length; i += step, at += stride) to[i] = from.getUint16(at, true);
}

function gather32(from: DataView, at: number, stride: number, to: Int32Array, step: number): void {
  for (let i = 0; i < to.length; i += step, at += stride) to[i] = from.getInt32(at, true);
}

function scatter8(to: DataView, at: number, stride: number, from: Uint8Array, step: number): void {
  for (let i = 0; i < from.length; i += step, at += stride) to.setUint8(at, from[i]);
}

function scatter16(
  to: DataView,
  at: number,
  stride: number,
  from: Uint16Array,
  step: number,
): void {
  for (let i = 0; i < from.length; i += step, at += stride) to.setUint16(at, from[i], true);
}

function scatter32(to: DataView, at: number, stride: number, from: Int32Array, step: number): void {
  for (let i = 0; i < from.length; i += step, at += stride) to.setInt32(at, from[i], true);
}

const MOVES = {
  gather: [gather8, gather16, gather32],
  scatter: [scatter8, scatter16, scatter32],
} as const;

/** Copies one field of a block of little-endian records, the first of which is record `first`. */
export function moveField(
  direction: keyof typeof MOVES,
  block: Uint8Array,
  stride: number,
  { offset, width, data }: Field,
  first: number,
): void {
  const view = viewOf(block);
  const fieldBytes = width * data.BYTES_PER_ELEMENT;
  const size = Math.min(data.BYTES_PER_ELEMENT, 4);
  const step = fieldBytes / size;
  const start = data.byteOffset + first * fieldBytes;
  const length = (block.length / stride) * step;
  const [move8, move16, move32] = MOVES[direction];
  for (let word = 0; word < step; word++) {
    const range = [data.buffer, start + word * size, length - word] as const;
    const at = offset + word * size;
    if (size === 1) move8(view, at, stride, new Uint8Array(...range), step);
    else if (size === 2) move16(view, at, stride, new Uint16Array(...range), step);
    else move32(view, at, stride, new Int32Array(...range), step);
  }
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

/** Yields blocks of little-endian records. */
export function* writeRecords(
  fields: readonly Field[],
  stride: number,
  count: number,
): Generator<Uint8Array> {
  const perBlock = recordsPerBlock(stride);
  for (let first = 0; first < count; first += perBlock) {
    const block = new Uint8Array(Math.min(perBlock, count - first) * stride);
    for (const field of fields) moveField("scatter", block, stride, field, first);
    yield block;
  }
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
