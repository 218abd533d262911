import { allocate, asBytes } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { cutShort, unsupported } from "../faults.js";
import type { FileInput } from "../types.js";

/** A file that is read in ranges, so that a header is checked before the rest is touched. */
export interface ByteSource {
  readonly name?: string;
  readonly size: number;
  /** Fills `target` from `offset` on. The range lies inside the file. */
  fill(target: Uint8Array, offset: number): Promise<void>;
  /** Lends `use` a file that this one names. */
  withSibling?<T>(name: string, use: (sibling: ByteSource) => Promise<T>): Promise<T>;
  /** For compressed contents: verifies their checksum, unless they run on far beyond `end`. */
  verify?(end: number): Promise<void>;
}

/** One of several files, which is open only while it is read, since there may be thousands. */
export interface ListedFile {
  readonly name?: string;
  lend<T>(use: (source: ByteSource) => Promise<T>): Promise<T>;
}

export function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1)!;
}

/** Lends `use` the file in which a header says that its data lies. */
export function withDataFile<T>(
  header: ByteSource,
  name: string,
  use: (data: ByteSource) => Promise<T>,
): Promise<T> {
  if (/^LIST\b|%\d*d[^\s%]* /.test(name)) {
    throw unsupported("data in several files is not read: save one file, or a folder of slices");
  }
  if (header.withSibling) return header.withSibling(name, use);
  throw invalid(`its data is in ${name}: pass the files together in a list, or use vicinal/node`);
}

/** Small enough to stay in the processor's cache while a block is taken apart. */
export const BLOCK_BYTES = 1 << 20;

export function sourceOf(input: FileInput): ByteSource {
  if (input instanceof Blob) {
    return {
      name: (input as Partial<File>).name,
      size: input.size,
      async fill(target, offset) {
        target.set(new Uint8Array(await input.slice(offset, offset + target.length).arrayBuffer()));
      },
    };
  }
  const isBuffer = /ArrayBuffer]$/.test(Object.prototype.toString.call(input));
  if (!isBuffer && !ArrayBuffer.isView(input)) {
    throw invalid(
      `a file must be a Uint8Array, an ArrayBuffer or a Blob, but is ${show(input)}: ` +
        "for a path, use vicinal/node",
    );
  }
  const bytes = ArrayBuffer.isView(input) ? asBytes(input) : new Uint8Array(input);
  return {
    size: bytes.length,
    fill: async (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
  };
}

export function checkRange(source: ByteSource, offset: number, length: number): void {
  if (!(offset >= 0 && offset + length <= source.size)) {
    throw cutShort(offset + length, source.size);
  }
}

/** A copy of a range, on a buffer of its own. */
export async function readRange(
  source: ByteSource,
  offset = 0,
  length = source.size - offset,
): Promise<Uint8Array<ArrayBuffer>> {
  checkRange(source, offset, length);
  const bytes = allocate("uint8", length) as Uint8Array<ArrayBuffer>;
  await source.fill(bytes, offset);
  return bytes;
}

/** As `readRange`, but shorter where the file ends first. */
export function readUpTo(
  source: ByteSource,
  offset: number,
  length: number,
): Promise<Uint8Array<ArrayBuffer>> {
  return readRange(source, offset, Math.max(0, Math.min(length, source.size - offset)));
}

export async function* readBlocks(source: ByteSource, start = 0): AsyncGenerator<Uint8Array> {
  for (let offset = start; offset < source.size; offset += BLOCK_BYTES) {
    yield await readUpTo(source, offset, BLOCK_BYTES);
  }
}
