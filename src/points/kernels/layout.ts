// Sizes that the host and the kernels both import. The kernels do not compile if their records differ.

export const POINT_BYTES: u32 = 32;
/** The place of a point's index in its record, in words. */
export const POINT_INDEX: u32 = 6;
export const NODE_BYTES: u32 = 64;
/** The places of a node's fields, in words. */
export const NODE_START: u32 = 12;
export const NODE_END: u32 = 13;
export const NODE_CHILD: u32 = 14;
/** The points that one task loads. */
export const CHUNK_POINTS: u32 = 8192;
/** A thread's scratch: the areas of `group.ts`, and a short list of found points. */
export const GROUP_BYTES: usize = 192 * 1024;
export const FOUND_BYTES: usize = 16;

/**
 * The number of points that one task matches, and the number of f64 sums that it returns.
 * `ops/align/sums.ts` defines them.
 */
export const MATCH_POINTS: u32 = 1024;
export const MATCH_SUMS: u32 = 32;

/** The scratch of a single query: the query, a stack, and `SINGLE_ITEM_BYTES` for each point found. */
export const SINGLE_STACK: usize = 64;
export const SINGLE_LIST: usize = 32 * 1024;
export const SINGLE_ITEM_BYTES: usize = 24;

/** The pixels of a map that one task interpolates, and the room for the queries of one patch of them. */
export const BAND_ROWS: u32 = 4;
export const BAND_COLUMNS: u32 = 768;
export const PATCH_BYTES: u32 = 32 * POINT_BYTES;
