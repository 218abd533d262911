// A surface's grid. With a margin, it has one more voxel of background on every side.
export let margin: u32 = 0;
export let depth: u32 = 0;
export let height: u32 = 0;
export let width: u32 = 0;
/** The 32-bit words of a row of bits. */
export let rowWords: u32 = 0;
export let rowsPerTask: u32 = 0;
/** The grid's values as they were given, without a margin, and the level between inside and outside. */
export let values: usize = 0;
export let level: f64 = 0;
/** A bit for each voxel that is inside. */
export let insideBits: usize = 0;
/** For labels, each voxel's key, which is 0 for the background and below `keyCount`. */
export let keys: usize = 0;
export let keyCount: u32 = 0;
/** For each row and each axis, a row of bits: the edges from its voxels that the surface cuts. */
export let cuts: usize = 0;
/** For each row, the number of its first cut edge along x, y and z, and that of its first triangle. */
export let rowStarts: usize = 0;
export let cases: usize = 0;
/** For each task and each key, its next vertex and its next triangle. */
export let cursors: usize = 0;
/** For each cut edge, the vertices of the labels at its low and its high end. */
export let edgeVertices: usize = 0;
export let spacingX: f32 = 1;
export let spacingY: f32 = 1;
export let spacingZ: f32 = 1;

// A mesh.
export let positions: usize = 0;
export let indices: usize = 0;
export let vertexCount: u32 = 0;
export let triangleCount: u32 = 0;
/** The first vertex and the first triangle of each part. */
export let vertexOffsets: usize = 0;
export let triangleOffsets: usize = 0;
export let partCount: u32 = 0;

// Smoothing. A vertex is x, y and z as whole numbers, and the signed axis, from 1, that points outward.
export let unsmoothed: usize = 0;
export let smoothed: usize = 0;
export let relaxed: usize = 0;
/** The least and the greatest vertex of each span of triangles. */
export let spanVertices: usize = 0;
/** Where each vertex's neighbours start in `neighbours`. */
export let neighbourStarts: usize = 0;
export let neighbours: usize = 0;
/** For each number of neighbours, the weight of the sum of the steps to them. */
export let weights: usize = 0;
export let volumes: usize = 0;
export let volumeSamples: u32 = 0;
/** How far each part's vertices move outward at the end. */
export let shifts: usize = 0;

// Points as they were given: vertices, queries, or the origins of rays.
export let points: usize = 0;
export let pointCount: u32 = 0;
export let pointStride: u32 = 3;
export let pointsAreDoubles: bool = false;
export let directions: usize = 0;
export let directionStride: u32 = 3;
export let directionsAreDoubles: bool = false;
/** Pairs of a key and an item. */
export let pairs: usize = 0;

// A tree. Its cube starts at the origin, and `scale` makes the cube's side 1.
export let originX: f64 = 0;
export let originY: f64 = 0;
export let originZ: f64 = 0;
export let scale: f64 = 1;
/** Three float64 for each vertex. */
export let vertices: usize = 0;
/** Four float32 for each vertex, of which three are its point of the lattice, from 0 to 1. */
export let lattice: usize = 0;
/** In the tree's order, each triangle's three vertices and its number. Without it, vertices are not shared. */
export let corners: usize = 0;
/** Each triangle's box, as if it were a node two levels below its leaf. */
export let triangleBoxes: usize = 0;
export let isClosed: bool = false;
/** For an open mesh, a float32 for each triangle: -1 if it is wound against its piece, and else 1. */
export let turns: usize = 0;
/** For an open mesh, the tree of `rim.ts`, and its leaves, which are a power of two. */
export let rim: usize = 0;
export let rimLeaves: u32 = 0;

// A search, and where its results go. A result that is not wanted has the address 0.
export let maxDistance: f64 = Infinity;
export let isSigned: bool = false;
export let foundDistances: usize = 0;
export let foundPositions: usize = 0;
export let foundTriangles: usize = 0;
export let foundNormals: usize = 0;
export let foundAreDoubles: bool = false;

// Voxels. `width`, `height` and `depth` are their counts.
export let voxelSize: f64 = 1;
export let firstVoxelX: f64 = 0;
export let firstVoxelY: f64 = 0;
export let firstVoxelZ: f64 = 0;
export let voxelCounts: usize = 0;
