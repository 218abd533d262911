export let cells: u32 = 0;
export let valueBytes: u32 = 0;

// The addresses of the `Fillings`.
export let numbers: usize = 0;
export let fillings: usize = 0;
