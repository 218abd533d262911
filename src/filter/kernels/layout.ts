// Sizes that the host and the kernels both import. The shaders hold to them too.

/** The bits of a level's magnitude and of a weight. Their products sum exactly in float64. */
export const LEVEL_BITS: u32 = 30;
export const WEIGHT_BITS: u32 = 20;

/** Scales lie this many powers of two apart, so a level keeps all 24 bits of a window's largest value. */
export const SCALE_STEP: u32 = 7;

/** A float32 whose exponent field is `scale` is below 2^(scale - FIELD_BIAS). */
export const FIELD_BIAS: u32 = 126;

/** In a slot of `findExtremes`, after the cells: the least, the greatest, and the count. */
export const EXTREMES_BYTES: u32 = 24;

/** A bin of `StepBins` holds its count, and then the low and the high word of its sum. */
export const WORDS_PER_STEP_BIN: u32 = 3;
