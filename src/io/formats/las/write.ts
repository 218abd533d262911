import { invalid, show } from "../../../core/errors.js";
import { joinParts, utf8, viewOf } from "../../bytes.js";
import { withWideColours } from "../../colours.js";
import { unsupported } from "../../faults.js";
import type { LasRecord } from "../../kept-headers.js";
import { moveField, writeRecords } from "../../records.js";
import type { OutgoingCloud } from "../../cloud-types.js";
import type { FileFormat } from "../../types.js";
import { fillDimensions, type FilledDimension, pointFormatFor } from "./attributes.js";
import {
  COMPRESSED,
  HEADER_SIZES,
  isExtraBytes,
  WKT_RECORD,
  writeHeader,
  writeRecord,
} from "./header.js";
import { lazRecordFor, refuseWaveforms } from "./laz-record.js";

interface Lattice {
  scale: number[];
  offset: number[];
}

/** The minimum and the maximum along each axis. */
function boundsOf({ positions, count }: OutgoingCloud): number[][] {
  return [0, 1, 2].map((axis) => {
    let [min, max] = count > 0 ? [Infinity, -Infinity] : [0, 0];
    for (let i = axis; i < positions.length; i += 3) {
      const value = positions[i];
      if (!Number.isFinite(value)) {
        throw unsupported(
          `LAS cannot hold the coordinate ${value} of point ${(i - axis) / 3}: use .ply or .pcd`,
        );
      }
      if (value < min) min = value;
      if (value > max) max = value;
    }
    return [min, max];
  });
}

const LARGEST_INTEGER = 2 ** 31 - 1;

/** The given lattice, or else the finest decimal one that spans the cloud. */
function latticeFor({ meta }: OutgoingCloud, bounds: number[][]): Lattice {
  const offset = meta.offset ?? bounds.map(([min, max]) => Math.round(min / 2 + max / 2));
  const reach = bounds.map((ends, i) => Math.max(...ends.map((end) => Math.abs(end - offset[i]))));
  const power = Math.max(-9, Math.ceil(Math.log10(Math.max(...reach) / (LARGEST_INTEGER - 1))));
  const scale = meta.scale ?? offset.map(() => Number(`1e${power}`));
  const isTriple = (values: number[]): boolean =>
    values?.length === 3 && [...values].every(Number.isFinite);
  if (!isTriple(scale) || !isTriple(offset) || scale.includes(0)) {
    throw invalid(`scale and offset need 3 numbers each, but are ${show(scale)}, ${show(offset)}`);
  }
  const axis = reach.findIndex((far, i) => Math.round(far / Math.abs(scale[i])) > LARGEST_INTEGER);
  if (axis >= 0) {
    throw unsupported(
      `${"xyz"[axis]} from ${bounds[axis].join(" to ")} does not fit LAS at the scale ` +
        `${scale[axis]} and the offset ${offset[axis]}: leave out like, or use .ply`,
    );
  }
  return { scale, offset };
}

function scatterPositions(
  block: Uint8Array,
  stride: number,
  from: OutgoingCloud["positions"],
  { scale, offset }: Lattice,
): void {
  const view = viewOf(block);
  for (let axis = 0; axis < 3; axis++) {
    const [start, step] = [offset[axis], scale[axis]];
    for (let at = 4 * axis, i = axis; at < block.length; at += stride, i += 3) {
      // Math.round branches on the fraction, which no processor can predict.
      view.setInt32(at, Math.floor((from[i] - start) / step + 0.5), true);
    }
  }
}

function scatterBits(
  block: Uint8Array,
  stride: number,
  field: FilledDimension,
  first: number,
): void {
  const [values, shift] = [field.data as Uint8Array, field.bits![0]];
  for (let at = field.offset, i = first; at < block.length; at += stride) {
    block[at] |= values[i++] << shift;
  }
}

function countReturns(dimensions: FilledDimension[]): number[] {
  const numbers = dimensions.find(({ name }) => name === "return_number")!.data as Uint8Array;
  const counts = Array<number>(16).fill(0);
  for (let i = 0; i < numbers.length; i++) counts[numbers[i]]++;
  return counts.slice(1);
}

async function recordsFor(
  { meta }: OutgoingCloud,
  dimensions: FilledDimension[],
): Promise<LasRecord[]> {
  const records = meta.las?.records.filter((record) => !isExtraBytes(record)) ?? [];
  if (!meta.las && meta.crs) {
    if (!meta.crs.includes("[")) throw invalid(`LAS needs meta.crs as WKT, not ${show(meta.crs)}`);
    records.push({ ...WKT_RECORD, description: "WKT", body: utf8(`${meta.crs}\0`) });
  }
  const body = await joinParts(dimensions.flatMap(({ descriptor }) => descriptor ?? []));
  const extraBytes = { user: "LASF_Spec", id: 4, description: "Extra bytes", body };
  return body.length > 0 ? [...records, extraBytes] : records;
}

const [INTERNAL_WAVEFORMS, CRS_IS_WKT] = [2, 16];

export async function* writeCloud(
  given: OutgoingCloud,
  format: FileFormat,
): AsyncGenerator<Uint8Array> {
  const isCompressed = format.name === "laz";
  const cloud = { ...given, attributes: withWideColours(given) };
  const { count, positions, meta } = cloud;
  const bounds = boundsOf(cloud);
  const lattice = latticeFor(cloud, bounds);
  const pointFormat = pointFormatFor(cloud);
  const { dimensions, stride } = fillDimensions(cloud, pointFormat);
  const records = await recordsFor(cloud, dimensions);
  if (isCompressed) {
    refuseWaveforms(pointFormat, "written: use .las");
    records.push(lazRecordFor({ pointFormat, stride }));
  }
  const isLong = ({ body }: LasRecord): boolean => body.length > 0xffff;
  const [short, long] = [records.filter((record) => !isLong(record)), records.filter(isLong)];
  const shortParts = short.flatMap((record) => writeRecord(record, false));

  // Versions 1.0 and 1.1 lie as 1.2 does, which more programs open. PDAL sees extra bytes only in 1.4.
  const isNewest =
    pointFormat > 5 || long.length > 0 || (isCompressed && records.some(isExtraBytes));
  const needed = isNewest ? 4 : pointFormat > 3 ? 3 : 2;
  const minor = Math.min(4, Math.max(needed, Number(meta.version?.split(".")[1]) || 0));
  const headerSize = HEADER_SIZES[minor];
  const pointsOffset = shortParts.reduce((size, part) => size + part.length, headerSize);
  const returns = countReturns(dimensions);
  const onLattice = (value: number, axis: number): number =>
    Math.round((value - lattice.offset[axis]) / lattice.scale[axis]) * lattice.scale[axis] +
    lattice.offset[axis];
  const fill = (block: Uint8Array, first: number): void => {
    scatterPositions(block, stride, positions.subarray(3 * first), lattice);
    for (const field of dimensions) {
      if (field.bits) scatterBits(block, stride, field, first);
      else moveField("scatter", block, stride, field, first);
    }
  };
  const layout = { pointFormat, stride, count, pointsOffset };
  const compressed = isCompressed
    ? await (await import("./laz-write.js")).compressPoints(layout, cloud.threads, fill)
    : undefined;
  const pointBytes = compressed?.reduce((sum, { length }) => sum + length, 0) ?? count * stride;
  const { fileSourceId = 0, projectId = [], created = [], globalEncoding } = meta.las ?? {};
  yield writeHeader({
    ...lattice,
    fileSourceId,
    projectId,
    created,
    globalEncoding: (globalEncoding ?? CRS_IS_WKT) & ~INTERNAL_WAVEFORMS,
    version: [1, minor],
    headerSize,
    pointsOffset,
    recordCount: short.length,
    pointFormat: pointFormat + (isCompressed ? COMPRESSED : 0),
    stride,
    legacyCount: pointFormat > 5 ? 0 : count,
    legacyReturns: pointFormat > 5 ? [] : returns.slice(0, 5),
    bounds: bounds.flatMap(([min, max], axis) => [onLattice(max, axis), onLattice(min, axis)]),
    extendedOffset: long.length > 0 ? pointsOffset + pointBytes : 0,
    extendedCount: long.length,
    count,
    returns,
  });
  yield* shortParts;
  yield* compressed ?? writeRecords([], stride, count, fill);
  yield* long.flatMap((record) => writeRecord(record, true));
}
