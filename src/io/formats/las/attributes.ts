// Where each attribute goes in a LAS point: in a standard field if it fits one, else in extra bytes.
import { forRanges } from "../../../cpu/loops.js";
import {
  allocate,
  bytesOf,
  dtypeOf,
  isBigInt,
  isFloat,
  type TypedArray,
} from "../../../core/dtype.js";
import { type Column, scalarColumns, widthOf, withNames } from "../../cloud/columns.js";
import { crsRecordsOf, hasOnlyGeoKeys } from "../../crs/records.js";
import { unsupported } from "../../faults.js";
import type { OutgoingCloud } from "../../cloud-types.js";
import {
  type Dimension,
  endOf,
  parseDescriptors,
  standardDimensions,
  writeDescriptor,
} from "./dimensions.js";
import { isExtraBytes } from "./header.js";
import { scaled, scalingOf } from "./scaling.js";

export type FilledDimension = Dimension & { data: TypedArray };

function plainName(name: string): string {
  return name.toLowerCase().replace(/^scalar_|[_ ]/g, "");
}

function bitsInUse(values: Uint8Array): number {
  return forRanges(values.length, bitsInRange, values).reduce((all, own) => all | own[0], 0);
}

function bitsInRange(first: number, end: number, values: Uint8Array): number[] {
  let all = 0;
  for (let at = first; at < end; at++) all |= values[at];
  return [all];
}

/** Returns `values` as a dimension would store them, if that is lossless. */
function storeExactly(
  values: TypedArray,
  { dtype, width, bits, scaling, noData }: Omit<Dimension, "offset">,
  count: number,
): TypedArray | undefined {
  if (values.length !== count * width) return undefined;
  if (dtypeOf(values) === dtype && !scaling && !(noData && isFloat(dtype))) {
    return !bits || bitsInUse(values as Uint8Array) < 2 ** bits[1] ? values : undefined;
  }
  if (isBigInt(dtype) || isBigInt(dtypeOf(values))) return undefined;
  const stored = allocate(dtype, values.length) as Float64Array;
  const limit = bits ? 2 ** bits[1] : Infinity;
  for (let part = 0; part < width; part++) {
    const [scale, offset] = [scaling?.scale[part] ?? 1, scaling?.offset[part] ?? 0];
    const [factors, none] = [scalingOf(scale, offset), noData?.[part]];
    for (let i = part; i < stored.length; i += width) {
      const value = values[i] as number;
      if (none !== undefined && Number.isNaN(value)) {
        stored[i] = none;
        continue;
      }
      stored[i] = scaling ? Math.round((value - offset) / scale) : value;
      const readBack = scaling ? scaled(stored[i], factors) : stored[i];
      if (readBack !== value || stored[i] >= limit || stored[i] === none) return undefined;
    }
  }
  return stored;
}

/**
 * Extended formats hold every classification, so a cloud from elsewhere gets one of those. They need
 * a CRS as WKT, though, so a cloud that has only GeoTIFF's keys gets an older format if it fits one.
 */
export function pointFormatFor({ attributes, meta, count }: OutgoingCloud): number {
  if (meta.pointFormat !== undefined) return meta.pointFormat;
  const byName = new Map(
    Object.entries(attributes).map(([name, values]) => [plainName(name), values]),
  );
  const fits = (dimension: Dimension): boolean => {
    const values = dimension.bits && byName.get(plainName(dimension.name));
    return !values || !!storeExactly(values, dimension, count);
  };
  if (byName.has("nir")) return 8;
  if (hasOnlyGeoKeys(crsRecordsOf(meta)) && standardDimensions(0).every(fits))
    return Number(byName.has("gpstime")) + 2 * Number(byName.has("red"));
  return byName.has("red") ? 7 : 6;
}

const LONGEST_NAME = 32;

function extraDimensions(
  columns: Column[],
  { count, meta }: OutgoingCloud,
  taken: string[],
): Omit<FilledDimension, "offset">[] {
  const earlier = parseDescriptors(meta.las?.records.find(isExtraBytes)?.body ?? new Uint8Array(0));
  const parts = columns.flatMap((column) => {
    const width = widthOf(column[1], count);
    const isWhole = width <= 3 || (dtypeOf(column[1]) === "uint8" && width < 256);
    return isWhole ? [column] : scalarColumns(column, count);
  });
  const rename = (name: string): string => {
    const free = (taken.includes(name) ? `${name}_extra` : name).replace(/[^ -~]/g, "_");
    return free.length > LONGEST_NAME ? free.slice(0, LONGEST_NAME - 3) : free;
  };
  return withNames(parts, rename).map(([name, values]) => {
    const same = earlier.find((dimension) => dimension.name === name);
    const stored = same && (same.scaling || same.noData || same.dtype === dtypeOf(values));
    const data = stored && storeExactly(values, same, count);
    if (data) return { ...same, data };
    const [dtype, width] = [dtypeOf(values), widthOf(values, count)];
    return { name, dtype, width, data: values, descriptor: writeDescriptor(name, dtype, width) };
  });
}

export function fillDimensions(
  cloud: OutgoingCloud,
  pointFormat: number,
): { dimensions: FilledDimension[]; stride: number } {
  const standard = standardDimensions(pointFormat);
  const left = new Map(Object.entries(cloud.attributes));
  const dimensions = standard.flatMap((dimension): FilledDimension[] => {
    const name = left.has(dimension.name)
      ? dimension.name
      : [...left.keys()].find((other) => plainName(other) === plainName(dimension.name));
    const data = name && storeExactly(left.get(name)!, dimension, cloud.count);
    if (data) left.delete(name);
    if (data) return [{ ...dimension, data }];
    // "Return 0 of 0" is not valid LAS, so a point without returns is written as return 1 of 1.
    const isReturn = /^(return_number|number_of_returns)$/.test(dimension.name);
    return isReturn ? [{ ...dimension, data: allocate("uint8", cloud.count).fill(1) }] : [];
  });
  let stride = endOf(standard);
  const taken = standard.map(({ name }) => name);
  for (const extra of extraDimensions([...left], cloud, taken)) {
    dimensions.push({ ...extra, offset: stride });
    stride += extra.width * bytesOf(extra.dtype);
  }
  if (dimensions.length > 340) throw unsupported("there are too many attributes for LAS: use .ply");
  return { dimensions, stride };
}
