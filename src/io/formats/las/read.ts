import { allocate, isBigInt, type TypedArray } from "../../../core/dtype.js";
import { invalid } from "../../../core/errors.js";
import { viewOf } from "../../binary/bytes.js";
import { checkPointCount, type Column, toAttributes } from "../../cloud/columns.js";
import { crsFactsOf } from "../../crs/records.js";
import { corrupt } from "../../faults.js";
import { layOut, moveField, recordBlocks } from "../../cloud/records.js";
import { checkRange, type ByteSource } from "../../binary/source.js";
import type { CloudFile, ReadCloudOptions } from "../../cloud-types.js";
import { type Dimension, endOf, parseDescriptors, standardDimensions } from "./dimensions.js";
import { describesCompression, type Header, isExtraBytes, readHeader } from "./header.js";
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

function gatherPositions(block: Uint8Array, header: Header, to: Float64Array): void {
  const view = viewOf(block);
  const { stride } = header;
  const [scaleX, scaleY, scaleZ] = header.scale;
  const [offsetX, offsetY, offsetZ] = header.offset;
  for (let i = 0, at = 0; i < to.length; i += 3, at += stride) {
    to[i] = view.getInt32(at, true) * scaleX + offsetX;
    to[i + 1] = view.getInt32(at + 4, true) * scaleY + offsetY;
    to[i + 2] = view.getInt32(at + 8, true) * scaleZ + offsetZ;
  }
}

function gatherBits(block: Uint8Array, stride: number, dimension: Dimension, to: Uint8Array): void {
  const [shift, count] = dimension.bits!;
  const mask = (1 << count) - 1;
  for (let i = 0, at = dimension.offset; i < to.length; i++, at += stride) {
    to[i] = (block[at] >> shift) & mask;
  }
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

/**
 * Checks the file, and returns a function that calls `take` with the point records, a block at a
 * time.
 */
async function openBlocks(
  source: ByteSource,
  header: Header,
  threads: number | undefined,
): Promise<(take: (block: Uint8Array) => void) => Promise<void>> {
  if (header.isCompressed) return (await import("./laz-read.js")).openLaz(source, header, threads);
  const { count, stride, pointsOffset } = header;
  checkRange(source, pointsOffset, count * stride);
  return async (take) => {
    for await (const block of recordBlocks(source, { offset: pointsOffset, count, stride })) {
      take(block);
    }
  };
}

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  if (options.coordinates) {
    throw invalid((name) => `LAS has x, y and z of its own: leave out ${name("coordinates")}`);
  }
  const header = await readHeader(source);
  const { stride, scale, offset, pointFormat } = header;
  const count = checkPointCount(header.count);
  const dimensions = dimensionsOf(header);
  options.onHeader?.({ shape: [count, 3], dtype: "float64" });
  const forEachBlock = await openBlocks(source, header, options.threads);

  const positions = allocate("float64", 3 * count);
  const fields = dimensions.map((dimension) => ({
    ...dimension,
    data: allocate(dimension.dtype, count * dimension.width),
  }));
  let first = 0;
  await forEachBlock((block) => {
    const end = first + block.length / stride;
    gatherPositions(block, header, positions.subarray(3 * first, 3 * end));
    for (const field of fields) {
      if (!field.bits) moveField("gather", block, stride, field, first);
      else gatherBits(block, stride, field, field.data.subarray(first, end) as Uint8Array);
    }
    first = end;
  });

  const columns = fields.map((field): Column => [field.name, valuesOf(field.data, field)]);
  const { fileSourceId, globalEncoding, projectId, created, timeOffset } = header;
  const records = header.records.filter((record) => !describesCompression(record));
  const meta = {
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
  return { positions, attributes: toAttributes(columns), meta };
}
