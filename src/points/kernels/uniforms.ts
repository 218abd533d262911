// What the host tells the point kernels. Arrays are given by address.
// A point's index is its place in the caller's array, and its position is its place in the tree.

/** `Point` records in order of position, and `Node` records with the root first. */
export let points: usize = 0;
export let nodes: usize = 0;
/** All points, and the finite ones, which come first. */
export let size: u32 = 0;
export let finite: u32 = 0;
/** The tree has 2 dimensions. */
export let isPlanar: bool = false;

export let isFloat64: bool = false;
export let dimensions: u32 = 0;
export let stride: u32 = 0;
/** A `Node` for each task of `loadPoints`. */
export let chunkBoxes: usize = 0;
/** The u32 number of nodes, which passes `nodeCapacity` when they do not fit. */
export let nodeCount: usize = 0;
export let nodeCapacity: u32 = 0;
/** One u32 per task: its node. */
export let frontier: usize = 0;
/** A task builds a whole subtree of up to this many points, and only splits a larger node. */
export let grain: u32 = 0;

/** `Point` records, in the order of a tree of their own. */
export let queries: usize = 0;
/** One u32 per task, and one more: the position of its first query. */
export let cuts: usize = 0;
/** An `Action`. */
export let action: i32 = 0;
export let excludeSelf: bool = false;
export let k: u32 = 0;
/** A node is skipped if it is not nearer than the k-th point by this factor, squared. */
export let slack: f64 = 0;
export let radius: f64 = 0;
/** One f64, indexed by a query's index, or 0 if all have `radius`. */
export let radii: usize = 0;
/** One u32, indexed by a query's position: the points in reach. Counting may stop at `enough`. */
export let counts: usize = 0;
export let enough: u32 = 0;
/** One u32, indexed by a query's position, and one more: the pairs listed before it. */
export let listStarts: usize = 0;
export let sorted: bool = false;
/** Where a slot's distances start, or 0 without them. */
export let distancesOffset: usize = 0;
/**
 * A staging copy of the whole result, in order of index, which replaces the slots. It is 0 if there
 * is none.
 */
export let staged: usize = 0;
/** One u32, indexed by a query's index: where its list starts in `staged`. */
export let stagedStarts: usize = 0;
/** Three f64, or 0 if normals face +z. */
export let viewpoint: usize = 0;
/** Six f64 per box. */
export let boxes: usize = 0;

/** One u32, indexed by position: a core point's parent, never a later one. */
export let parents: usize = 0;
/** One u32, indexed by position: the lowest core index of its cluster. */
export let keys: usize = 0;

/** Three f32 for each core, by its index; while matching, for each voxel. */
export let normals: usize = 0;
/** One u32, indexed by a point's index: its voxel. */
export let voxels: usize = 0;
/** A `Matching`, and the number of points to match. */
export let matching: usize = 0;
export let sourceSize: u32 = 0;
/** One u32 for each of those points: the position of its last match, or `NONE`. It may be 0. */
export let guesses: usize = 0;
/** How far a cylinder extends along its axis, on each side of its centre. */
export let depth: f64 = 0;

/** One f64, indexed by a point's index. Unless it is 0, a new tree has only x and y, and z goes here. */
export let values: usize = 0;
/** One byte, indexed by a point's index. Unless it is 0, such a tree skips the points that have 0. */
export let chosen: usize = 0;
/** A `MapFilling`: three f64 for each axis, and two u32 for each row, the columns in the hull. */
export let lattice: usize = 0;
export let spans: usize = 0;
export let width: u32 = 0;
export let height: u32 = 0;
export let isWideMap: bool = false;
export let takesAll: bool = false;
/** The pixels that are searched as one group. */
export let patchColumns: u32 = 0;
export let patchRows: u32 = 0;
