import { codecs } from "#codecs";
import { corrupt } from "../faults.js";
import { BLOCK_BYTES, readBlocks, readRange, type ByteSource } from "./source.js";

/** No Deflate stream grows by more than this, so a header that promises more is wrong. */
export const DEFLATE_RATIO = 1032;

const GZIP_MARK = 0x1f;

/** A gzip or zlib stream, told apart by its first byte. */
async function* inflate(source: ByteSource, start: number): AsyncGenerator<Uint8Array> {
  const [first] = await readRange(source, start, 1);
  yield* codecs.inflate(readBlocks(source, start), first === GZIP_MARK ? "gzip" : "deflate");
}

export async function inflatedSize(source: ByteSource, start: number): Promise<number> {
  let size = 0;
  for await (const chunk of inflate(source, start)) size += chunk.length;
  return size;
}

/**
 * Lets `use` read the contents of a gzip or zlib stream, forwards only. The size of the contents is
 * known only as a bound.
 */
export async function withInflated<T>(
  source: ByteSource,
  start: number,
  use: (contents: ByteSource) => Promise<T>,
): Promise<T> {
  const chunks = inflate(source, start);
  let chunk: Uint8Array = new Uint8Array(0);
  let chunkStart = 0;
  const advance = async (): Promise<boolean> => {
    chunkStart += chunk.length;
    const next = await chunks.next();
    chunk = next.done ? new Uint8Array(0) : next.value;
    return !next.done;
  };
  const cut = (): Error => corrupt(`the compressed data is cut short after ${chunkStart} bytes`);
  const contents: ByteSource = {
    name: source.name,
    size: (source.size - start) * DEFLATE_RATIO,
    async fill(target, offset) {
      for (let done = 0; done < target.length;) {
        const from = offset + done - chunkStart;
        if (from < chunk.length) {
          const piece = chunk.subarray(from, from + target.length - done);
          target.set(piece, done);
          done += piece.length;
        } else if (!(await advance())) throw cut();
      }
    },
    async verify(end) {
      while (chunkStart < end + BLOCK_BYTES && (await advance()));
    },
  };
  try {
    return await use(contents);
  } finally {
    await chunks.return(undefined);
  }
}

/** Lets `use` read a file, or its contents if it is gzipped. */
export async function withGunzipped<T>(
  source: ByteSource,
  use: (contents: ByteSource) => Promise<T>,
): Promise<T> {
  const [first, second, method] = await readRange(source, 0, 3);
  const isGzip = first === GZIP_MARK && second === 0x8b && method === 8;
  return isGzip ? withInflated(source, 0, use) : use(source);
}
