export let depth: u32 = 0;
export let height: u32 = 0;
export let width: u32 = 0;
/** The distance of each pixel to the background, as float32 in C order. */
export let distances: usize = 0;

// Each array of bits has a zero bit after each row, a zero row after each slice, and zeros before and
// after the whole, so every pixel's neighbours can be read.
export let rowBytes: u32 = 0;
export let sliceBytes: u32 = 0;
/** The address of the first row of the pixels that remain. */
export let remaining: usize = 0;
/** The other arrays of bits follow at this distance: the candidates, and then each bit of the levels. */
export let planeBytes: u32 = 0;
/** A byte for each bit of the levels, which is set if any level has that bit. */
export let usedLevelBits: usize = 0;
export let levelBits: u32 = 0;

export let rowsPerTask: u32 = 0;
/** A band is a row of tiles. */
export let bandsPerTask: u32 = 0;
// Each array of tiles has a byte for each, and a margin of one tile on every side.
export let tileRowBytes: u32 = 0;
export let tileSliceBytes: u32 = 0;
/** The address of the first tile's state in this round, and in the round before. */
export let tileStates: usize = 0;
export let earlierStates: usize = 0;
/** A byte that is set if any tile is unfinished. */
export let isUnfinished: usize = 0;

/** The highest level that may be removed in this round. */
export let level: u32 = 0;
export let sliceParity: u32 = 0;
export let rowParity: u32 = 0;

/** The address to which a list of pixels goes. */
export let listed: usize = 0;

// The search over a map of tolls.
export let mapPixels: u32 = 0;
export let tolls: usize = 0;
export let costs: usize = 0;
export let target: u32 = 0;
/** The rows of three neighbours around a pixel, and for each how far away the index of its first is. */
export let searchRows: u32 = 0;
export let rowOffsets: usize = 0;
export let stepWeights: usize = 0;
export let heap: usize = 0;
export let heapCapacity: u32 = 0;
