// Sizes and codes that the host, the kernels and the shaders must agree on.

/** A case of marching cubes has at most five triangles, and then their count. */
export const CASE_BYTES: u32 = 16;
/** A vertex lies a whole number of these parts along its edge. */
export const EDGE_PARTS: u32 = 4194304;
/**
 * It stays this many parts from the edge's ends. Vertices around a voxel that equals the level would
 * else coincide, and a program that merges equal vertices would find the surface pinched.
 */
export const EDGE_MARGIN: u32 = 8192;

/** Smoothing works on whole numbers, so that no sum depends on its order. A voxel is 2¹² of them. */
export const SMOOTHING_BITS: u32 = 12;
/** Smoothing moves no vertex farther than 3/8 of a voxel along any axis, so that nothing vanishes. */
export const SMOOTHING_REACH: i32 = 1536;
/** Volumes are found with all vertices moved outward by -1, 0, 1 and 2 times this. */
export const VOLUME_STEP: i32 = 512;
export const VOLUME_SAMPLES: u32 = 4;

/** The vertices, triangles or points in one task. */
export const TASK_ITEMS: u32 = 32768;
/** The triangles whose least and greatest vertex are kept together, to find those of some vertices. */
export const SPAN_TRIANGLES: u32 = 1024;
/** The queries in one task. */
export const TASK_QUERIES: u32 = 1024;
export const LEAF_TRIANGLES: u32 = 4;
/** The edges in a leaf of the tree over an open mesh's rim. */
export const LEAF_EDGES: u32 = 4;
/** The steps of the lattice along the side of a tree's cube. Float32 holds each of its points exactly. */
export const LATTICE_STEPS: u32 = 16777216;
/** A thread's stack for one walk of the tree. */
export const STACK_BYTES: u32 = 1024;
/** The rays that a thread walks in turn, and the memory of each. */
export const RAYS_AT_ONCE: u32 = 32;
export const RAY_BYTES: u32 = 576;
/** A thread's scratch for any kind of query. */
export const SEARCH_BYTES: u32 = RAYS_AT_ONCE * (8 + RAY_BYTES);
/** A single query keeps its six numbers and its results in this many bytes. */
export const SINGLE_BYTES: u32 = 128;
/** Queries are sorted by this many bits of their place along the curve, which is two digits of the CPU's sort. */
export const QUERY_KEY_BITS: i32 = 22;
