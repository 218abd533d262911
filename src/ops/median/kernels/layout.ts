// What the host and the kernels agree on.

/** A network gives this many rows at a time, and a tile's height is a multiple of it. */
export const NETWORK_ROWS: u32 = 8;

/** The bytes of neighbouring pixels on which a comparator works at a time, and so those of a register. */
export const CHUNK_BYTES: u32 = 256;

/**
 * A program has four words for each comparator: its two inputs, and the registers of the lesser and of
 * the greater value, or `UNUSED`. The `NETWORK_ROWS` medians follow. An input is twice a byte offset
 * among the registers, or else among the keys, plus one.
 */
export const UNUSED: u32 = 0xffffffff;

/** The sliding histogram also counts by blocks of 2^BLOCK_SHIFT ranks. */
export const BLOCK_SHIFT: u32 = 5;
