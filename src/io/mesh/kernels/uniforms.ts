export let positions: usize = 0;
export let vertexCount: u32 = 0;
export let areDoubles: bool = false;
/** Three rows of four float64, which take a vertex to its new place. */
export let matrix: usize = 0;
export let givesDoubles: bool = false;

export let indices: usize = 0;
export let triangleCount: u32 = 0;
