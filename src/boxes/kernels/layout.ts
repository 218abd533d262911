// Sizes that the host and the kernels both import.

/** The counts of one digit fit the fastest cache, and three digits cover a key. */
export const DIGIT_BITS: u32 = 11;
/** The pairs in one task of a sort. */
export const TASK_PAIRS: u32 = 65536;
/** The leaves in one task of a tree's build. It is a power of two, so that they form a subtree. */
export const TASK_LEAVES: u32 = 4096;
/** A node is a low and a high corner of four words each. */
export const NODE_BYTES: u32 = 32;
