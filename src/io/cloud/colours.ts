// Colours in the form in which each format's usual programs look for them: bytes in PLY, 16 bits in
// LAS, and one packed word in PCD. What a narrower form would lose stays beside it.
import { allocate, dtypeOf, isBigInt, isFloat, type TypedArray } from "../../core/dtype.js";
import { allocateForLoop, forRanges, totalOf } from "../../cpu/loops.js";
import type { OutgoingCloud } from "../cloud-types.js";

type Attributes = OutgoingCloud["attributes"];
type Cloud = Pick<OutgoingCloud, "attributes" | "count">;

const CHANNELS = ["red", "green", "blue"];
const EXACT_CHANNELS = CHANNELS.map((name) => `${name}_exact`);

function channelsIn({ attributes, count }: Cloud, names = CHANNELS): Float64Array[] | undefined {
  const channels = names.map((name) => attributes[name]);
  const areNumbers = channels.every(
    (values) => values?.length === count && !isBigInt(dtypeOf(values)),
  );
  return areNumbers ? (channels as Float64Array[]) : undefined;
}

/** The greatest value, whether all are whole, and whether any is negative or NaN. */
function surveyRange(first: number, end: number, values: Float64Array): number[] {
  let [most, isWhole] = [0, true];
  for (let at = first; at < end; at++) {
    if (!(values[at] >= 0)) return [0, 0, 1];
    if (values[at] > most) most = values[at];
    isWhole &&= Number.isInteger(values[at]);
  }
  return [most, Number(isWhole), 0];
}

/** The value of white: 1 for fractions, or else that of 8 or 16 bits. `undefined` for what is no colour. */
function whiteOf(channels: Float64Array[]): number | undefined {
  const ranges = channels.flatMap((values) => forRanges(values.length, surveyRange, values));
  if (totalOf(ranges, 2) > 0) return undefined;
  const most = ranges.reduce((greatest, own) => Math.max(greatest, own[0]), 0);
  const isWhole = totalOf(ranges, 1) === ranges.length;
  if (isFloat(dtypeOf(channels[0])) && most <= 1) return 1;
  return !isWhole || most > 0xffff ? undefined : most > 0xff ? 0xffff : 0xff;
}

function mapValues<D extends "uint8" | "uint16">(
  values: TypedArray,
  dtype: D,
  map: (value: number) => number,
): TypedArray {
  const mapped = allocateForLoop(dtype, values.length);
  for (let i = 0; i < mapped.length; i++) mapped[i] = map(values[i] as number);
  return mapped;
}

function narrowRange(
  first: number,
  end: number,
  values: Float64Array,
  white: number,
  bytes: Uint8Array,
): void {
  const shift = white === 0xffff ? 8 : 0;
  for (let at = first; at < end; at++)
    bytes[at] = white === 1 ? Math.round(255 * values[at]) : values[at] >> shift;
}

function toBytes(channels: Float64Array[], white: number): TypedArray[] {
  return channels.map((values) => {
    const bytes = allocateForLoop("uint8", values.length);
    forRanges(values.length, narrowRange, values, white, bytes);
    return bytes;
  });
}

function named(names: string[], channels: TypedArray[]): Attributes {
  return Object.fromEntries(names.map((name, i) => [name, channels[i]]));
}

function without(attributes: Attributes, names: string[]): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([name]) => !names.includes(name)));
}

/** A packed `rgb` or `rgba` becomes a byte for each channel. */
function unpackColours(cloud: Cloud): Cloud {
  const { attributes, count } = cloud;
  const name = ["rgba", "rgb"].find(
    (key) => attributes[key] instanceof Uint32Array && attributes[key].length === count,
  );
  if (!name || [...CHANNELS, "alpha"].some((channel) => channel in attributes)) return cloud;
  const byteAt = (shift: number): TypedArray =>
    mapValues(attributes[name], "uint8", (word) => word >>> shift);
  const channels = {
    ...named(CHANNELS, [16, 8, 0].map(byteAt)),
    ...(name === "rgba" && { alpha: byteAt(24) }),
  };
  return { count, attributes: { ...channels, ...without(attributes, [name]) } };
}

/** Programs widen a byte by 256 or by 257, and the low byte of either says nothing more. */
function isWidenedByte(value: number): boolean {
  return value % 256 === 0 || value % 257 === 0;
}

/** For PLY. Fractions are its other custom, and stay. */
export function withByteColours(given: Cloud): Attributes {
  const cloud = unpackColours(given);
  const channels = channelsIn(cloud);
  const white = channels && dtypeOf(channels[0]) !== "uint8" ? whiteOf(channels) : undefined;
  if (!channels || !white || white === 1) return cloud.attributes;
  const losesBits = white === 0xffff && !channels.every((values) => values.every(isWidenedByte));
  if (losesBits && EXACT_CHANNELS.some((name) => name in cloud.attributes)) return cloud.attributes;
  return {
    ...cloud.attributes,
    ...named(CHANNELS, toBytes(channels, white)),
    ...(losesBits && named(EXACT_CHANNELS, channels)),
  };
}

/** For LAS. Colours of 16 bits stay as they are, however dark. */
export function withWideColours(given: Cloud): Attributes {
  const cloud = unpackColours(given);
  const { attributes } = cloud;
  const channels = channelsIn(cloud);
  const white = channels && dtypeOf(channels[0]) !== "uint16" ? whiteOf(channels) : undefined;
  if (!channels || !white || white === 0xffff) return attributes;
  const exact = channelsIn(cloud, EXACT_CHANNELS);
  if (exact?.every((values, i) => values.every((value, at) => value >> 8 === channels[i][at]))) {
    return { ...without(attributes, EXACT_CHANNELS), ...named(CHANNELS, exact) };
  }
  if (white === 1 && EXACT_CHANNELS.some((name) => name in attributes)) return attributes;
  const widen = (value: number): number => (white === 1 ? Math.round(0xffff * value) : 256 * value);
  return {
    ...attributes,
    ...named(
      CHANNELS,
      channels.map((values) => mapValues(values, "uint16", widen)),
    ),
    ...(white === 1 && named(EXACT_CHANNELS, channels)),
  };
}

/** Red, green and blue as PCD's packed word, or `undefined` for a cloud without them. */
export function packColours(cloud: Cloud): Uint32Array | undefined {
  const channels = channelsIn(cloud);
  const white = channels && whiteOf(channels);
  if (!channels || !white) return undefined;
  const [red, green, blue] = toBytes(channels, white) as Uint8Array[];
  const packed = allocate("uint32", cloud.count);
  for (let i = 0; i < packed.length; i++) packed[i] = (red[i] << 16) | (green[i] << 8) | blue[i];
  return packed;
}
