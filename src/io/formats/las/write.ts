import { forRanges, totalOf } from "../../../cpu/loops.js";
import { joinParts } from "../../binary/bytes.js";
import { withWideColours } from "../../cloud/colours.js";
import { CRS_IS_WKT, crsRecordsOf, withCrsRecords } from "../../crs/records.js";
import type { LasHeader, LasRecord } from "../../kept-headers.js";
import type { OutgoingCloud } from "../../cloud-types.js";
import type { FileFormat } from "../../types.js";
import { fillDimensions, type FilledDimension, pointFormatFor } from "./attributes.js";
import { COMPRESSED, HEADER_SIZES, isExtraBytes, writeHeader, writeRecord } from "./header.js";
import { boundsOf, finitePointsOf, latticeFor } from "./lattice.js";
import { lazRecordFor, refuseWaveforms } from "./laz-record.js";
import { compressPoints } from "./laz-write.js";
import { writePlainRecords } from "./plain-records.js";

function countInRange(first: number, end: number, numbers: Uint8Array): Uint32Array {
  const counts = new Uint32Array(16);
  for (let point = first; point < end; point++) counts[numbers[point]]++;
  return counts;
}

function countReturns(dimensions: FilledDimension[]): number[] {
  const numbers = dimensions.find(({ name }) => name === "return_number")!.data as Uint8Array;
  const counts = forRanges(numbers.length, countInRange, numbers);
  return Array.from({ length: 15 }, (_, at) => totalOf(counts, at + 1));
}

/** The header that the cloud was read with, and its CRS. */
function keptHeaderOf({ meta }: OutgoingCloud): LasHeader {
  const records = crsRecordsOf(meta);
  const isUnchanged = meta.las && records.every((record) => meta.las!.records.includes(record));
  return isUnchanged ? meta.las! : withCrsRecords(meta.las, records);
}

function timeRangeOf(dimensions: FilledDimension[]): number[] {
  const times = (dimensions.find(({ name }) => name === "gps_time")?.data ?? []) as number[];
  let [latest, earliest] = [times[0] ?? 0, times[0] ?? 0];
  for (const time of times) [latest, earliest] = [Math.max(latest, time), Math.min(earliest, time)];
  return [latest, earliest];
}

async function recordsFor(kept: LasHeader, dimensions: FilledDimension[]): Promise<LasRecord[]> {
  const records = kept.records.filter((record) => !isExtraBytes(record));
  const body = await joinParts(dimensions.flatMap(({ descriptor }) => descriptor ?? []));
  const extraBytes = { user: "LASF_Spec", id: 4, description: "Extra bytes", body };
  return body.length > 0 ? [...records, extraBytes] : records;
}

const [INTERNAL_WAVEFORMS, HAS_TIME_OFFSET] = [2, 64];

export async function* writeCloud(
  given: OutgoingCloud,
  format: FileFormat,
): AsyncGenerator<Uint8Array> {
  const bounds = boundsOf(given);
  if (!bounds) return yield* writeCloud(finitePointsOf(given), format);
  const isCompressed = format.name === "laz";
  const cloud = { ...given, attributes: withWideColours(given) };
  const { count, positions, meta } = cloud;
  const lattice = latticeFor(cloud, bounds);
  const pointFormat = pointFormatFor(cloud);
  const { dimensions, stride } = fillDimensions(cloud, pointFormat);
  const kept = keptHeaderOf(cloud);
  const records = await recordsFor(kept, dimensions);
  if (isCompressed) {
    refuseWaveforms(pointFormat, "written: use .las");
    records.push(lazRecordFor({ pointFormat, stride }));
  }
  const isLong = ({ body }: LasRecord): boolean => body.length > 0xffff;
  const [short, long] = [records.filter((record) => !isLong(record)), records.filter(isLong)];
  const shortParts = short.flatMap((record) => writeRecord(record, { isExtended: false }));

  // Versions 1.0 and 1.1 have the layout of 1.2, which more programs open. PDAL sees extra bytes
  // only in 1.4.
  const isNewest =
    pointFormat > 5 || long.length > 0 || (isCompressed && records.some(isExtraBytes));
  const needed = isNewest ? 4 : pointFormat > 3 ? 3 : 2;
  const { fileSourceId, projectId, created, globalEncoding, timeOffset = 0 } = kept;
  // Few programs open 1.5, so it is written only where the times need its offset.
  const minor =
    globalEncoding & HAS_TIME_OFFSET && timeOffset > 0
      ? 5
      : Math.min(4, Math.max(needed, Number(meta.version?.split(".")[1]) || 0));
  const unusedBits =
    INTERNAL_WAVEFORMS | (minor < 4 ? CRS_IS_WKT : 0) | (minor < 5 ? HAS_TIME_OFFSET : 0);
  const headerSize = HEADER_SIZES[minor];
  const pointsOffset = shortParts.reduce((size, part) => size + part.length, headerSize);
  const returns = countReturns(dimensions);
  const onLattice = (value: number, axis: number): number =>
    Math.round((value - lattice.offset[axis]) / lattice.scale[axis]) * lattice.scale[axis] +
    lattice.offset[axis];
  const columns = { positions, lattice, fields: dimensions };
  const layout = { pointFormat, stride, count, pointsOffset };
  const compressed = isCompressed
    ? await compressPoints(layout, columns, cloud.threads)
    : undefined;
  const pointBytes = compressed?.reduce((sum, { length }) => sum + length, 0) ?? count * stride;
  yield writeHeader({
    ...lattice,
    fileSourceId,
    projectId,
    created,
    globalEncoding: globalEncoding & ~unusedBits,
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
    times: minor === 5 ? timeRangeOf(dimensions) : [],
    timeOffset,
  });
  yield* shortParts;
  yield* compressed ?? writePlainRecords(layout, columns, cloud.threads);
  yield* long.flatMap((record) => writeRecord(record, { isExtended: true }));
}
