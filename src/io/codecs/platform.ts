import type { Parts } from "../types.js";

export type Wrapping = "gzip" | "deflate";

/** The Deflate functions, which Node and browsers implement differently. */
export interface PlatformCodecs {
  /** Inflates a zlib stream, or bare Deflate data if `raw` is set, and stops after `size` bytes. */
  unpackDeflate(pieces: readonly Uint8Array[], size: number, raw?: boolean): Uint8Array;
  inflate(parts: Parts, wrapping: Wrapping): AsyncGenerator<Uint8Array>;
  /** Compresses the bytes into a complete zlib stream. */
  deflate(bytes: Uint8Array): Uint8Array | Promise<Uint8Array>;
  /**
   * Only Node has this. It returns bare Deflate data that another block can follow, and the
   * checksum of the input that the wrapping needs.
   */
  deflateBlock?(block: { bytes: Uint8Array; wrapping: Wrapping }): [Uint8Array, number];
}
