import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { invalid, show, VicinalError } from "../core/errors.js";
import type { ByteSource } from "../io/binary/source.js";
import { cutShort } from "../io/faults.js";
import { doAll } from "../io/pool/pool.js";
import { PROCESS_GATE } from "./confinement.js";

export function checkPath(path: unknown): string {
  const isText = typeof path === "string" && path !== "" && !path.includes("\0");
  // Only the scheme is shown, since the rest may hold a password.
  const scheme = (isText || path instanceof URL) && /^[a-z][a-z\d]+:\/\//i.exec(String(path))?.[0];
  if (scheme) {
    const remedy = scheme === "file://" ? "give its path" : "download the data first";
    throw invalid(`a path must be a file's name, but is an address, ${scheme}…: ${remedy}`);
  }
  if (isText) return path;
  const remedy = path instanceof Object ? ": for bytes, use vicinal/io" : "";
  throw invalid(`a path must be a file's name, but is ${show(path)}${remedy}`);
}

/** Takes a `file:` URL too, as Node's own calls do. */
export function toPath(path: unknown): string {
  if (!(path instanceof URL && path.protocol === "file:")) return checkPath(path);
  try {
    return checkPath(fileURLToPath(path));
  } catch (cause) {
    const message = `${path} names no file here (${(cause as Error).message}): give a path`;
    throw new VicinalError("invalid-input", message, { cause });
  }
}

/**
 * Returns a handler that turns a file system error into a `VicinalError`, and rethrows any other.
 */
export function refuseOn(action: "read" | "write", path: string): (cause: unknown) => never {
  return (cause) => {
    const { code, message: text } = (cause ?? {}) as NodeJS.ErrnoException;
    if (!/^(E[A-Z0-9]+|UNKNOWN)$/.test(code ?? "")) throw cause;
    // Such a message reads "ENOENT: no such file or directory, open 'path'".
    const reason = /^\w+: ([^,]+)/.exec(text)?.[1] ?? code;
    const remedy = action === "read" ? "check the path" : "check its folder, or choose another";
    const message = `cannot ${action} ${path} (${reason}): ${remedy}`;
    throw new VicinalError("invalid-input", message, { cause });
  };
}

type Read = [descriptor: number, target: Uint8Array, at: number, length: number, offset: number];

const readInto = promisify(fs.read);

export const fileCalls = {
  stat: (path: string) => fs.promises.stat(path),
  open: (path: string) => promisify(fs.open)(path, "r"),
  read: async (...read: Read) => (await readInto(...read)).bytesRead,
  close: promisify(fs.close),
};

/** A header, wherever it lies, is looked at in many small ranges, which one read of this size serves. */
const WINDOW_BYTES = 1 << 13;
/** A file up to this size is read whole, since a copy costs less than a further asynchronous read. */
let wholeFileBytes = 1 << 18;

/**
 * For a process that has nothing else to do while it reads. Each of Node's asynchronous calls costs
 * more than reading a small file.
 */
export function useBlockingReads(): void {
  wholeFileBytes = WINDOW_BYTES;
  fileCalls.stat = async (path) => fs.statSync(path);
  fileCalls.open = async (path) => fs.openSync(path, "r");
  fileCalls.read = async (...read) => fs.readSync(...read);
  fileCalls.close = async (descriptor) => fs.closeSync(descriptor);
}

const [LARGEST_READ, READS_AT_ONCE] = [1 << 22, 4];

/**
 * Opens a file for the duration of `use`. `opened` collects its path, and those of the files that
 * it refers to. `known` saves a second look at the file.
 */
export async function withFile<T>(
  path: string,
  opened: string[],
  use: (source: ByteSource) => Promise<T>,
  known?: fs.Stats,
): Promise<T> {
  const refuse = refuseOn("read", path);
  PROCESS_GATE(path);
  const facts = known ?? (await fileCalls.stat(path).catch(refuse));
  if (!facts.isFile()) {
    throw invalid(`${path} is a ${facts.isDirectory() ? "folder" : "stream"}: name a file`);
  }
  const descriptor = await fileCalls.open(path).catch(refuse);
  opened.push(resolve(path));
  const readPiece = async (piece: Uint8Array, offset: number): Promise<void> => {
    for (let done = 0; done < piece.length;) {
      const length = await fileCalls
        .read(descriptor, piece, done, piece.length - done, offset + done)
        .catch(refuse);
      if (length === 0) throw cutShort(offset + piece.length, offset + done);
      done += length;
    }
  };
  const windowBytes = facts.size <= wholeFileBytes ? facts.size : WINDOW_BYTES;
  let window: { start: number; end: number; bytes: Promise<Uint8Array> } | undefined;
  const fillFromWindow = async (target: Uint8Array, offset: number): Promise<void> => {
    if (!window || offset < window.start || offset + target.length > window.end) {
      const start = Math.min(offset, facts.size - windowBytes);
      const bytes = Buffer.allocUnsafeSlow(windowBytes);
      window = {
        start,
        end: start + windowBytes,
        bytes: readPiece(bytes, start).then(() => bytes),
      };
    }
    const { start, bytes } = window;
    target.set((await bytes).subarray(offset - start, offset - start + target.length));
  };
  try {
    return await use({
      name: path,
      size: facts.size,
      async fill(target, offset) {
        if (target.length <= windowBytes) return fillFromWindow(target, offset);
        if (target.length <= LARGEST_READ) return readPiece(target, offset);
        // A large read spends most of its time on the target's page faults, so it is split among
        // Node's threads.
        const starts = Array.from(
          { length: Math.ceil(target.length / LARGEST_READ) },
          (_, at) => at * LARGEST_READ,
        );
        await doAll(
          starts.map((at) => () => readPiece(target.subarray(at, at + LARGEST_READ), offset + at)),
          READS_AT_ONCE,
        );
      },
      withSibling: (name, useSibling) => withFile(resolve(dirname(path), name), opened, useSibling),
    });
  } finally {
    await fileCalls.close(descriptor);
  }
}
