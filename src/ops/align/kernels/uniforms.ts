// What the host tells the kernels. Arrays are given by address, and lengths are in voxels.

/** Six columns of `padded` f32: the xyz and the normals of `count` places, or both ends of as many matches. */
export let columns: usize = 0;
export let count: u32 = 0;
export let padded: u32 = 0;
/** How far a descriptor looks, or by how much two lengths may differ. */
export let radius: f32 = 0;
/** The descriptors that are written or asked about, and those among which the most similar is found. */
export let descriptors: usize = 0;
export let others: usize = 0;
export let otherCount: u32 = 0;
/** One u32 for each that is asked about, or 0: the one of `others` within `radius` of which none is taken. */
export let avoided: usize = 0;
/** A row of `padded` bits for each match: the other matches that agree with it. */
export let agreements: usize = 0;
/** What a kernel gives for each item. */
export let results: usize = 0;
