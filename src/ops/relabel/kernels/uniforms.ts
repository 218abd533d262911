// The `RelabelPlan`.

/** The address of the table, or 0 if there is none, and the shift of its hash. */
export let table: usize = 0;
export let shift: u32 = 0;
/** The values that the table lacks become `dropped`. */
export let drops: bool = false;
export let dropped: u32 = 0;
export let isMask: bool = false;
