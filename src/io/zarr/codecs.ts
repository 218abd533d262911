// Keeps zarrita's decompressors to the size that a chunk's shape declares, and verifies checksums.
import * as zarr from "zarrita";
import { ARRAY_TYPES, bytesOf, type DType } from "../../core/dtype.js";
import { viewOf } from "../binary/bytes.js";
import { corrupt, cutShort } from "../faults.js";

type Decode = (bytes: Uint8Array) => Uint8Array | Promise<Uint8Array>;

/** Decodes into at most `limit` bytes, with the help of zarrita's own decoder or without. */
export type BoundedDecode = (bytes: Uint8Array, limit: number, own: Decode) => ReturnType<Decode>;

export function overlong(): Error {
  return corrupt("it unpacks to more than its shape declares");
}

const BLOSC_HEADER_BYTES = 16;

const CASTAGNOLI = 0x82f63b78;

const DECODERS: Record<string, BoundedDecode> = {
  async crc32c(bytes, _, own) {
    if (bytes.length < 4) throw cutShort(4, bytes.length);
    const { crc32 } = await import("hash-wasm");
    const found = parseInt(await crc32(bytes.subarray(0, -4), CASTAGNOLI), 16);
    if (found !== viewOf(bytes).getUint32(bytes.length - 4, true))
      throw corrupt("it is damaged (CRC-32C mismatch)");
    return own(bytes);
  },
  zstd: async (bytes, limit) => (await import("../codecs/zstd.js")).unpackZstd(bytes, limit),
  lz4(bytes, limit, own) {
    if (viewOf(bytes).getUint32(0, true) > limit) throw overlong();
    return own(bytes);
  },
  // Blosc's decoder trusts its header, and makes up values for a chunk that is cut short.
  blosc(bytes, limit, own) {
    const needed =
      bytes.length < BLOSC_HEADER_BYTES ? BLOSC_HEADER_BYTES : viewOf(bytes).getUint32(12, true);
    if (bytes.length < needed) throw cutShort(needed, bytes.length);
    if (viewOf(bytes).getUint32(4, true) > limit) throw overlong();
    return own(bytes);
  },
};

/** Room for a checksum, or for a second compressor's overhead. */
function limitOf({ shape, dataType }: { shape: number[]; dataType: string }): number | undefined {
  const dtype = dataType === "bool" ? "uint8" : dataType;
  if (!(dtype in ARRAY_TYPES)) return undefined;
  const size = shape.reduce((bytes, side) => bytes * side, bytesOf(dtype as DType));
  return size + Math.ceil(size / 64) + 1024;
}

let areBounded = false;

/** The registry is the whole program's, so arrays of other types keep their decoders. */
export function boundCodecs(ofPlatform?: Record<string, BoundedDecode>): void {
  if (areBounded) return;
  areBounded = true;
  for (const [id, bounded] of Object.entries({ ...DECODERS, ...ofPlatform })) {
    for (const name of [id, `numcodecs.${id}`]) {
      const load = zarr.registry.get(name);
      if (!load) continue;
      zarr.registry.set(name, async () => {
        const codecs = await load();
        return {
          fromConfig(...settings: Parameters<typeof codecs.fromConfig>) {
            const codec = codecs.fromConfig(...settings);
            const own = codec.decode.bind(codec) as Decode;
            const limit = limitOf(settings[1]);
            if (limit) codec.decode = (bytes: Uint8Array) => bounded(bytes, limit, own) as never;
            return codec;
          },
        };
      });
    }
  }
}
