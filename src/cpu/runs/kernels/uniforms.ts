export let masks: usize = 0;
export let maskCount: u32 = 0;
export let taskMasks: u32 = 0;
/** The word of each run. */
export let values: usize = 0;
/** The number of runs that start before each task. */
export let ranks: usize = 0;
