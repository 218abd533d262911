// Numbers that the host and the kernels both import.

/** The points that one task takes. */
export const CHUNK_POINTS: u32 = 8192;
/** The cells of a raster that one task finishes. */
export const CHUNK_CELLS: u32 = 65536;

/**
 * `0.3 / 0.1` is just below 3, though the point lies on that cell's edge. So a quotient is raised by
 * this share of itself, which covers the rounding of the coordinate's type, but by no more than `MOST_SLACK`.
 */
export const SINGLE_SLACK: number = 1.0 / 8388608.0;
export const DOUBLE_SLACK: number = 1.0 / 1125899906842624.0;
/** The slack is at least this, for a small coordinate that was decoded with a large offset. */
export const LEAST_SLACK: number = 1.0 / 1073741824.0;
export const MOST_SLACK: number = 1.0 / 1024.0;

/** A cell of the ground's surfaces that has no height. */
export const EMPTY: i32 = -1;
/** The steps of a cell's side in which the ground filter places a point, across and upward. */
export const STEPS_ACROSS: i32 = 256;
export const STEPS_UP: i32 = 1024;

/** A plane is fitted to points whose steps are below this. */
export const PLANE_STEPS: u32 = 1 << 24;
/** A trial is eight i32: a point's steps and the limit, and then the normal. */
export const TRIAL_WORDS: u32 = 8;
/** The count, the sums of x, y and z, and those of xx, yy, zz, xy, yz and zx. */
export const MOMENTS: u32 = 10;

export const VOXEL_SUMS_BYTES: u32 = 64;
