// pako does not document its checksum, so package.json pins its exact version. No other dependency
// has a synchronous CRC-32 that also runs in a browser.
// @ts-expect-error: this module has no types.
import crc32 from "pako/lib/zlib/crc32.js";

/** The CRC of a chunk's type and body, as a signed integer. */
export function checksumOf(bytes: Uint8Array): number {
  return crc32(0, bytes, bytes.length, 0) as number;
}
