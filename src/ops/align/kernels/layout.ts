// Sizes that the host and the kernels both import.

/** A descriptor has a histogram of 16 bins for each of 4 shells, as i16. */
export const SHELLS: u32 = 4;
export const SHELL_BINS: u32 = 16;
export const DESCRIPTOR_BYTES: u32 = 2 * SHELLS * SHELL_BINS;
/** The places, or the matches, that one task takes. */
export const TASK_ITEMS: u32 = 64;
/** How many other matches are listed for each. */
export const PARTNERS: u32 = 12;
/** Columns are padded to a multiple of this, with places that are near no other. */
export const PADDING: u32 = 128;
