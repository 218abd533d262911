// A folder as a store for zarrita. Unlike zarrita's own, it notices a shard that is cut short.
import { closeSync, fstatSync, opendirSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as zarr from "zarrita";
import { VicinalError } from "../../core/errors.js";
import { corrupt, cutShort, unsupported } from "../../io/faults.js";
import type { Gate } from "../confinement.js";
import { refuseOn } from "../file-source.js";
import { boundCodecs } from "./codecs.js";
import { isMetadataKey, mendMetadata, withFillAttribute } from "./metadata.js";

type Range = { offset: number; length: number } | { suffixLength: number };

export function fillFrom(file: number, target: Uint8Array, offset: number): void {
  for (let done = 0; done < target.length;) {
    const read = readSync(
      file,
      target,
      done,
      Math.min(target.length - done, 2 ** 30),
      offset + done,
    );
    if (read === 0) throw cutShort(offset + target.length, offset + done);
    done += read;
  }
}

function readPart(
  path: string,
  roomFor: (length: number) => Uint8Array,
  range?: Range,
): Uint8Array | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const { offset, length } =
      range && "suffixLength" in range
        ? { offset: size - range.suffixLength, length: range.suffixLength }
        : (range ?? { offset: 0, length: size });
    if (offset < 0 || offset + length > size) throw cutShort(Math.max(offset, 0) + length, size);
    const bytes = roomFor(length);
    fillFrom(file, bytes, offset);
    return bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    return refuseOn("read", path)(error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function hasChunksInFolders(folder: string): boolean {
  const entries = opendirSync(folder);
  try {
    for (let entry; (entry = entries.readSync());) {
      if (/^\d[\d.]*$/.test(entry.name)) return entry.isDirectory();
    }
    return false;
  } finally {
    entries.closeSync();
  }
}

/** What `get` gives is valid until it is called again. */
export function folderStore(folder: string, gate: Gate): zarr.AsyncReadable {
  boundCodecs();
  // New memory costs a page fault every 4 KiB, which is as much as reading it.
  let room = new Uint8Array(0);
  const reused = (length: number): Uint8Array =>
    (room = room.length < length ? new Uint8Array(length) : room).subarray(0, length);
  return {
    async get(key) {
      const path = gate(join(folder, key));
      const bytes = readPart(path, reused);
      if (!bytes || !isMetadataKey(key)) return bytes;
      const mended = mendMetadata(bytes, key, () => hasChunksInFolders(dirname(path)));
      if (!key.endsWith(".zattrs")) return mended;
      return withFillAttribute(mended, readPart(gate(join(dirname(path), ".zarray")), reused));
    },
    getRange: async (key, range) =>
      readPart(gate(join(folder, key)), (length) => new Uint8Array(length), range),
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
