// The folders of a store on a disk.
import { closeSync, fstatSync, opendirSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, inflateSync } from "node:zlib";
import type * as zarr from "zarrita";
import { cutShort } from "../../io/faults.js";
import { boundCodecs, type BoundedDecode, overlong } from "../../io/zarr/codecs.js";
import { type Folders, type Range, spanOf, storeFrom } from "../../io/zarr/store.js";
import { type Gate, PROCESS_GATE } from "../confinement.js";
import { refuseOn } from "../file-source.js";
import { holdsZarr } from "./detect.js";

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
    const { offset, length } = spanOf(fstatSync(file).size, range);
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

function withZlib(inflate: typeof inflateSync): BoundedDecode {
  return (bytes, limit) => {
    try {
      // A small Buffer lies in a pool, at an offset that typed arrays cannot always start from.
      const output = inflate(bytes, {
        maxOutputLength: limit,
        chunkSize: Math.min(limit, 1 << 22),
      });
      return output.byteOffset === 0 ? output : new Uint8Array(output);
    } catch (error) {
      throw error instanceof RangeError ? overlong() : error;
    }
  };
}

/** What `get` gives is valid until it is called again. */
export function folderStore(folder: string, gate: Gate): zarr.AsyncReadable {
  boundCodecs({ gzip: withZlib(gunzipSync), zlib: withZlib(inflateSync) });
  // New memory costs a page fault every 4 KiB, which is as much as reading it.
  let room = new Uint8Array(0);
  const reused = (length: number): Uint8Array =>
    (room = room.length < length ? new Uint8Array(length) : room).subarray(0, length);
  const fresh = (length: number): Uint8Array => new Uint8Array(length);
  const pathOf = (key: string): string => gate(join(folder, key));
  return storeFrom(
    (key, range) => readPart(pathOf(key), range ? fresh : reused, range),
    (key) => hasChunksInFolders(dirname(pathOf(key))),
  );
}

export const DISK: Folders = {
  ...{ join, dirname, basename, holdsZarr },
  namesIn: (folder) => readdirSync(folder),
  storeOf: (folder) => folderStore(folder, PROCESS_GATE),
};
