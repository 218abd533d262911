import { compress } from "#codec-pool";
import { allocate, asBytes, dtypeOf, type TypedArray } from "../../../core/dtype.js";
import { invalid } from "../../../core/errors.js";
import { showShape } from "../../../core/grid.js";
import { checkImage } from "../../../core/image.js";
import { utf8, viewOf } from "../../binary/bytes.js";
import { unsupported } from "../../faults.js";
import type { OutgoingGrid, Parts, RgbaImage } from "../../types.js";
import { checksumOf } from "./checksum.js";

const WIDER_FORMATS = "use .tif, .nii.gz, .nrrd or .npy";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10];
const [GREY, RGBA] = [0, 6];
const ROWS_BYTES = 2 ** 20;

function chunkOf(type: string, body: Uint8Array): Uint8Array {
  const chunk = new Uint8Array(12 + body.length);
  viewOf(chunk).setUint32(0, body.length);
  chunk.set(utf8(type), 4);
  chunk.set(body, 8);
  viewOf(chunk).setInt32(8 + body.length, checksumOf(chunk.subarray(4, -4)));
  return chunk;
}

/** Each row starts with a 0, which stands for no filter. */
function* filteredRows(samples: Uint8Array, height: number): Generator<Uint8Array> {
  const rowBytes = samples.length / height;
  const rowsAtOnce = Math.max(Math.floor(ROWS_BYTES / (rowBytes + 1)), 1);
  for (let first = 0; first < height; first += rowsAtOnce) {
    const rows = Math.min(rowsAtOnce, height - first);
    const block = new Uint8Array(rows * (rowBytes + 1));
    for (let row = 0, from = first * rowBytes; row < rows; row++, from += rowBytes)
      block.set(samples.subarray(from, from + rowBytes), row * (rowBytes + 1) + 1);
    yield block;
  }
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
  for await (const part of compress(filteredRows(samples, height), "deflate", { threads }))
    yield chunkOf("IDAT", part);
  yield chunkOf("IEND", Uint8Array.of());
}

/** The high byte of each value comes first. */
function toSixteenBits(data: TypedArray): Uint8Array {
  const narrow = allocate("uint8", 2 * data.length);
  for (let i = 0; i < data.length; i++) {
    const value = Number(data[i]);
    narrow[2 * i] = value >> 8;
    narrow[2 * i + 1] = value;
    if ((value & 0xffff) !== value) {
      throw unsupported(
        `PNG holds whole numbers from 0 to 65535, but this grid has ${data[i]}: ${WIDER_FORMATS}`,
      );
    }
  }
  return narrow;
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
