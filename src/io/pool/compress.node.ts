// Makes one gzip or zlib stream from blocks that are compressed in parallel. The bytes do not
// depend on the number of threads.
import { BLOCK_BYTES } from "../binary/source.js";
import { type Compress, inOrder, sendable } from "./pool.js";
import { acquirePool } from "./threads.node.js";

/** The CRC's polynomial, and 1, with the lowest power in the highest bit. */
const [POLYNOMIAL, ONE] = [0xedb88320, 0x80000000];
const ADLER_MODULUS = 65521;
/** An empty block that is marked as the last. */
const LAST_BLOCK = [3, 0];

function multiply(a: number, b: number): number {
  let product = 0;
  for (let bit = ONE; bit !== 0; bit >>>= 1) {
    if (a & bit) product ^= b;
    b = (b >>> 1) ^ (b & 1 ? POLYNOMIAL : 0);
  }
  return product >>> 0;
}

/**
 * Returns the CRC of two concatenated blocks, given the CRC of each and the second one's length.
 */
function joinCrcs(first: number, second: number, length: number): number {
  for (let power = ONE >>> 8, rest = length; rest > 0; rest >>= 1) {
    if (rest & 1) first = multiply(first, power);
    power = multiply(power, power);
  }
  return (first ^ second) >>> 0;
}

function joinAdlers(first: number, second: number, length: number): number {
  const added = (first & 0xffff) + ADLER_MODULUS - 1;
  const sum = (added + (second & 0xffff)) % ADLER_MODULUS;
  const sumOfSums = ((first >>> 16) + (second >>> 16) + length * added) % ADLER_MODULUS;
  return sumOfSums * 0x10000 + sum;
}

export const compress: Compress = async function* (parts, wrapping, { threads, onProgress }) {
  const blocks = [...parts].flatMap((part) =>
    Array.from({ length: Math.ceil(part.length / BLOCK_BYTES) }, (_, block) =>
      part.subarray(block * BLOCK_BYTES, (block + 1) * BLOCK_BYTES),
    ),
  );
  const total = blocks.reduce((sum, { length }) => sum + length, 0);
  const isGzip = wrapping === "gzip";
  yield isGzip ? Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff) : Uint8Array.of(0x78, 0x9c);

  const pool = acquirePool(total, threads);
  let [checksum, done] = [isGzip ? 0 : 1, 0];
  try {
    const tasks = blocks.map(
      (block) => () => pool.run("deflateBlock", { bytes: sendable(block), wrapping }),
    );
    for await (const [packed, own] of inOrder(tasks, 2 * pool.concurrency)) {
      checksum = (isGzip ? joinCrcs : joinAdlers)(checksum, own, blocks[done++].length);
      onProgress?.(done / blocks.length);
      yield packed;
    }
  } finally {
    pool.release();
  }
  const trailer = new DataView(new ArrayBuffer(8));
  trailer.setUint32(0, checksum, isGzip);
  trailer.setUint32(4, total % 2 ** 32, true);
  yield Uint8Array.of(...LAST_BLOCK, ...new Uint8Array(trailer.buffer, 0, isGzip ? 8 : 4));
};
