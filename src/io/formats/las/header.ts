// The LAS header and its variable-length records.
import { paddedText, utf8 } from "../../binary/bytes.js";
import { corrupt, unsupported } from "../../faults.js";
import type { LasRecord } from "../../kept-headers.js";
import { checkRange, readRange, readUpTo, type ByteSource } from "../../binary/source.js";
import { readStruct, setValues, type Values, writeStruct } from "../../binary/struct.js";

export const HEADER = {
  fileSourceId: [4, "uint16"],
  globalEncoding: [6, "uint16"],
  projectId: [8, "uint8", 16],
  version: [24, "uint8", 2],
  created: [90, "uint16", 2],
  headerSize: [94, "uint16"],
  pointsOffset: [96, "uint32"],
  recordCount: [100, "uint32"],
  pointFormat: [104, "uint8"],
  stride: [105, "uint16"],
  legacyCount: [107, "uint32"],
  legacyReturns: [111, "uint32", 5],
  scale: [131, "float64", 3],
  offset: [155, "float64", 3],
  /** The maximum and then the minimum of x, of y and of z. */
  bounds: [179, "float64", 6],
  extendedOffset: [235, "uint64"],
  extendedCount: [243, "uint32"],
  count: [247, "uint64"],
  returns: [255, "uint64", 15],
  /** The latest and the earliest GPS time. */
  times: [375, "float64", 2],
  timeOffset: [391, "uint16"],
} as const;

/** The size of the header in each minor version. */
export const HEADER_SIZES = [227, 227, 227, 235, 375, 393];

function isRecord(record: LasRecord, user: string, id: number): boolean {
  return record.user === user && record.id === id;
}

export function isExtraBytes(record: LasRecord): boolean {
  return isRecord(record, "LASF_Spec", 4);
}

export const LAZ_RECORD = { user: "laszip encoded", id: 22204 };
/** A LAZ file sets this bit in its point format. */
export const COMPRESSED = 0x80;

export function describesCompression({ user }: LasRecord): boolean {
  return user === LAZ_RECORD.user;
}

/**
 * Whether a record is kept for writing. Those about the points' order or their waveforms would be
 * wrong in a new file, and may be large.
 */
function carriesOver({ user, id }: Pick<LasRecord, "user" | "id">): boolean {
  const isIndex = user === "copc" || (user === "LAStools" && id === 30);
  return !isIndex && !(user === "LASF_Spec" && id === 65535);
}

async function readRecords(
  source: ByteSource,
  start: number,
  count: number,
  { isExtended }: { isExtended: boolean },
): Promise<LasRecord[]> {
  const headSize = isExtended ? 60 : 54;
  if (count > 0) checkRange(source, start, count * headSize);
  const records: LasRecord[] = [];
  for (let i = 0, at = start; i < count; i++) {
    const head = await readRange(source, at, headSize);
    const { id, length } = readStruct(head, {
      id: [18, "uint16"],
      length: [20, isExtended ? "uint64" : "uint16"],
    });
    const user = paddedText(head, 2, 16);
    const description = paddedText(head, headSize - 32, 32);
    checkRange(source, at + headSize, length);
    if (carriesOver({ user, id })) {
      records.push({ user, id, description, body: await readRange(source, at + headSize, length) });
    }
    at += headSize + length;
  }
  return records;
}

export function writeRecord(
  record: LasRecord,
  { isExtended }: { isExtended: boolean },
): Uint8Array[] {
  const head = new Uint8Array(isExtended ? 60 : 54);
  head.set(utf8(record.user).subarray(0, 16), 2);
  setValues(head, 18, "uint16", [record.id]);
  setValues(head, 20, isExtended ? "uint64" : "uint16", [record.body.length]);
  head.set(utf8(record.description).subarray(0, 32), head.length - 32);
  return [head, record.body];
}

export type Header = Values<typeof HEADER> & { isCompressed: boolean; records: LasRecord[] };

export async function readHeader(source: ByteSource): Promise<Header> {
  const bytes = new Uint8Array(HEADER_SIZES[5]);
  bytes.set(await readUpTo(source, 0, bytes.length));
  if (paddedText(bytes, 0, 4) !== "LASF") throw corrupt("it does not begin as LAS");
  checkRange(source, 0, HEADER_SIZES[0]);
  const [major, minor] = bytes.subarray(HEADER.version[0]);
  if (major !== 1 || minor > 5) {
    throw unsupported(`LAS ${major}.${minor} is not read: save it as 1.0 to 1.5`);
  }
  const header = readStruct(bytes.fill(0, HEADER_SIZES[minor]), HEADER);
  const { scale, offset, headerSize, pointsOffset } = header;
  if (headerSize < HEADER_SIZES[minor] || pointsOffset < headerSize) {
    throw corrupt(`the header takes ${headerSize} bytes, and the points begin at ${pointsOffset}`);
  }
  if (![...scale, ...offset].every(Number.isFinite) || scale.includes(0)) {
    throw corrupt(`the header gives the scale ${scale.join(", ")} and offset ${offset.join(", ")}`);
  }
  checkRange(source, 0, pointsOffset);
  return {
    ...header,
    count: header.count || header.legacyCount,
    pointFormat: header.pointFormat & 0x3f,
    isCompressed: header.pointFormat >= COMPRESSED,
    records: [
      ...(await readRecords(source, headerSize, header.recordCount, { isExtended: false })),
      ...(await readRecords(source, header.extendedOffset, header.extendedCount, {
        isExtended: true,
      })),
    ],
  };
}

export function writeHeader(values: Values<typeof HEADER>): Uint8Array {
  const bytes = writeStruct(new Uint8Array(HEADER_SIZES[5]), HEADER, values);
  bytes.set(utf8("LASF"));
  bytes.set(utf8("PROCESSING"), 26);
  bytes.set(utf8("vicinal"), 58);
  return bytes.subarray(0, values.headerSize);
}
