// What the host tells the flood kernels. Arrays are given by address, and end on whole vectors.

export let depth: u32 = 0;
export let height: u32 = 0;
export let width: u32 = 0;
export let wrapsZ: bool = false;
export let wrapsY: bool = false;
export let wrapsX: bool = false;
/** The bits of the links that a cell may have. */
export let directions: u32 = 0;
/**
 * For each direction, the index offset from a cell to its neighbour. The directions' weights
 * follow.
 */
export let offsets: usize = 0;
/** No offset of a direction that cells may have is larger than this. */
export let farthest: u32 = 0;

/** The grid is an image without periodic edges. */
export let isPlanar: bool = false;

export let links: usize = 0;
/** A word for each group of cells. Passes visit only the vectors that it lists. */
export let openVectors: usize = 0;
export let values: usize = 0;
/** Each address is 0 if the pass has no such array. */
export let floors: usize = 0;
export let classes: usize = 0;

export let flag: u32 = 0;
export let clears: bool = false;
/** The flags that the flagged cells lose. */
export let lifts: u32 = 0;
export let keeps: bool = false;
export let dropsUnreached: bool = false;
export let isWeighted: bool = false;
/** Every direction has the weight `evenWeight`. */
export let isEven: bool = false;
export let evenWeight: u32 = 0;
export let limit: u32 = 0;

export let descending: bool = false;
/** Each cell has a marker, which lies below it by its prominence. */
export let hasMarkers: bool = false;
/** The `Prominence` of `passes.ts`. */
export let lowBelow: f64 = 0;
export let lowDrop: f64 = 0;
export let leastDrop: f64 = 0;
export let mostDrop: f64 = 0;
export let keyWords: u32 = 0;
export let keyWord: u32 = 0;

/** The unit of lengths, as a float32 times a power of two. */
export let unitDigits: f32 = 0;
export let unitScale: f64 = 0;

export let stripeCells: u32 = 0;
/** The part of each stripe that a scan visits: counted from its start, or from its end. */
export let scanStart: u32 = 0;
export let scanCells: u32 = 0;
export let scansBack: bool = false;
/** The stripes' queues, one after another. */
export let queues: usize = 0;
export let queueBytes: usize = 0;
