// Sizes that the host and the kernels both import.

/** A slab of any type fits a core's private cache, together with its result. */
export const SLAB_CELLS: u32 = 65536;
