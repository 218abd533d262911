// The compressed transfer syntaxes. Each decoder is loaded when a frame first needs it, and gets a
// frame only if the stream's own header declares the size that the file does.
import { codecs } from "#codecs";
import { asBytes, bytesOf, type TypedArray } from "../../../core/dtype.js";
import { fromBase64, joinParts, viewOf } from "../../binary/bytes.js";
import {
  findJpegFrame,
  JPEG_LS,
  type JpegFrame,
  jpegSegments,
  LOSSLESS,
  START_OF_SCAN,
  unusualJpeg,
} from "../../codecs/jpeg-markers.js";
import { unpackRuns } from "../../codecs/packbits.js";
import { corrupt, unsupported } from "../../faults.js";
import { type PixelLayout, samplesInFrame } from "./layout.js";

export interface DecodedFrame {
  /** Little-endian samples of `bits` bits each, which for 1 are packed from the low bit up. */
  bytes: Uint8Array;
  bits: number;
  isPlanar: boolean;
  /** The bits that count, where the stream knows better than the file. */
  bitsStored?: number;
  /** The decoder has turned the colours into red, green and blue already. */
  isRgb?: boolean;
}

type FrameDecoder = (packed: Uint8Array<ArrayBuffer>, layout: PixelLayout) => Promise<DecodedFrame>;

const WAY_OUT = "have the series exported uncompressed, or convert it to NIfTI";

function checkSize(
  { height, width, channels }: Omit<JpegFrame, "process" | "bits">,
  layout: PixelLayout,
): void {
  if (height === layout.rows && width === layout.columns && channels === layout.samples) return;
  throw corrupt(
    `a compressed frame is ${height} × ${width} × ${channels}, but the header gives ` +
      `${layout.rows} × ${layout.columns} × ${layout.samples}`,
  );
}

/** Each byte of each sample has a segment of runs, the most significant first. */
const decodeRuns: FrameDecoder = async (packed, layout) => {
  const size = bytesOf(layout.dtype);
  const pixels = layout.rows * layout.columns;
  const head = viewOf(packed);
  const segments = layout.samples * size;
  if (packed.length < 64 || head.getUint32(0, true) !== segments) {
    throw corrupt(`an RLE frame does not have the ${segments} segments that the header calls for`);
  }
  const bytes = new Uint8Array(segments * pixels);
  for (let segment = 0; segment < segments; segment++) {
    const end = segment + 1 < segments ? head.getUint32(8 + 4 * segment, true) : packed.length;
    const plane = unpackRuns(packed.subarray(head.getUint32(4 + 4 * segment, true), end), pixels);
    // Masks come a byte to a pixel, or packed as they are without compression.
    if (layout.bits === 1 && plane.length < pixels)
      return { bytes: plane, bits: 1, isPlanar: true };
    if (plane.length < pixels) throw corrupt("an RLE frame is shorter than the header says");
    const first = Math.floor(segment / size) * pixels * size + size - 1 - (segment % size);
    for (let i = 0; i < pixels; i++) bytes[first + i * size] = plane[i];
  }
  return { bytes, bits: 8 * size, isPlanar: true };
};

const decodeDeflated: FrameDecoder = async (packed, layout) => {
  const { bits, isPlanar } = layout;
  return {
    bytes: codecs.unpackDeflate([packed], Math.ceil((samplesInFrame(layout) * bits) / 8), true),
    bits,
    isPlanar,
  };
};

/** Adobe's marker, which tells the decoder that a stream's channels are red, green and blue. */
const NO_COLOUR_TRANSFORM = Uint8Array.of(
  255,
  238,
  0,
  14,
  65,
  100,
  111,
  98,
  101,
  0,
  100,
  0,
  0,
  0,
  0,
  0,
);

const RESTART_INTERVAL = 0xdd;

async function decodeLossless(
  packed: Uint8Array<ArrayBuffer>,
  frame: JpegFrame,
): Promise<DecodedFrame> {
  const segments = new Map(Array.from(jpegSegments(packed), ({ marker, body }) => [marker, body]));
  const scan = segments.get(START_OF_SCAN);
  if (!scan || frame.bits < 2 || frame.bits > 16) throw corrupt("a lossless JPEG frame is damaged");
  const restarts = segments.get(RESTART_INTERVAL)?.some(Boolean);
  // The decoder gives wrong values for each of these, without a word.
  const unusual =
    (frame.channels > 1 && (frame.bits > 8 || scan[0] === 1 || restarts) && "such colours") ||
    (restarts && scan.at(-3) !== 1 && "restarts and a higher predictor") ||
    ((scan.at(-1)! & 15) > 0 && "a point transform");
  if (unusual) throw unsupported(`lossless JPEG with ${unusual} is not read: ${WAY_OUT}`);
  // @ts-expect-error: the package lacks the types that it names.
  const { Decoder }: LosslessLibrary = await import("jpeg-lossless-decoder-js");
  const decoder = new Decoder();
  const samples = decoder.decode(packed.buffer, 0, packed.length);
  if (decoder.yLoc < frame.height || decoder.stream.index > packed.length + 2) {
    throw corrupt("a lossless JPEG frame ends before its last pixel");
  }
  return { bytes: asBytes(samples), bits: 8 * samples.BYTES_PER_ELEMENT, isPlanar: false };
}

interface LosslessLibrary {
  Decoder: new () => {
    yLoc: number;
    stream: { index: number };
    decode(file: ArrayBuffer, offset: number, length: number): TypedArray;
  };
}

/** The stream's own marker names its process, which files do not always get right. */
const decodeJpeg: FrameDecoder = async (packed, layout) => {
  const frame = findJpegFrame(packed);
  checkSize(frame, layout);
  if (frame.process === LOSSLESS) return decodeLossless(packed, frame);
  const unusual = unusualJpeg(frame);
  if (unusual) throw unsupported(`${unusual} in DICOM is not read: ${WAY_OUT}`);
  const parts = [packed.subarray(0, 2), NO_COLOUR_TRANSFORM, packed.subarray(2)];
  const stream = layout.photometric === "RGB" ? await joinParts(parts) : packed;
  const bytes = await (await import("../../codecs/jpeg.js")).unpackJpeg(stream, layout.samples);
  return { bytes, bits: 8, isPlanar: false, isRgb: true };
};

/** What CharLS and OpenJPEG offer alike. */
interface WasmDecoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getDecodedBuffer(): Uint8Array;
  getInterleaveMode(): number;
}

/** One instance serves the frames of one reading, and goes with it, since a grown one stays large. */
function wasmDecoder(
  name: string,
  className: string,
  load: () => Promise<{ WASM: string; load(settings: object): Promise<unknown> }>,
): (packed: Uint8Array) => Promise<WasmDecoder> {
  let decoder: WasmDecoder | undefined;
  let complaint: string | undefined;
  const print = (line: string): void => void (complaint ??= /error/i.test(line) ? line : undefined);
  return async (packed) => {
    if (!decoder) {
      const codec = await load();
      const settings = { wasmBinary: fromBase64(codec.WASM), print, printErr: print };
      decoder = new ((await codec.load(settings)) as Record<string, new () => WasmDecoder>)[
        className
      ]();
    }
    decoder.getEncodedBuffer(packed.length).set(packed);
    try {
      decoder.decode();
    } catch {
      complaint ??= "its decoder gave up";
    }
    if (complaint) throw corrupt(`a ${name} frame is damaged (${complaint.trim()})`);
    return decoder;
  };
}

function jpegLsDecoder(): FrameDecoder {
  const decode = wasmDecoder(
    "JPEG-LS",
    "JpegLSDecoder",
    () => import("../../codecs/charls.generated.js"),
  );
  return async (packed, layout) => {
    const frame = findJpegFrame(packed);
    if (frame.process !== JPEG_LS) return decodeJpeg(packed, layout);
    checkSize(frame, layout);
    const decoder = await decode(packed);
    const isPlanar = decoder.getInterleaveMode() === 0;
    const bits = frame.bits > 8 ? 16 : 8;
    return {
      bytes: decoder.getDecodedBuffer(),
      bits,
      isPlanar,
      bitsStored: Math.min(frame.bits, layout.bitsStored),
    };
  };
}

/** No encoder cuts a frame finer, and the decoder takes memory for every tile. */
const MOST_TILES = 1 << 14;

/** The SIZ segment, which follows the start of the stream, also inside a JP2 file. */
function readJpeg2000Size(packed: Uint8Array): Omit<JpegFrame, "process"> {
  const view = viewOf(packed);
  let at = 0;
  while (at + 43 <= packed.length && view.getUint32(at) !== 0xff4fff51) at++;
  if (at + 43 > packed.length) throw corrupt("a frame does not begin as JPEG 2000");
  const [right, bottom, left, top, tileWidth, tileHeight] = [0, 1, 2, 3, 4, 5].map((i) =>
    view.getUint32(at + 8 + 4 * i),
  );
  const [width, height] = [right - left, bottom - top];
  if (!(Math.ceil(width / tileWidth) * Math.ceil(height / tileHeight) <= MOST_TILES)) {
    throw corrupt(`a JPEG 2000 frame has tiles of ${tileHeight} × ${tileWidth}`);
  }
  return { width, height, channels: view.getUint16(at + 40), bits: (packed[at + 42] & 127) + 1 };
}

function jpeg2000Decoder(): FrameDecoder {
  const decode = wasmDecoder(
    "JPEG 2000",
    "J2KDecoder",
    () => import("../../codecs/openjpeg.generated.js"),
  );
  return async (packed, layout) => {
    const frame = readJpeg2000Size(packed);
    checkSize(frame, layout);
    if (frame.bits > 16) throw unsupported(`${frame.bits}-bit JPEG 2000 is not read: ${WAY_OUT}`);
    const bytes = (await decode(packed)).getDecodedBuffer();
    return { bytes, bits: frame.bits > 8 ? 16 : 8, isPlanar: false, bitsStored: frame.bits };
  };
}

/** By what follows the root that all of the standard's transfer syntaxes share. */
const DECODERS: [suffix: RegExp, create: () => FrameDecoder][] = [
  [/^5$/, () => decodeRuns],
  [/^8\.1$/, () => decodeDeflated],
  [/^4\.([56]\d|70)$/, () => decodeJpeg],
  [/^4\.8[01]$/, jpegLsDecoder],
  [/^4\.(9[01]|20[1-3])$/, jpeg2000Decoder],
];

const NOT_READ: [suffix: RegExp, name: string][] = [
  [/^4\.9[23]$/, "JPEG 2000 Part 2"],
  [/^4\.10\d/, "MPEG video"],
  [/^4\.11[0-2]$/, "JPEG XL"],
];

function createDecoder(syntax: string): FrameDecoder {
  const suffix = syntax.replace(/^1\.2\.840\.10008\.1\.2\./, "");
  const create = DECODERS.find(([pattern]) => pattern.test(suffix))?.[1];
  if (create) return create();
  const name = NOT_READ.find(([pattern]) => pattern.test(suffix))?.[1];
  const number = syntax.replace(/[^\d.]/g, "").slice(0, 64);
  throw unsupported(
    `DICOM's transfer syntax ${number}${name ? ` (${name})` : ""} is not read: ${WAY_OUT}`,
  );
}

export interface FrameOrder {
  syntax: string;
  packed: Uint8Array<ArrayBuffer>;
  layout: PixelLayout;
}

export type FramesDecoder = (order: FrameOrder) => Promise<DecodedFrame>;

/** For the frames of one reading. Calls may overlap, though a library has room for one frame. */
export function framesDecoder(): FramesDecoder {
  const decoders = new Map<string, FrameDecoder>();
  let last: Promise<unknown> = Promise.resolve();
  return ({ syntax, packed, layout }) => {
    const decoding = last.then(async () => {
      if (!decoders.has(syntax)) decoders.set(syntax, createDecoder(syntax));
      const frame = await decoders.get(syntax)!(packed, layout);
      return { ...frame, bytes: frame.bytes.slice() };
    });
    // A library that has failed stays broken.
    last = decoding.catch(() => decoders.delete(syntax));
    return decoding;
  };
}
