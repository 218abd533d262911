// Windows bitmaps, in which micro-CT scanners save their slices.
import { allocate } from "../../core/dtype.js";
import { type Axis, axesMeta, pickCells, settleAxes, tellHeader } from "../grid/axes.js";
import { textOf, unpackBits } from "../binary/bytes.js";
import { corrupt, unsupported } from "../faults.js";
import { noted, resolutionNote } from "../notes.js";
import { applyGreyPalette } from "../grid/palette.js";
import { type ByteSource, checkRange, readRange } from "../binary/source.js";
import { readStruct, type Values } from "../binary/struct.js";
import type { GridFile, ReadGridOptions } from "../types.js";

const HEADER = {
  dataOffset: [10, "uint32"],
  headerSize: [14, "uint32"],
  width: [18, "int32"],
  /** Negative where the top row comes first. */
  height: [22, "int32"],
  bits: [28, "uint16"],
  compression: [30, "uint32"],
  dotsAMetre: [38, "int32"],
  colours: [46, "uint32"],
} as const;

type Header = Values<typeof HEADER>;

const [FILE_HEADER_BYTES, INFO_BYTES] = [14, 40];
const [PLAIN, RUNS_OF_BYTES, RUNS_OF_NIBBLES, MASKED] = [0, 1, 2, 3];

/** Two bytes give a run of 255 pixels. */
const MOST_PIXELS_A_BYTE = 128;
/** Jumps and an early end leave pixels out at no cost, which is believed up to this many. */
const MOST_SKIPPED_PIXELS = 2 ** 26;

/** The indices, in the file's order of rows. */
function unpackRuns(packed: Uint8Array, { width, bits }: Header, rows: number): Uint8Array {
  const indices = allocate("uint8", width * rows);
  const indexIn = (byte: number, i: number): number =>
    bits === 8 ? byte : i % 2 ? byte & 15 : byte >> 4;
  let [from, x, y] = [0, 0, 0];
  const put = (index: number): void => {
    if (x < width) indices[y * width + x++] = index;
  };
  while (y < rows) {
    if (from + 2 > packed.length) throw corrupt("the file is cut short inside its runs");
    const [count, code] = [packed[from++], packed[from++]];
    if (count > 0) for (let i = 0; i < count; i++) put(indexIn(code, i));
    else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 1) break;
    else if (code === 2) [x, y] = [x + (packed[from++] ?? 0), y + (packed[from++] ?? 0)];
    else {
      for (let i = 0; i < code; i++) put(indexIn(packed[from + ((i * bits) >> 3)], i));
      from += 2 * Math.ceil((code * bits) / 16);
    }
  }
  return indices;
}

/** Where red, green and blue lie among a pixel's bytes. */
function colourBytes(file: Uint8Array, { compression }: Header): number[] {
  if (compression === PLAIN) return [2, 1, 0];
  const { masks } = readStruct(file, {
    masks: [FILE_HEADER_BYTES + INFO_BYTES, "uint32", 3],
  } as const);
  const places = masks.map((mask) => [0xff, 0xff00, 0xff0000, 0xff000000].indexOf(mask));
  if (!places.includes(-1)) return places;
  throw unsupported("BMP whose colours are not whole bytes is not read: save it as PNG or TIFF");
}

function readRows(file: Uint8Array, header: Header, rows: number, stride: number): Uint8Array {
  const { width, bits, dataOffset } = header;
  const places = bits > 8 ? colourBytes(file, header) : [0];
  const perRow = width * places.length;
  const samples = allocate("uint8", perRow * rows);
  for (let y = 0; y < rows; y++) {
    const row = file.subarray(dataOffset + y * stride, dataOffset + (y + 1) * stride);
    if (bits === 8) samples.set(row.subarray(0, width), y * width);
    else if (bits < 8) samples.set(unpackBits(row, bits, width, 1), y * width);
    else {
      for (let from = 0, to = y * perRow; to < (y + 1) * perRow; from += bits / 8) {
        for (const place of places) samples[to++] = row[from + place];
      }
    }
  }
  return samples;
}

function flipRows(samples: Uint8Array, rows: number): void {
  const perRow = samples.length / rows;
  for (
    let top = 0, bottom = samples.length - perRow;
    top < bottom;
    top += perRow, bottom -= perRow
  ) {
    const row = samples.slice(top, top + perRow);
    samples.copyWithin(top, bottom, bottom + perRow);
    samples.set(row, bottom);
  }
}

function paletteOf(
  file: Uint8Array,
  { headerSize, colours, bits, dataOffset }: Header,
): Uint8Array[] {
  const start = FILE_HEADER_BYTES + headerSize;
  const length = Math.min(colours || Infinity, 2 ** bits, Math.max(0, dataOffset - start) >> 2);
  return Array.from({ length }, (_, i) => file.subarray(start + 4 * i, start + 4 * i + 3));
}

function checkKind({ headerSize, bits, compression, width, height }: Header): void {
  const allowed = {
    [PLAIN]: [1, 2, 4, 8, 24, 32],
    [RUNS_OF_BYTES]: [8],
    [RUNS_OF_NIBBLES]: [4],
    [MASKED]: [32],
  }[compression];
  if (headerSize < INFO_BYTES) throw unsupported("OS/2's BMP is not read: save it as PNG or TIFF");
  if (!allowed?.includes(bits)) {
    throw unsupported(
      `BMP of ${bits} bits with compression ${compression} is not read: save it as PNG or TIFF`,
    );
  }
  if (width <= 0 || height === 0) throw corrupt(`the header gives ${height} × ${width} pixels`);
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const head = await readRange(source, 0, FILE_HEADER_BYTES + INFO_BYTES);
  if (textOf(head.subarray(0, 2)) !== "BM") throw corrupt("it does not begin as BMP");
  const header = readStruct(head, HEADER);
  checkKind(header);
  const { width, bits, compression, dataOffset } = header;
  const rows = Math.abs(header.height);
  const found: Axis[] = [
    { kind: "y", size: rows },
    { kind: "x", size: width },
    { kind: "c", size: bits > 8 ? 3 : 1, colour: true },
  ];
  const axes = settleAxes(found, options);
  tellHeader(axes, "uint8", options);
  const hasRuns = compression === RUNS_OF_BYTES || compression === RUNS_OF_NIBBLES;
  const stride = 4 * Math.ceil((width * bits) / 32);
  const least = hasRuns
    ? Math.ceil(Math.max(width * rows - MOST_SKIPPED_PIXELS, 1) / MOST_PIXELS_A_BYTE)
    : stride * (rows - 1) + Math.ceil((width * bits) / 8);
  checkRange(source, dataOffset, least);

  const file = await readRange(source);
  const samples = hasRuns
    ? unpackRuns(file.subarray(dataOffset), header, rows)
    : readRows(file, header, rows, stride);
  if (header.height > 0) flipRows(samples, rows);
  const meta = {
    format: "bmp",
    ...axesMeta(axes),
    ...(bits <= 8 && applyGreyPalette(samples, paletteOf(file, header), options)),
    ...noted(resolutionNote(header.dotsAMetre * 0.0254)),
  };
  return { ...pickCells(samples, axes, options), meta };
}
