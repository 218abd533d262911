import { compress } from "#codec-pool";
import { asBytes, dtypeOf, type TypedArray } from "../../../core/dtype.js";
import { invalid } from "../../../core/errors.js";
import { showShape } from "../../../core/grid.js";
import { checkImage } from "../../../core/image.js";
import { allocateForLoop, forRanges } from "../../../cpu/loops.js";
import { utf8, viewOf } from "../../binary/bytes.js";
import { unsupported } from "../../faults.js";
import type { OutgoingGrid, Parts, RgbaImage } from "../../types.js";
import { checksumOf } from "./checksum.js";

const WIDER_FORMATS = "use .tif, .nii.gz, .nrrd or .npy";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10];
const [GREY, RGBA] = [0, 6];

function chunkOf(type: string, body: Uint8Array): Uint8Array {
  const chunk = new Uint8Array(12 + body.length);
  viewOf(chunk).setUint32(0, body.length);
  chunk.set(utf8(type), 4);
  chunk.set(body, 8);
  viewOf(chunk).setInt32(8 + body.length, checksumOf(chunk.subarray(4, -4)));
  return chunk;
}

/** Copies the bytes from `first` up to `end`, and leaves a gap before each row. */
function spreadRows(
  first: number,
  end: number,
  samples: Uint8Array,
  rowBytes: number,
  rows: Uint8Array,
): void {
  // `set` would move shared memory a byte at a time, since the two places are aligned differently.
  const [from, to] = [samples, rows].map((one) => new DataView(one.buffer, one.byteOffset));
  for (let at = first, row = Math.floor(first / rowBytes); at < end; row++) {
    const stop = Math.min((row + 1) * rowBytes, end);
    for (; at + 4 <= stop; at += 4) to.setInt32(at + row + 1, from.getInt32(at, true), true);
    for (; at < stop; at++) rows[at + row + 1] = samples[at];
  }
}

/** Each row starts with a 0, which stands for no filter. */
function filteredRows(samples: Uint8Array, height: number): Uint8Array {
  const rows = allocateForLoop("uint8", samples.length + height);
  forRanges(samples.length, spreadRows, samples, samples.length / height, rows);
  return rows;
}

async function* encode(
  { width, height, depth, colourType }: Record<"width" | "height" | "depth" | "colourType", number>,
  samples: Uint8Array,
  threads: number | undefined,
): AsyncGenerator<Uint8Array> {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, depth, colourType, 0, 0, 0);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);
  yield Uint8Array.from(SIGNATURE);
  yield chunkOf("IHDR", header);
  for await (const part of compress([filteredRows(samples, height)], "deflate", { threads }))
    yield chunkOf("IDAT", part);
  yield chunkOf("IEND", Uint8Array.of());
}

/** The high byte of each value comes first. Gives the place of the first that does not fit, or -1. */
function narrowRange(first: number, end: number, data: TypedArray, narrow: Uint8Array): number[] {
  for (let i = first; i < end; i++) {
    const value = Number(data[i]);
    if ((value & 0xffff) !== value) return [i];
    narrow[2 * i] = value >> 8;
    narrow[2 * i + 1] = value;
  }
  return [-1];
}

function toSixteenBits(data: TypedArray): Uint8Array {
  const narrow = allocateForLoop("uint8", data.length, 2);
  const misfit = forRanges(data.length, narrowRange, data, narrow).find((own) => own[0] >= 0);
  if (!misfit) return narrow;
  throw unsupported(
    `PNG holds whole numbers from 0 to 65535, but this grid has ${data[misfit[0]]}: ${WIDER_FORMATS}`,
  );
}

export function writeGrid({ data, shape, threads }: OutgoingGrid): Parts {
  const [height, width] = shape.slice(-2);
  if (data.length === 0 || data.length !== width * height) {
    throw unsupported(
      `PNG holds one image, but this grid is ${showShape(shape)}: ${WIDER_FORMATS}`,
    );
  }
  const samples = dtypeOf(data) === "uint8" ? asBytes(data) : toSixteenBits(data);
  const depth = (8 * samples.length) / data.length;
  return encode({ width, height, depth, colourType: GREY }, samples, threads);
}

export function writeImage(image: RgbaImage, threads?: number): Parts {
  const { width, height, data } = checkImage(image);
  if (data.length === 0) throw invalid(`a ${width} × ${height} image has no pixel to write`);
  return encode({ width, height, depth: 8, colourType: RGBA }, asBytes(data), threads);
}
