// Sizes that the host and the kernels both import.

/** The vertices or triangles in one task. */
export const TASK_ITEMS: u32 = 32768;
/** A triangle of a binary STL file: a normal, three corners and two spare bytes. */
export const STL_RECORD_BYTES: u32 = 50;
