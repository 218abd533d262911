// Sizes and codes that the host and the kernels both import.

/** The table of powers of ten lies at a fixed address, with 16 bytes for each, low half first. */
export const POWERS_AT: usize = 64;
export const LEAST_POWER: i32 = -292;
export const GREATEST_POWER: i32 = 324;

/** No number is longer than `-0.0000012345678901234567`. */
export const MOST_NUMBER_BYTES: u32 = 25;
/** The kernels load and store whole vectors, and so may run this far past the end of a block. */
export const SPILL_BYTES: u32 = 64;

/** A column is described by three words: its kind, the bytes of each value, and its address. */
export const COLUMN_WORDS: u32 = 3;
export const UNSIGNED: u32 = 0;
export const SIGNED: u32 = 1;
export const FLOAT32: u32 = 2;
export const FLOAT64: u32 = 3;
export const MIXED: u32 = 4;

/** A value of a mixed column is the address and length of a text, or two zeros and a float64. */
export const MIXED_BYTES: u32 = 16;
