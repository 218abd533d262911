// Sizes and codes that the host and the kernels both import.

/** A tally's record: two keys, a sum of 64 bits, two sums of 32, a sum or a maximum, and a spare. */
export const RECORD_WORDS: u32 = 8;
/** A box's slot starts with this many bytes: see `box.ts`. */
export const HEADER_BYTES: usize = 64;
/** The recent records that a thread remembers, as a power of two. */
export const RECENT_BITS: u32 = 12;
/** The surface cells in a leaf of the tree that is searched for the nearest. */
export const LEAF_CELLS: u32 = 8;
/** A row of the table of covers: the least square in it, and a square for each kind of step. */
export const COVER_WORDS: u32 = 8;
/** The queries in one task of the search for the nearest surface cell. */
export const TASK_QUERIES: u32 = 4096;
/** The pixels in one task of the search for the widest ball. */
export const TASK_PIXELS: u32 = 2048;
/**
 * A throat: the bits of its largest radius, the complement of the first pixel with that radius, and
 * across z, y and x the faces that look forward from the lower label, less those that look back.
 */
export const THROAT_WORDS: u32 = 5;
/** The search for gaps lists only the pixels near some labels, in blocks of 2 to this power a side. */
export const NEAR_BLOCK_BITS: i32 = 2;
