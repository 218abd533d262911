import { allocate, isBigInt, type TypedArray } from "../../../core/dtype.js";
import { invalid } from "../../../core/errors.js";
import { AXIS_NAMES, checkPointCount, isWanted, withUniqueNames } from "../../cloud/columns.js";
import { crsFactsOf } from "../../crs/records.js";
import { corrupt } from "../../faults.js";
import { allocatorFor, layOut } from "../../cloud/records.js";
import { checkRange, type ByteSource } from "../../binary/source.js";
import type { CloudFile, CloudMeta, ReadCloudOptions } from "../../cloud-types.js";
import { type Dimension, endOf, parseDescriptors, standardDimensions } from "./dimensions.js";
import { describesCompression, type Header, isExtraBytes, readHeader } from "./header.js";
import { openLaz } from "./laz-read.js";
import { readPlainRecords } from "./plain-records.js";
import type { PointColumns } from "./point-columns.js";
import { scaled, scalingOf } from "./scaling.js";

function dimensionsOf({ pointFormat, stride, records }: Header): Dimension[] {
  const standard = standardDimensions(pointFormat);
  const start = endOf(standard);
  const described = parseDescriptors(records.find(isExtraBytes)?.body ?? new Uint8Array(0));
  // Some programs drop the extra bytes and leave their description behind.
  const extra = layOut(stride === start ? [] : described);
  const rest = stride - start - extra.stride;
  if (rest < 0) throw corrupt(`a point has ${stride} bytes, and its fields need ${stride - rest}`);
  const unnamed = {
    name: "ExtraBytes",
    dtype: "uint8",
    width: rest,
    offset: stride - rest,
  } as const;
  return [
    ...standard,
    ...extra.types.map((type) => ({ ...type, offset: start + type.offset })),
    ...(rest > 0 ? [unnamed] : []),
  ];
}

/** Whether some values are no-data, and float64 would hold all the others. */
function needsNaN(stored: TypedArray, { noData, width, dtype }: Dimension): boolean {
  let found = false;
  for (let i = 0; noData && i < stored.length; i++) {
    const value = Number(stored[i]);
    if (value === noData[i % width]) found = true;
    else if (isBigInt(dtype) && !Number.isSafeInteger(value)) return false;
  }
  return found;
}

/** Applies an extra dimension's scale and offset, and gives NaN for its no-data value. */
function valuesOf(stored: TypedArray, dimension: Dimension): TypedArray {
  const { scaling, noData, width, dtype } = dimension;
  if (!scaling && !needsNaN(stored, dimension)) return stored;
  const values = allocate(dtype === "float32" && !scaling ? dtype : "float64", stored.length);
  for (let part = 0; part < width; part++) {
    const factors = scalingOf(scaling?.scale[part] ?? 1, scaling?.offset[part] ?? 0);
    const none = noData?.[part] ?? NaN;
    for (let i = part; i < values.length; i += width) {
      const value = Number(stored[i]);
      values[i] = value === none ? NaN : scaled(value, factors);
    }
  }
  return values;
}

/** Checks the file, and returns a function that reads its points into columns. */
async function openPoints(
  source: ByteSource,
  header: Header,
  threads: number | undefined,
): Promise<(columns: PointColumns) => Promise<void>> {
  if (header.isCompressed) return openLaz(source, header, threads);
  checkRange(source, header.pointsOffset, header.count * header.stride);
  return (columns) => readPlainRecords(source, header, columns, threads);
}

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  if (options.coordinates) {
    throw invalid((name) => `LAS has x, y and z of its own: leave out ${name("coordinates")}`);
  }
  const header = await readHeader(source);
  const { scale, offset } = header;
  const count = checkPointCount(header.count);
  const named = dimensionsOf(header).map((one): [string, Dimension] => [one.name, one]);
  const wanted = withUniqueNames(named, AXIS_NAMES).filter(([name]) => isWanted(name, options));
  options.onHeader?.({ shape: [count, 3], dtype: "float64" });
  const readPoints = await openPoints(source, header, options.threads);

  const create = allocatorFor(count, options);
  const positions = create("float64", 3 * count);
  const fields = wanted.map(([name, dimension]) => ({
    ...dimension,
    name,
    data: create(dimension.dtype, count * dimension.width),
  }));
  await readPoints({ positions, lattice: { scale, offset }, fields });

  const attributes = Object.fromEntries(
    fields.map((field) => [field.name, valuesOf(field.data, field)]),
  );
  return { positions, attributes, meta: metaOf(header) };
}

export function metaOf(header: Header): CloudMeta {
  const { scale, offset, pointFormat } = header;
  const { fileSourceId, globalEncoding, projectId, created, timeOffset } = header;
  const records = header.records.filter((record) => !describesCompression(record));
  return {
    format: header.isCompressed ? "laz" : "las",
    version: header.version.join("."),
    pointFormat,
    scale,
    offset,
    ...crsFactsOf(records),
    las: {
      fileSourceId,
      globalEncoding,
      projectId,
      created,
      records,
      ...(timeOffset > 0 && { timeOffset }),
    },
  };
}
