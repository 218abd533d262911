// What the host tells the contour kernels. Arrays are given by address.

/** Regions are the labels of the runs, from 1 to this. */
export let regionCount: u32 = 0;
/** The runs as `Span`s, in order of label and then in C order. Those without a label come first. */
export let spans: usize = 0;
/** One u32 for each label from 0 on: its first span, and once they are grouped, the end of its spans. */
export let spanEnds: usize = 0;
/** The most spans of one region, or the image's height if that is less. */
export let mostLines: u32 = 0;

/** The image's last row. */
export let lastRow: i32 = 0;

/** What a crossing of the boundary adds to the perimeter, in each direction. */
export let crossingX: u32 = 0;
export let crossingY: u32 = 0;
export let crossingDiagonal: u32 = 0;
/** The squared length of a step: as the metric's whole numbers, and as the spacing has it. */
export let weightY: f64 = 0;
export let weightX: f64 = 0;
export let squaredStepY: f64 = 0;
export let squaredStepX: f64 = 0;

/** Each of these arrays has one f64 for each region. */
export let perimeters: usize = 0;
export let openPerimeters: usize = 0;
export let eulerNumbers: usize = 0;
export let inscribedSquares: usize = 0;
/** Three u32 a region: twice the hull's area, and the steps along y and x between its farthest corners. */
export let hulls: usize = 0;

/** One byte for each run, which is set once its left edge is part of a ring. */
export let followed: usize = 0;
/** The x and y of each point of the rings, as i32. Cell (0, 0) has the corners 0 and 1. */
export let points: usize = 0;
/** Two u32 a ring: its region, counted from 0, and the end of its points. The count of rings comes first. */
export let rings: usize = 0;
