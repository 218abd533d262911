// What the host, the kernel and the shader agree on about the table of `value-table.ts`.

/** A slot holds a value's bits and then its result's, each as a low and a high word. */
export const SLOT_WORDS: u32 = 4;

/** The factors of the hash: `((low ^ high * MIX) * GOLDEN) >> shift`, in 32 bits. */
export const GOLDEN: u32 = 0x9e3779b1;
export const MIX: u32 = 0x85ebca6b;
