export let leaves: u32 = 0;
export let nodes: usize = 0;

export let unsortedPairs: usize = 0;
export let sortedPairs: usize = 0;
export let pairCount: u32 = 0;
export let digitShift: u32 = 0;
export let digitPlaces: usize = 0;
