/** The bytes of one of the grid's values. The uniforms of `pack.ts` describe the mask. */
export let valueBytes: u32 = 0;
