// The bits and sizes that the host and the kernels both import. `links.wgsl` has the bits too.

/** A cell's links have a bit for each of the 27 steps of up to one cell an axis, in C order. */
export const DIRECTIONS: u32 = (1 << 27) - 1;
export const WALL: u32 = 1 << 27;
export const SEED: u32 = 1 << 28;
/** The cell has a neighbour of a lower value, so it is the first of its level on a path. */
export const ENTERED: u32 = 1 << 29;
/** On the CPU: the cell lies on a periodic edge, so its neighbours are not at the usual offsets. */
export const WRAPS: u32 = 1 << 30;

/** A word of 64 bits tells which vectors of four cells, among this many cells, are not all walls. */
export const GROUP_CELLS: u32 = 256;

export const UNREACHED: u32 = 0xffffffff;

// A stripe's queue starts with these words. Its buckets and its chunks follow.
export const QUEUED: u32 = 0;
export const HAS_CHANGED: u32 = 1;
export const HAS_OVERFLOWED: u32 = 2;
export const QUEUE_HEAD_BYTES: u32 = 512;
export const CHUNK_BYTES: u32 = 2048;
/** Each bucket may have one nearly empty chunk, both before and after a bucket is redistributed. */
export const SPARE_CHUNKS: u32 = 36;
