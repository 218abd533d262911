// Sizes that the host and the kernels both import.

/** The pixels of a row that one vector of bits holds. */
export const VECTOR_PIXELS: u32 = 128;
/** A tile is one vector wide, and has this many rows and slices. */
export const TILE_SIDE: u32 = 4;
/** A pixel's level has at most this many bits. */
export const LEVEL_BITS: u32 = 16;

/** No cost of a search rises above this, so a path of this cost may be dearer. */
export const SATURATED: u32 = 0xfffffffe;
