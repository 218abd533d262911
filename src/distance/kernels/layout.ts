// Sizes that the host and the kernels both import.

/**
 * The number of layers whose marks share a word. A float32 holds this many bits exactly, so
 * converting the word finds its highest bit.
 */
export const GROUP_LAYERS: i32 = 24;
/** The columns that one task indexes. */
export const STRIP_COLUMNS: i32 = 1024;
/** The number of padding cells before and after each line. */
export const LINE_MARGIN: i32 = 80;
/** A thread's scratch starts with a `Line`, in this many bytes. */
export const LINE_RECORD_BYTES: i32 = 64;
/** The lines in a thread's scratch while it transforms layers. */
export const LAYER_SCRATCH_LINES: i32 = 14;
/** The lines of a pencil that are transformed together. */
export const PENCIL_BATCH: i32 = 16;
/** A batch of heights, one of results, the winners, and four lines for the stack. */
export const PENCIL_SCRATCH_LINES: i32 = 2 * PENCIL_BATCH + 5;

/** In lines of i32, this stands for every squared distance from here up, and for having no site. */
export const CEILING: i32 = 0x40000000;
/** Up to this weight, a height below the ceiling and the parabola that reaches it sum to under 2³². */
export const HEAVIEST_I32_WEIGHT: i32 = 0x400000;
