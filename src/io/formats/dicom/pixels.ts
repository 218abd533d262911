// From the pixel data of a file to the stored values of its frames, with colours side by side as RGB.
import { asBytes, isFloat, type TypedArray } from "../../../core/dtype.js";
import { swapBytes } from "../../binary/bytes.js";
import { DEFLATE_RATIO } from "../../binary/compression.js";
import { doAll } from "../../pool/pool.js";
import { corrupt, cutShort } from "../../faults.js";
import { type ByteSource, checkRange, readRange, sourceOf } from "../../binary/source.js";
import { convertToRgb } from "../../codecs/ycbcr.js";
import { DEFLATED, type DicomHeader, inflateDataSet } from "./elements.js";
import { findFrames, readFrame } from "./fragments.js";
import { type PixelLayout, samplesInFrame } from "./layout.js";
import type { DecodedFrame, FramesDecoder } from "./syntaxes.js";
import { OPEN_LENGTH } from "./tags.js";

/** Two pixels share their colour differences, so they take four samples. */
function isSubsampled({ photometric, samples, bits }: PixelLayout): boolean {
  return photometric === "YBR_FULL_422" && samples === 3 && bits === 8;
}

function frameBits(layout: PixelLayout): number {
  return isSubsampled(layout)
    ? 16 * layout.rows * layout.columns
    : samplesInFrame(layout) * layout.bits;
}

/** Even a frame of one value takes more than this, in the densest of the codecs. */
const MOST_SAMPLES_A_BYTE = 1 << 17;

/** Refuses a file that cannot hold its frames, before any memory is taken for them. */
export function checkPixels(
  source: ByteSource,
  { pixels, start, syntax }: DicomHeader,
  layout: PixelLayout,
): void {
  const { offset, length } = pixels!;
  if (length === OPEN_LENGTH) {
    const least = layout.frames * Math.max(8, samplesInFrame(layout) / MOST_SAMPLES_A_BYTE);
    return checkRange(source, start + offset, Math.ceil(least));
  }
  const needed = Math.ceil((layout.frames * frameBits(layout)) / 8);
  if (length < needed)
    throw corrupt(`its pixels take ${length} bytes, and the header calls for ${needed}`);
  if (syntax !== DEFLATED) checkRange(source, start + offset, needed);
  else if (needed > source.size * DEFLATE_RATIO)
    throw cutShort(Math.ceil(needed / DEFLATE_RATIO), source.size);
}

function spreadColours(pairs: Uint8Array): Uint8Array {
  const samples = new Uint8Array((pairs.length / 2) * 3);
  for (let pixel = 0; 2 * pixel < pairs.length; pixel++) {
    const pair = 4 * (pixel >> 1);
    samples[3 * pixel] = pairs[pair + (pixel & 1)];
    samples[3 * pixel + 1] = pairs[pair + 2];
    samples[3 * pixel + 2] = pairs[pair + 3];
  }
  return samples;
}

async function readNative(
  source: ByteSource,
  offset: number,
  { littleEndian, pixels }: DicomHeader,
  layout: PixelLayout,
  frame: number,
): Promise<DecodedFrame & { firstBit: number }> {
  const { bits, isPlanar } = layout;
  // Big-endian files swap whole words, also where those hold narrower samples.
  const word = littleEndian ? 1 : Math.max(bits / 8, pixels!.type === "OW" ? 2 : 1);
  const [first, end] = [frame * frameBits(layout), (frame + 1) * frameBits(layout)];
  const start = word * Math.floor(first / 8 / word);
  const words = await readRange(source, offset + start, word * Math.ceil(end / 8 / word) - start);
  swapBytes(words, word);
  const bytes = words.subarray(Math.floor(first / 8) - start, Math.ceil(end / 8) - start);
  if (isSubsampled(layout))
    return { bytes: spreadColours(bytes), bits, isPlanar: false, firstBit: 0 };
  return { bytes, bits, isPlanar, firstBit: first % 8 };
}

/** The bits beyond those that count may hold an overlay, or lack the sign. */
function dropUnusedBits(
  values: TypedArray,
  { dtype, bits }: PixelLayout,
  bitsStored: number,
  shift: number,
): void {
  if (isFloat(dtype) || bitsStored >= bits) return;
  const [up, down] = [32 - bitsStored - shift, 32 - bitsStored];
  const numbers = values as Int32Array;
  if (dtype.startsWith("u"))
    for (let i = 0; i < numbers.length; i++) numbers[i] = (numbers[i] << up) >>> down;
  else for (let i = 0; i < numbers.length; i++) numbers[i] = (numbers[i] << up) >> down;
}

function interleave(values: TypedArray): void {
  const planes = values.slice();
  const pixels = values.length / 3;
  for (let i = 0; i < values.length; i++) values[i] = planes[(i % 3) * pixels + Math.floor(i / 3)];
}

function storeFrame(
  frame: DecodedFrame & { firstBit?: number },
  layout: PixelLayout,
  shift: number,
  target: TypedArray,
): void {
  const { bytes, bits, firstBit = 0 } = frame;
  const size = Math.ceil((target.length * bits) / 8);
  if (bytes.length < size || bits > 8 * target.BYTES_PER_ELEMENT) {
    throw corrupt("a frame does not hold the samples that the header declares");
  }
  if (bits === 1) {
    for (let i = 0, bit = firstBit; i < target.length; i++, bit++)
      target[i] = (bytes[bit >> 3] >> (bit & 7)) & 1;
  } else if (bits === 8 * target.BYTES_PER_ELEMENT) asBytes(target).set(bytes.subarray(0, size));
  else
    target.set(
      (bits === 8
        ? bytes.subarray(0, size)
        : new Uint16Array(bytes.slice(0, size).buffer)) as never,
    );
  dropUnusedBits(target, layout, frame.bitsStored ?? layout.bitsStored, shift);
  if (layout.samples === 1) return;
  if (frame.isPlanar) interleave(target);
  if (!frame.isRgb && becomesRgb(layout)) convertToRgb(target as Uint8Array, false);
}

export function becomesRgb({ photometric, dtype }: PixelLayout): boolean {
  return photometric.startsWith("YBR_FULL") && dtype === "uint8";
}

/** Fills each target with its frame. Of compressed ones, `width` are under way at once. */
export async function readFrames(
  source: ByteSource,
  header: DicomHeader,
  layout: PixelLayout,
  targets: readonly { frame: number; target: TypedArray }[],
  decode: FramesDecoder,
  width: number,
): Promise<void> {
  const { start, syntax } = header;
  const { offset, length } = header.pixels!;
  if (length === OPEN_LENGTH) {
    const frames = await findFrames(source, start + offset, layout.frames);
    const tasks = targets.map(({ frame, target }) => async () => {
      const packed = await readFrame(source, frames[frame]);
      storeFrame(await decode({ syntax, packed, layout }), layout, 0, target);
    });
    return doAll(tasks, width);
  }
  const end = offset + Math.ceil((layout.frames * frameBits(layout)) / 8);
  const [body, first] =
    syntax === DEFLATED
      ? [sourceOf(await inflateDataSet(source, start, end)), offset]
      : [source, start + offset];
  for (const { frame, target } of targets) {
    storeFrame(await readNative(body, first, header, layout, frame), layout, layout.shift, target);
  }
}
