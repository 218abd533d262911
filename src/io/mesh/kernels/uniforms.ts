export let positions: usize = 0;
export let vertexCount: u32 = 0;
export let areDoubles: bool = false;
/** Three rows of four float64, which take a vertex to its new place. */
export let matrix: usize = 0;
export let givesDoubles: bool = false;

export let indices: usize = 0;
export let triangleCount: u32 = 0;

/** For welding: a hash table, whose words are a power of two and more than the corners, and a word for each task. */
export let table: usize = 0;
export let tableWords: u32 = 0;
export let taskVertices: usize = 0;
