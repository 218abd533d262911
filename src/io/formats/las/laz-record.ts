// The record in which a LAZ file says how it is compressed.
import { viewOf } from "../../binary/bytes.js";
import { corrupt, unsupported } from "../../faults.js";
import type { LasRecord } from "../../kept-headers.js";
import { readStruct, setValues, writeStruct } from "../../binary/struct.js";
import { endOf, hasWaveform, standardDimensions } from "./dimensions.js";
import { describesCompression, type Header, LAZ_RECORD } from "./header.js";

export type RecordLayout = Pick<Header, "pointFormat" | "stride">;

const FIELDS = {
  compressor: [0, "uint16"],
  version: [4, "uint8", 2],
  chunkPoints: [12, "uint32"],
  /** The count and the place of some records that no writer uses, both -1. */
  unused: [16, "int32", 4],
  itemCount: [32, "uint16"],
} as const;
const ITEMS_OFFSET = 34;

const COMPRESSORS = { unchunked: 1, chunked: 2, layered: 3 };
/** The chunk size that other writers use. Smaller chunks compress less well. */
export const CHUNK_POINTS = 50_000;
/** This chunk size means that the chunk table lists the size of each chunk. */
export const VARYING_CHUNKS = 0xffffffff;

/** The parts of a record, each as its type, its bytes and the version of its compression. */
function itemsOf({ pointFormat, stride }: RecordLayout): number[] {
  const extra = stride - endOf(standardDimensions(pointFormat));
  const items =
    pointFormat < 6
      ? [
          [6, 20, 2],
          pointFormat & 1 && [7, 8, 2],
          pointFormat & 2 && [8, 6, 2],
          extra && [0, extra, 2],
        ]
      : [[10, 30, 3], [0, [11, 6, 3], [12, 8, 3]][pointFormat - 6], extra && [14, extra, 3]];
  return items.flatMap((item) => item || []);
}

export function refuseWaveforms(pointFormat: number, remedy: string): void {
  if (hasWaveform(pointFormat)) {
    throw unsupported(`LAZ with waveforms (point format ${pointFormat}) is not ${remedy}`);
  }
}

export function lazRecordFor(layout: RecordLayout): LasRecord {
  const items = itemsOf(layout);
  const body = writeStruct(new Uint8Array(ITEMS_OFFSET + 2 * items.length), FIELDS, {
    compressor: layout.pointFormat < 6 ? COMPRESSORS.chunked : COMPRESSORS.layered,
    version: [3, 4],
    chunkPoints: CHUNK_POINTS,
    unused: [-1, -1, -1, -1],
    itemCount: items.length / 3,
  });
  setValues(body, ITEMS_OFFSET, "uint16", items);
  return { ...LAZ_RECORD, description: "vicinal", body };
}

/**
 * Returns the number of points in a chunk. Throws for any compression but the one that current
 * writers use.
 */
export function chunkPointsOf(header: Header): number {
  const body = header.records.find(describesCompression)?.body;
  if (!body || body.length < ITEMS_OFFSET + 6)
    throw corrupt("it does not describe its compression");
  const { compressor, chunkPoints } = readStruct(body, FIELDS);
  const items = Array.from({ length: (body.length - ITEMS_OFFSET) >> 1 }, (_, at) =>
    viewOf(body).getUint16(ITEMS_OFFSET + 2 * at, true),
  );
  if (compressor === COMPRESSORS.unchunked || items[2] < 2) {
    throw unsupported(
      "LAZ from a LASzip older than 2.0 is not read: compress it again, or unpack it to LAS",
    );
  }
  if (itemsOf(header).some((number, at) => number !== items[at])) {
    throw unsupported(
      `LAZ of point format ${header.pointFormat} with the items ${items.slice(0, 15).join(" ")} ` +
        "is not read: unpack it to LAS",
    );
  }
  // Some writers mark chunks of varying sizes with 0.
  return chunkPoints || VARYING_CHUNKS;
}
