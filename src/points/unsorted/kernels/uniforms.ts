// What the host tells the kernels. Arrays are given by address.

/** The cloud. A task's slot starts with its points as they were given, and has results further on. */
export let size: u32 = 0;
export let pointBytes: u32 = 0;
export let dimensions: u32 = 0;
export let isFloat64: bool = false;
export let resultOffset: usize = 0;

/** A `Lattice`: a point's steps along an axis are (coordinate - corner) × scale, rounded down. */
export let cornerX: f64 = 0;
export let cornerY: f64 = 0;
export let cornerZ: f64 = 0;
export let scaleAcross: f64 = 0;
export let scaleUp: f64 = 0;

/** Rasters of i32: the one that is written, and the two that are read. A task has `taskRows` rows. */
export let target: usize = 0;
export let source: usize = 0;
export let other: usize = 0;
export let width: i32 = 0;
export let height: i32 = 0;
export let taskRows: i32 = 0;
/** The setting of a pass over a raster, which the pass explains. */
export let setting: i32 = 0;
/** The length of a step upward. */
export let unit: f32 = 0;

/** The side of a cell or a voxel, and the first cell's number along each axis. */
export let cellSize: f64 = 0;
export let firstColumn: f64 = 0;
export let firstRow: f64 = 0;
/** How far a map's pixels lie off the multiples of their side. */
export let shiftX: f64 = 0;
export let shiftY: f64 = 0;
/** A `Take`. */
export let take: i32 = 0;
/** Whether the map is of float64, and the bytes of a pixel's totals. */
export let isWideMap: bool = false;
export let totalBytes: u32 = 0;
/** One thread runs all tasks, so the totals need no atomic operations. */
export let isSingleThreaded: bool = false;

export let normalX: f64 = 0;
export let normalY: f64 = 0;
export let normalZ: f64 = 0;
export let offset: f64 = 0;
export let distance: f64 = 0;

/** The points without padding, one u32 for each, and a hash table of `places` u32. */
export let packed: usize = 0;
export let labels: usize = 0;
export let table: usize = 0;
export let places: u32 = 0;
/** How many tasks share the table, and how many voxels each task averages, of how many. */
export let parts: u32 = 0;
export let taskVoxels: u32 = 0;
export let voxels: u32 = 0;
