// The fields of a LAS point after x, y and z, under laspy's names.
import { bytesOf, type DType } from "../../../core/dtype.js";
import { paddedText, utf8, viewOf } from "../../binary/bytes.js";
import { corrupt, unsupported } from "../../faults.js";
import type { FieldType } from "../../cloud/records.js";
import { readStruct, writeStruct } from "../../binary/struct.js";

export interface Dimension extends FieldType {
  /** For a part of a byte: its lowest bit and how many it has. */
  bits?: [shift: number, count: number];
  /** For a scaled extra dimension: a value is `stored * scale + offset`, for each component. */
  scaling?: { scale: number[]; offset: number[] };
  /** For an extra dimension: the stored value that stands for none, for each component. */
  noData?: number[];
  /** The 192 bytes that describe an extra dimension. */
  descriptor?: Uint8Array;
}

/** A name and its type, or its number of bits. */
type Fields = Record<string, DType | number>;

const LEGACY: Fields = {
  intensity: "uint16",
  return_number: 3,
  number_of_returns: 3,
  scan_direction_flag: 1,
  edge_of_flight_line: 1,
  classification: 5,
  synthetic: 1,
  key_point: 1,
  withheld: 1,
  scan_angle_rank: "int8",
  user_data: "uint8",
  point_source_id: "uint16",
};

const TIME: Fields = { gps_time: "float64" };

const EXTENDED: Fields = {
  intensity: "uint16",
  return_number: 4,
  number_of_returns: 4,
  synthetic: 1,
  key_point: 1,
  withheld: 1,
  overlap: 1,
  scanner_channel: 2,
  scan_direction_flag: 1,
  edge_of_flight_line: 1,
  classification: "uint8",
  user_data: "uint8",
  scan_angle: "int16",
  point_source_id: "uint16",
  ...TIME,
};

const RGB: Fields = { red: "uint16", green: "uint16", blue: "uint16" };
const INFRARED: Fields = { nir: "uint16" };

const WAVEFORM: Fields = {
  wavepacket_index: "uint8",
  wavepacket_offset: "uint64",
  wavepacket_size: "uint32",
  return_point_wave_location: "float32",
  x_t: "float32",
  y_t: "float32",
  z_t: "float32",
};

const POINT_FORMATS = [
  [LEGACY],
  [LEGACY, TIME],
  [LEGACY, RGB],
  [LEGACY, TIME, RGB],
  [LEGACY, TIME, WAVEFORM],
  [LEGACY, TIME, RGB, WAVEFORM],
  [EXTENDED],
  [EXTENDED, RGB],
  [EXTENDED, RGB, INFRARED],
  [EXTENDED, WAVEFORM],
  [EXTENDED, RGB, INFRARED, WAVEFORM],
];

export function hasWaveform(pointFormat: number): boolean {
  return POINT_FORMATS[pointFormat].includes(WAVEFORM);
}

export function standardDimensions(pointFormat: number): Dimension[] {
  const groups = POINT_FORMATS[pointFormat];
  if (!groups) throw unsupported(`point format ${pointFormat} does not exist: use 0 to 10`);
  let bit = 96;
  return groups.flatMap(Object.entries).map(([name, type]: [string, DType | number]) => {
    const place = { name, width: 1, offset: bit >> 3 };
    const shift = bit & 7;
    bit += typeof type === "number" ? type : 8 * bytesOf(type);
    return typeof type === "number"
      ? { ...place, dtype: "uint8", bits: [shift, type] }
      : { ...place, dtype: type };
  });
}

export function endOf(dimensions: readonly Dimension[]): number {
  const { offset, width, dtype } = dimensions.at(-1)!;
  return offset + width * bytesOf(dtype);
}

/**
 * The types of extra dimensions, indexed by their code minus 1. Adding 10 or 20 to a code gives a
 * pair or a triple of its type.
 */
const EXTRA_TYPES: DType[] = [
  "uint8",
  "int8",
  "uint16",
  "int16",
  "uint32",
  "int32",
  "uint64",
  "int64",
  "float32",
  "float64",
];

const DESCRIPTOR_BYTES = 192;

const DESCRIPTOR = {
  type: [2, "uint8"],
  /** Flags, or for type 0 the number of bytes. */
  options: [3, "uint8"],
  scale: [112, "float64", 3],
  offset: [136, "float64", 3],
} as const;

const [HAS_NO_DATA, HAS_SCALE, HAS_OFFSET] = [1, 8, 16];

/** The descriptor stores the no-data value in the widest type of the dimension's kind. */
function noDataIn(descriptor: Uint8Array, dtype: DType): number[] {
  const view = viewOf(descriptor);
  return [40, 48, 56].map((at) => {
    if (dtype === "float32") return Math.fround(view.getFloat64(at, true));
    if (dtype === "float64") return view.getFloat64(at, true);
    return Number(dtype[0] === "u" ? view.getBigUint64(at, true) : view.getBigInt64(at, true));
  });
}

export function parseDescriptors(body: Uint8Array): Omit<Dimension, "offset">[] {
  return Array.from({ length: Math.floor(body.length / DESCRIPTOR_BYTES) }, (_, i) => {
    const descriptor = body.subarray(i * DESCRIPTOR_BYTES, (i + 1) * DESCRIPTOR_BYTES);
    const { type, options, scale, offset } = readStruct(descriptor, DESCRIPTOR);
    const named = { name: paddedText(descriptor, 4, 32) || "ExtraBytes", descriptor };
    if (type > 30 || type + options === 0) throw corrupt(`${named.name} has the type ${type}`);
    if (type === 0) return { ...named, dtype: "uint8", width: options };
    const scaling = {
      scale: options & HAS_SCALE ? scale : [1, 1, 1],
      offset: options & HAS_OFFSET ? offset : [0, 0, 0],
    };
    const dtype = EXTRA_TYPES[(type - 1) % 10];
    return {
      ...named,
      dtype,
      ...(options & HAS_NO_DATA && { noData: noDataIn(descriptor, dtype) }),
      width: Math.ceil(type / 10),
      ...(options & (HAS_SCALE | HAS_OFFSET) && { scaling }),
    };
  });
}

/**
 * Writes the descriptor of an extra dimension, which has up to three values for each point, or more
 * if they are bytes.
 */
export function writeDescriptor(name: string, dtype: DType, width: number): Uint8Array {
  const type = width > 3 ? 0 : 1 + EXTRA_TYPES.indexOf(dtype) + 10 * (width - 1);
  const descriptor = new Uint8Array(DESCRIPTOR_BYTES);
  descriptor.set(utf8(name), 4);
  return writeStruct(descriptor, DESCRIPTOR, { type, options: type === 0 ? width : 0 });
}
