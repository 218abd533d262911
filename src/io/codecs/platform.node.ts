import { pipeline } from "node:stream";
import zlib from "node:zlib";
import { corrupt } from "../faults.js";
import { BLOCK_BYTES } from "../binary/source.js";
import { unpackDeflate as unpackStart } from "./deflate.js";
import type { PlatformCodecs } from "./platform.js";

/**
 * On labels this level is 2.5 times as fast as zlib's default of 6, and the files are 30% larger.
 */
const LEVEL = 5;

export const codecs: PlatformCodecs = {
  unpackDeflate(pieces, size, raw = false) {
    const options = {
      maxOutputLength: Math.max(size, 1),
      chunkSize: Math.max(Math.min(size + 1, 2 ** 30), zlib.constants.Z_MIN_CHUNK),
      finishFlush: zlib.constants.Z_SYNC_FLUSH,
    };
    try {
      const packed = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
      const bytes = (raw ? zlib.inflateRawSync : zlib.inflateSync)(packed, options);
      // Node places a short result inside a pool that several buffers share, so it is copied out.
      return size < Buffer.poolSize
        ? new Uint8Array(bytes).subarray(0, size)
        : new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    } catch (error) {
      // zlib fails if there is more data than the declared size, but the excess should only be
      // ignored.
      if (error instanceof RangeError) return unpackStart(pieces, size, raw);
      throw corrupt(`the compressed data is damaged (${(error as Error).message})`);
    }
  },
  async *inflate(parts, wrapping) {
    const create = wrapping === "gzip" ? zlib.createGunzip : zlib.createInflate;
    const options = { chunkSize: BLOCK_BYTES, highWaterMark: 4 * BLOCK_BYTES };
    // A failure reaches the reader of the stream.
    yield* pipeline(parts, create(options), () => {});
  },
  deflate: (bytes) => new Uint8Array(zlib.deflateSync(bytes, { level: LEVEL })),
  deflateBlock({ bytes, wrapping }) {
    const flushed = {
      level: LEVEL,
      finishFlush: zlib.constants.Z_SYNC_FLUSH,
      chunkSize: BLOCK_BYTES >> 3,
    };
    // Before version 20.15, Node computes a checksum only as a stream's trailer. So this makes an
    // uncompressed stream and reads its trailer.
    const stored = { level: 0, chunkSize: bytes.length + BLOCK_BYTES / 256 };
    const whole = (wrapping === "gzip" ? zlib.gzipSync : zlib.deflateSync)(bytes, stored);
    return [
      new Uint8Array(zlib.deflateRawSync(bytes, flushed)),
      wrapping === "gzip"
        ? whole.readUInt32LE(whole.length - 8)
        : whole.readUInt32BE(whole.length - 4),
    ];
  },
};
