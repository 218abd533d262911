// Sizes that the host and the kernels both import.

/** The words that open a slot: the chunk's points, its compressed bytes, and 1 if it is damaged. */
export const SLOT_POINTS: u32 = 0;
export const SLOT_BYTES: u32 = 1;
export const SLOT_DAMAGED: u32 = 2;
/** Where in a slot the records start. */
export const RECORDS_OFFSET: usize = 64;
/** No byte of a record takes more than this when compressed, however unlikely its value. */
export const MOST_GROWTH: u32 = 4;
/** A layer's last bytes and its size take as much as this many more points. */
export const SPARE_POINTS: u32 = 8;
/** A thread's scratch holds every model that a chunk can call for, in all four channels. */
export const MODELS_BYTES: usize = 4 << 20;
export const MODEL_BYTES_PER_EXTRA_BYTE: usize = 6 << 10;

/** The words that describe a field: its offset in a record, its size, and its column's offset in a slot. */
export const FIELD_OFFSET: u32 = 0;
export const FIELD_BYTES: u32 = 1;
export const FIELD_COLUMN: u32 = 2;
/** For a part of a byte, its lowest bit and its number of bits. Both are 0 for any other field. */
export const FIELD_SHIFT: u32 = 3;
export const FIELD_BITS: u32 = 4;
export const FIELD_WORDS: u32 = 5;
