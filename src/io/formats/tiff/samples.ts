// From the bytes of strips or tiles to their samples. Any thread can do this. geotiff's own assembly is
// wrong for big-endian predictors and has no 64-bit integers.
import { codecs } from "#codecs";
import { ARRAY_TYPES, bytesOf, type DType, type TypedArray } from "../../../core/dtype.js";
import { swapBytes, unpackBits } from "../../binary/bytes.js";
import { unpackLzw } from "../../codecs/lzw.js";
import { unpackRuns } from "../../codecs/packbits.js";
import { corrupt, unsupported } from "../../faults.js";

/** What the blocks of a page have in common. */
export interface Coding {
  compression: number;
  dtype: DType;
  bits: number;
  predictor: number;
  littleEndian: boolean;
  isLowBitFirst: boolean;
  /** Samples in a pixel, in a row of a block, and in a row of the page. */
  samples: number;
  blockRow: number;
  pageRow: number;
  rowBytes: number;
}

export interface Block {
  /** In the file. */
  offset: number;
  byteCount: number;
  /** Its rows and its samples a row that lie in the page, and where the first of them goes. */
  rows: number;
  used: number;
  start: number;
}

type Unpack = (packed: Uint8Array, size: number) => Uint8Array;

const unpackZlib: Unpack = (packed, size) => codecs.unpackDeflate([packed], size);

/** The compressions that need no library to be loaded. */
export const PLAIN_CODECS: Record<number, Unpack | undefined> = {
  1: (packed, size) => packed.slice(0, size),
  5: unpackLzw,
  8: unpackZlib,
  32773: unpackRuns,
  32946: unpackZlib,
};

function addLeftNeighbours(values: TypedArray, perRow: number, samples: number): void {
  // Integer arrays wrap, as the differences did. The cast is for the type checker alone.
  const sums = values as Uint8Array;
  for (let row = 0; row < sums.length; row += perRow) {
    for (let at = row + samples; at < row + perRow; at++) sums[at] += sums[at - samples];
  }
}

/** The floating-point predictor stores each row as planes of bytes, the most significant first. */
function joinBytePlanes(bytes: Uint8Array, perRow: number, size: number): void {
  for (let row = 0; row < bytes.length; row += perRow * size) {
    const planes = bytes.slice(row, row + perRow * size);
    for (let byte = 0; byte < size; byte++) {
      const plane = (size - 1 - byte) * perRow;
      for (let i = 0; i < perRow; i++) bytes[row + i * size + byte] = planes[plane + i];
    }
  }
}

export function reverseBits(byte: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 8; bit++) reversed |= ((byte >> bit) & 1) << (7 - bit);
  return reversed;
}

/** Changes `unpacked`, which starts its buffer. */
export function toSamples(unpacked: Uint8Array, coding: Coding, rows: number): TypedArray {
  const { dtype, bits, predictor, samples, blockRow } = coding;
  const wanted = rows * coding.rowBytes;
  if (unpacked.length < wanted) {
    throw corrupt(`a strip or tile has ${unpacked.length} of ${wanted} bytes`);
  }
  const bytes = unpacked.subarray(0, wanted);
  if (bits % 8 !== 0) return unpackBits(bytes, bits, blockRow, rows);
  const size = bytesOf(dtype);
  const range = [bytes.buffer as ArrayBuffer, 0, blockRow * rows] as const;
  if (predictor > 3) throw unsupported(`TIFF predictor ${predictor} is not read: save without it`);
  if (predictor === 3) {
    addLeftNeighbours(bytes, blockRow * size, samples);
    joinBytePlanes(bytes, blockRow, size);
  } else if (!coding.littleEndian) swapBytes(bytes, size);
  if (predictor === 2) {
    const unsigned = ARRAY_TYPES[`uint${8 * size}` as "uint8"];
    addLeftNeighbours(new unsigned(...range), blockRow, samples);
  }
  return new ARRAY_TYPES[dtype](...range);
}

export function place(values: TypedArray, coding: Coding, block: Block, page: TypedArray): void {
  const { blockRow, pageRow } = coding;
  const { rows, used, start } = block;
  if (blockRow === pageRow) return page.set(values as never, start);
  for (let row = 0; row < rows; row++) {
    page.set(
      values.subarray(row * blockRow, row * blockRow + used) as never,
      start + row * pageRow,
    );
  }
}

export interface Batch {
  coding: Coding;
  /** They follow each other in the file, and `packed` starts with the first. */
  blocks: Block[];
  packed: Uint8Array;
  page?: TypedArray;
}

/** Puts the blocks into the `page`. Without that, gives each one's samples. */
export function unpackBatch({ coding, blocks, packed, page }: Batch): TypedArray[] {
  const bytes = coding.isLowBitFirst ? packed.map(reverseBits) : packed;
  return blocks.flatMap((block) => {
    const at = block.offset - blocks[0].offset;
    const own = bytes.subarray(at, at + block.byteCount);
    const unpacked = PLAIN_CODECS[coding.compression]!(own, block.rows * coding.rowBytes);
    const values = toSamples(unpacked, coding, block.rows);
    if (page) place(values, coding, block, page);
    return page ? [] : [values];
  });
}
