import { codecs } from "#codecs";
import { checksumOf } from "./checksum.js";
import { allocate, type TypedArray } from "../../../core/dtype.js";
import { invalid, show } from "../../../core/errors.js";
import { type Axis, axesMeta, pickCells, settleAxes, tellHeader } from "../../grid/axes.js";
import { swapBytes, textOf, unpackBits, viewOf } from "../../binary/bytes.js";
import { DEFLATE_RATIO } from "../../binary/compression.js";
import { exifOrientation } from "../../grid/exif.js";
import { corrupt, cutShort } from "../../faults.js";
import { noted, orientationNote, resolutionNote } from "../../notes.js";
import { applyGreyPalette } from "../../grid/palette.js";
import { readRange, readUpTo, type ByteSource } from "../../binary/source.js";
import { readStruct, type Values } from "../../binary/struct.js";
import type { GridFile, ReadGridOptions } from "../../types.js";
import { unfilter } from "./filters.js";

const HEADER = {
  width: [16, "uint32"],
  height: [20, "uint32"],
  depth: [24, "uint8"],
  colourType: [25, "uint8"],
  compression: [26, "uint8"],
  filtering: [27, "uint8"],
  interlaced: [28, "uint8"],
} as const;

const HEADER_BYTES = 33;
const PALETTE = 3;
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, [PALETTE]: 1, 4: 2, 6: 4 };

/** Adam7: the first x and y of each pass, and its steps. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

type Header = Values<typeof HEADER>;

interface Chunk {
  type: string;
  body: Uint8Array;
}

/** The picture does not depend on these chunks, so a damaged one is left out, as libpng does. */
const ANCILLARY = /^[a-z][A-Za-z]{3}$/;

function chunksOf(file: Uint8Array): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = 8; chunks.at(-1)?.type !== "IEND";) {
    const end = at + 12 + (at + 4 <= file.length ? viewOf(file).getUint32(at) : 0);
    if (end > file.length) throw cutShort(end, file.length);
    const type = textOf(file.subarray(at + 4, at + 8));
    if (checksumOf(file.subarray(at + 4, end - 4)) === viewOf(file).getInt32(end - 4)) {
      chunks.push({ type, body: file.subarray(at + 8, end - 4) });
    } else if (!ANCILLARY.test(type)) {
      throw corrupt(`the chunk ${show(type)} is damaged (CRC mismatch)`);
    }
    at = end;
  }
  return chunks;
}

function rowBytesOf({ width, depth, colourType }: Header): number {
  return Math.ceil((width * CHANNELS[colourType] * depth) / 8);
}

/** The samples of the whole image, or of one pass with its size in `header`. */
function samplesOf(filtered: Uint8Array, header: Header): TypedArray {
  const { depth, width, height } = header;
  const bytes = unfilter(filtered, height, rowBytesOf(header), rowBytesOf({ ...header, width: 1 }));
  if (depth < 16) return depth < 8 ? unpackBits(bytes, depth, width, height) : bytes;
  swapBytes(bytes, 2);
  return new Uint16Array(bytes.buffer);
}

function decodeSamples(chunks: Chunk[], header: Header): TypedArray {
  const { depth, interlaced } = header;
  const channels = CHANNELS[header.colourType];
  const passes = (interlaced ? PASSES : [[0, 0, 1, 1]]).flatMap(([left, top, stepX, stepY]) => {
    const width = Math.ceil((header.width - left) / stepX);
    const height = Math.ceil((header.height - top) / stepY);
    const bytes = height * (1 + rowBytesOf({ ...header, width }));
    return width > 0 && height > 0 ? [{ left, top, stepX, stepY, width, height, bytes }] : [];
  });
  const size = passes.reduce((sum, { bytes }) => sum + bytes, 0);
  const bodies = chunks.flatMap(({ type, body }) => (type === "IDAT" ? [body] : []));
  const filtered = codecs.unpackDeflate(bodies, size);
  if (filtered.length < size) throw corrupt("the image data is cut short");
  if (!interlaced) return samplesOf(filtered, header);
  const data = allocate(depth > 8 ? "uint16" : "uint8", header.width * header.height * channels);
  let at = 0;
  for (const { left, top, stepX, stepY, width, height, bytes } of passes) {
    const pass = samplesOf(filtered.subarray(at, (at += bytes)), {
      ...header,
      width,
      height,
    });
    for (let y = 0, from = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const to = ((top + y * stepY) * header.width + left + x * stepX) * channels;
        for (let i = 0; i < channels; i++) data[to + i] = pass[from++] as number;
      }
    }
  }
  return data;
}

function bodyOf(chunks: Chunk[], wanted: string): Uint8Array | undefined {
  return chunks.find(({ type }) => type === wanted)?.body;
}

function paletteOf(chunks: Chunk[]): Uint8Array[] {
  const body = bodyOf(chunks, "PLTE") ?? new Uint8Array(0);
  const length = Math.min(Math.floor(body.length / 3), 256);
  return Array.from({ length }, (_, index) => body.subarray(3 * index, 3 * index + 3));
}

function checkAnimation(chunks: Chunk[], { frame }: ReadGridOptions): void {
  if (!bodyOf(chunks, "acTL") || frame !== undefined) return;
  throw invalid(
    (name) =>
      `this is an animation, of which only the first picture is read: ask for that (${name("frame")} 0), ` +
      "or save it as a TIFF stack",
  );
}

function notesOn(chunks: Chunk[]): Pick<GridFile["meta"], "notes"> {
  const physical = bodyOf(chunks, "pHYs");
  const isPerMetre = physical?.[8] === 1;
  return noted(
    bodyOf(chunks, "acTL") && "this is an animation, and only its first picture was read",
    orientationNote(exifOrientation(bodyOf(chunks, "eXIf"))),
    isPerMetre && resolutionNote(viewOf(physical).getUint32(0) * 0.0254),
  );
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  if (textOf(await readUpTo(source, 1, 3)) !== "PNG") throw corrupt("it does not begin as PNG");
  const header = readStruct(await readRange(source, 0, HEADER_BYTES), HEADER, false);
  const { width, height, depth, colourType } = header;
  const channels = CHANNELS[colourType];
  if (!channels) throw corrupt(`the header gives the colour type ${colourType}`);
  if (![1, 2, 4, 8, 16].includes(depth) || (depth < 8 && channels > 1)) {
    throw corrupt(`the header gives ${channels} channels of ${depth} bits`);
  }
  if (header.compression !== 0 || header.filtering !== 0 || header.interlaced > 1) {
    throw corrupt("the header gives an unknown method of compression, filtering or interlacing");
  }
  if (width * height === 0) throw corrupt(`the header gives ${height} × ${width} pixels`);
  const found: Axis[] = [
    { kind: "y", size: height },
    { kind: "x", size: width },
    { kind: "c", size: channels, colour: true },
  ];
  const axes = settleAxes(found, options);
  const leastBytes = Math.ceil((width * height * channels * depth) / 8 / DEFLATE_RATIO);
  if (leastBytes > source.size) throw cutShort(leastBytes, source.size);
  tellHeader(axes, depth > 8 ? "uint16" : "uint8", options);

  const file = await readRange(source);
  const chunks = chunksOf(file);
  checkAnimation(chunks, options);
  const data = decodeSamples(chunks, header);
  const meta = {
    format: "png",
    ...axesMeta(axes),
    ...(colourType === PALETTE && applyGreyPalette(data, paletteOf(chunks), options)),
    ...notesOn(chunks),
  };
  return { ...pickCells(data, axes, options), meta };
}
