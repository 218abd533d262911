// What the host tells the distance kernels. Arrays are given by address.
//
// A grid is a stack of layers along its first axis: the rows of an image or the slices of a volume.
// A layer has `rows` rows, so just one in an image. Lengths are in the metric's unit.

export let layers: i32 = 0;
export let rows: i32 = 0;
export let width: i32 = 0;
/** The square of a step along each axis. */
export let layerWeight: f64 = 0;
export let rowWeight: f64 = 0;
export let cellWeight: f64 = 0;
export let unit: f64 = 0;
export let wrapsLayers: bool = false;
export let wrapsRows: bool = false;
export let wrapsCells: bool = false;
/** The axes whose outside counts as sites. */
export let boundsLayers: bool = false;
export let boundsRows: bool = false;
export let boundsCells: bool = false;
/** Squared distances above this limit may be given any value above it. */
export let enough: f64 = 0;
/** Works in float64 and keeps track of sites, in place of i32. */
export let precise: bool = false;
/** A result at the ceiling may be a real distance, which float64 must then find. */
export let mayPassCeiling: bool = false;
/** The unit or the squares are beyond float32, so roots are taken in float64. */
export let rootsInFloat64: bool = false;

/** A mask with one bit for each cell. The cells whose bit is clear are the sites. */
export let foreground: usize = 0;
export let multiLabel: bool = false;
/** One bit per cell, set where its value differs from the one before it along an axis. */
export let layerChanges: usize = 0;
export let rowChanges: usize = 0;
export let cellChanges: usize = 0;
/** The one of those three masks that `packChanges` writes. */
export let changes: usize = 0;

/** See `columns.ts`. */
export let columns: usize = 0;
export let columnBytes: usize = 0;

export let layersPerTask: i32 = 0;
/** An `Output`. */
export let output: i32 = 0;
/** Where a slot's nearest sites start. */
export let nearestOffset: usize = 0;
/** The bytes of one line, and the cells from row to row of a plane, in a thread's scratch. */
export let lineBytes: usize = 0;
export let planePitch: i32 = 0;
/** A byte that is set when a squared distance does not fit 32 bits. */
export let overflow: usize = 0;

/** See `pencil.ts`, whose lines have `width` cells and go by the other uniforms of x. */
export let pencil: usize = 0;
export let blockLength: i32 = 0;
export let blockCells: i32 = 0;
export let innerCells: i32 = 0;
