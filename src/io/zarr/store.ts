// The folders of a store, on a disk or in a browser, as zarrita reads them.
import type * as zarr from "zarrita";
import { VicinalError } from "../../core/errors.js";
import { corrupt, cutShort, unsupported } from "../faults.js";
import { isMetadataKey, mendMetadata, withFillAttribute } from "./metadata.js";

export type Range = { offset: number; length: number } | { suffixLength: number };

/** A tree of folders. */
export interface Folders {
  join(folder: string, path: string): string;
  dirname(path: string): string;
  basename(path: string): string;
  holdsZarr(folder: string): boolean;
  namesIn(folder: string): string[];
  storeOf(folder: string): zarr.AsyncReadable;
}

/** A file that is not there has no bytes. Those of a whole file last until the next call. */
export type ReadPart = (
  key: string,
  range?: Range,
) => Uint8Array | undefined | Promise<Uint8Array | undefined>;

/** The part of a file of this size that is asked for. Unlike zarrita, it notices a shard that is cut short. */
export function spanOf(size: number, range?: Range): { offset: number; length: number } {
  const { offset, length } =
    range && "suffixLength" in range
      ? { offset: size - range.suffixLength, length: range.suffixLength }
      : (range ?? { offset: 0, length: size });
  if (offset < 0 || offset + length > size) throw cutShort(Math.max(offset, 0) + length, size);
  return { offset, length };
}

/** `hasChunksInFolders` is asked about the array to which a key of metadata belongs. */
export function storeFrom(
  read: ReadPart,
  hasChunksInFolders: (key: string) => boolean,
): zarr.AsyncReadable {
  return {
    async get(key) {
      const bytes = await read(key);
      if (!bytes || !isMetadataKey(key)) return bytes;
      const mended = mendMetadata(bytes, key, () => hasChunksInFolders(key));
      if (!key.endsWith(".zattrs")) return mended;
      return withFillAttribute(mended, await read(key.replace(/zattrs$/, "zarray")));
    },
    getRange: async (key, range) => read(key, range),
  };
}

/** Turns what zarrita throws into a refusal that names the place. */
export function blameZarr(place: string): (cause: unknown) => never {
  return (cause) => {
    const { _tag: kind, message = String(cause) } = cause as { _tag?: string; message?: string };
    let fault = corrupt(`it is damaged (${message})`);
    const inner = (cause as Error).cause;
    if (cause instanceof VicinalError) fault = cause;
    else if (inner instanceof VicinalError) fault = inner;
    else if (kind === "UnknownCodecError" || /unsupported/i.test(kind + message)) {
      fault = unsupported(`${message}: save it with a plain number type, and zstd, blosc or gzip`);
    }
    throw new VicinalError(fault.code, (name) => `${place}: ${fault.wordedWith(name)}`, { cause });
  };
}
