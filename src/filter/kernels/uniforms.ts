// What the host tells the filter kernels. Arrays are given by address.

/** The whole grid, as levels, as float32 or as keys. */
export let field: usize = 0;

// The grid as `outer` slabs of `inner` lines side by side. A strip is up to `lanes` of those.
export let outer: u32 = 0;
export let length: u32 = 0;
export let inner: u32 = 0;
export let lanes: u32 = 0;
export let stripsPerTask: u32 = 0;
/** How many cells a window takes to each side. */
export let reach: u32 = 0;
/** As float64, over 2^WEIGHT_BITS. */
export let weights: usize = 0;

/** The lines continue at their other ends. */
export let wraps: bool = false;

/** The `Scaling` of `smoothing.ts`. */
export let leastScale: u32 = 0;
export let fractionBits: u32 = 0;
/** A word that is set if some value is not finite. */
export let gapFlag: usize = 0;
/** The field of how much of each window is finite, or 0 before that is needed. */
export let cover: usize = 0;

/** Keys fall where values rise. */
export let reverses: bool = false;

export let bins: u32 = 0;
export let least: f64 = 0;
export let greatest: f64 = 0;
/** For floats: each bin's lower edge, as float64. */
export let edges: usize = 0;
/** In bins: how far an edge may lie from the place that float32 arithmetic gives it. */
export let edgeMargin: f64 = 0;

// The `StepBins` of `histograms.ts`. Its origin is `least`.
export let valueScale: f64 = 0;
export let stepScale: f64 = 0;
export let firstStep: f64 = 0;
export let binShift: u32 = 0;

/** How far above its local mean a foreground pixel lies. */
export let meanOffset: f64 = 0;
