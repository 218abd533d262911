// Moves values between a block of records and the arrays of their fields. It is a task of the codec pool.
import type { TypedArray } from "../../core/dtype.js";
import { viewOf } from "../binary/bytes.js";

/** `width` neighbouring values of each record, which lie side by side in `data` too. */
export interface Field {
  offset: number;
  width: number;
  data: TypedArray;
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
function moveField(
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

export interface FieldMove {
  readonly direction: keyof typeof MOVES;
  readonly block: Uint8Array;
  readonly stride: number;
  readonly fields: readonly Field[];
  readonly first: number;
}

export function moveFields({ direction, block, stride, fields, first }: FieldMove): void {
  for (const field of fields) moveField(direction, block, stride, field, first);
}
