// A radix heap of cells. No key is below the last one removed, and a key's bucket is the highest
// bit in which it differs from that key. A bucket is a stack of aligned chunks, each linked to the
// one below.
import { setU32, u32At } from "../../cpu/kernels/access";
import { CHUNK_BYTES, HAS_OVERFLOWED, QUEUE_HEAD_BYTES, QUEUED, SPARE_CHUNKS } from "./layout";
import { queueBytes } from "./uniforms";

// The further words of a queue's head. All are 0 in a new one.
const LAST_KEY: u32 = 3;
const FREED: u32 = 4;
const CHUNKS_USED: u32 = 5;
const CHUNKS_MADE: u32 = 6;
const TOPS: u32 = 8;

const WITHIN_CHUNK: u32 = CHUNK_BYTES - 1;

/** Gives the place of the first entry of a chunk that lies on `below`. */
function openChunk(queue: usize, below: u32): u32 {
  let chunk = u32At(queue, FREED);
  if (chunk) {
    setU32(queue, FREED, load<u32>(chunk));
  } else {
    const first = (<u32>queue + QUEUE_HEAD_BYTES + WITHIN_CHUNK) & ~WITHIN_CHUNK;
    chunk = first + u32At(queue, CHUNKS_MADE) * CHUNK_BYTES;
    setU32(queue, CHUNKS_MADE, u32At(queue, CHUNKS_MADE) + 1);
  }
  setU32(queue, CHUNKS_USED, u32At(queue, CHUNKS_USED) + 1);
  store<u32>(chunk, below);
  return chunk + 8;
}

/** Gives the top of the chunk below. */
function closeChunk(queue: usize, chunk: u32): u32 {
  const below = load<u32>(chunk);
  store<u32>(chunk, u32At(queue, FREED));
  setU32(queue, FREED, chunk);
  setU32(queue, CHUNKS_USED, u32At(queue, CHUNKS_USED) - 1);
  return below;
}

// @inline
function bucketOf(queue: usize, key: u32): u32 {
  return TOPS + 32 - clz(key ^ u32At(queue, LAST_KEY));
}

// @inline
function place(queue: usize, bucket: u32, entry: u64): void {
  let top = u32At(queue, bucket);
  if ((top & WITHIN_CHUNK) == 0) top = openChunk(queue, top);
  store<u64>(top, entry);
  setU32(queue, bucket, top + 8);
}

/** If the queue is full, the cell is dropped and its stripe is marked to be scanned again. */
// @inline
export function push(queue: usize, key: u32, cell: u32): bool {
  const bucket = bucketOf(queue, key);
  if ((u32At(queue, bucket) & WITHIN_CHUNK) == 0) {
    if ((u32At(queue, CHUNKS_USED) + SPARE_CHUNKS + 2) * CHUNK_BYTES > <u32>queueBytes) {
      setU32(queue, HAS_OVERFLOWED, 1);
      return false;
    }
  }
  place(queue, bucket, ((<u64>cell) << 32) | key);
  setU32(queue, QUEUED, u32At(queue, QUEUED) + 1);
  return true;
}

/**
 * Redistributes the lowest non-empty bucket, so that the entries with the smallest key move to the
 * first bucket.
 */
function refill(queue: usize): void {
  let bucket = TOPS + 1;
  while (u32At(queue, bucket) == 0) bucket++;
  let least = u32.MAX_VALUE;
  for (let top = u32At(queue, bucket); top != 0;) {
    const chunk = (top - 1) & ~WITHIN_CHUNK;
    for (let at = chunk + 8; at < top; at += 8) least = min(least, load<u32>(at));
    top = load<u32>(chunk);
  }
  setU32(queue, LAST_KEY, least);
  for (let top = u32At(queue, bucket); top != 0;) {
    const chunk = (top - 1) & ~WITHIN_CHUNK;
    for (let at = chunk + 8; at < top; at += 8)
      place(queue, bucketOf(queue, load<u32>(at)), load<u64>(at));
    top = closeChunk(queue, chunk);
  }
  setU32(queue, bucket, 0);
}

/**
 * Removes an entry with the smallest key. Its high word is the cell, and its low word is the key.
 */
// @inline
export function pop(queue: usize): u64 {
  if (u32At(queue, TOPS) == 0) refill(queue);
  const top = u32At(queue, TOPS) - 8;
  const entry = load<u64>(top);
  setU32(queue, TOPS, (top & WITHIN_CHUNK) == 8 ? closeChunk(queue, top - 8) : top);
  setU32(queue, QUEUED, u32At(queue, QUEUED) - 1);
  return entry;
}

/** Lets an empty queue take any key again. */
// @inline
export function rewind(queue: usize): void {
  setU32(queue, LAST_KEY, 0);
}
