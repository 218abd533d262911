// A task is a tile of whole rows. Its slot has room for their results, and then holds the rows
// with those around them that their windows read.

export let cellType: i32 = 0;
export let cellShift: u32 = 0;

export let tileDepth: u32 = 0;
export let tileHeight: u32 = 0;
export let width: u32 = 0;
export let windowDepth: u32 = 0;
export let windowHeight: u32 = 0;
export let windowWidth: u32 = 0;

/** The address of the columns that continue a row: first those before it, and then those after it. */
export let margins: usize = 0;
/** The bytes between two rows of keys. */
export let pitch: u32 = 0;
/** The bytes of a thread's scratch that the keys take. The rest is for the network or the histogram. */
export let keyBytes: u32 = 0;

/** The address of the network's program, or 0 if the window is too large for one. */
export let program: usize = 0;
export let comparators: u32 = 0;
