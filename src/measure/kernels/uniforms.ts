// What the host tells the measuring kernels. Arrays are given by address.

export let depth: i32 = 0;
export let height: i32 = 0;
export let width: i32 = 0;
export let isVolume: bool = false;

/** For each of the two grids: its `CellType`, the sign bit to flip, and its blank key. */
export let firstType: i32 = 0;
export let firstFlip: u32 = 0;
export let firstBlank: u32 = 0;
/** -1 if there is no second grid. */
export let secondType: i32 = 0;
export let secondFlip: u32 = 0;
export let secondBlank: u32 = 0;
/** The room for one grid's box, in a slot and in a thread's scratch. */
export let boxBytes: usize = 0;
/** Where a slot's list of pairs starts, after its records. */
export let listOffset: usize = 0;

/** Along how many axes at once touching cells may differ. */
export let adjacency: u32 = 0;
/** For each pattern of a window: its share of the surface, and of the Euler number. */
export let weights: usize = 0;

/** The squared length of a step along each axis. */
export let weightZ: f64 = 0;
export let weightY: f64 = 0;
export let weightX: f64 = 0;

/** The table and the shift of `covers.ts`. */
export let covers: usize = 0;
export let coverShift: u32 = 0;
/** A cell and a square for each ball, in order of layer: a volume's slice, or an image's row. */
export let balls: usize = 0;
/** For each layer, the number of its first ball and its highest square. */
export let layers: usize = 0;
/** For each node of the tree of balls: the z, y and x of its site, and its excess as a float32. */
export let sites: usize = 0;
export let layersPerTask: i32 = 0;
/** What the root of a square is multiplied by. */
export let scale: f32 = 0;

/** The surface cells that are searched from, and for: z, y, x and the Morton code of each. */
export let queries: usize = 0;
export let queryCount: u32 = 0;
export let points: usize = 0;
export let pointCount: u32 = 0;
export * from "../../boxes/kernels/uniforms";
/** Pixels by index: each with its key before it, or as balls with a value after it. */
export let listed: usize = 0;
export let listsBalls: bool = false;
export let listedHeight: u32 = 0;
export let listedWidth: u32 = 0;
/** What each x, each y and each z adds to a Morton code. */
export let codeTables: usize = 0;
export let pixelPairs: usize = 0;
/** For each label: its first query, its first point and the end of its points, and a spare. */
export let segments: usize = 0;
export let segmentCount: u32 = 0;
/** Only the greatest twentieth of each label's squares must be exact. The others may be too great. */
export let onlyTails: bool = false;
/** A byte for each block of `NEAR_BLOCK_BITS`, which is set if its surface pixels are wanted. */
export let nearBlocks: usize = 0;
/** For each label: a float32 that the square of its gap is known not to exceed. */
export let bounds: usize = 0;
