// A component's record: its size, first cell and value (two words); for each axis the complement
// of its minimum, its maximum and a 64-bit sum; then a 64-bit sum for each pair of axes. Sums are
// about the word of the first cell, so that little cancels when differences are taken.

const AXES = select(2u, 3u, VOLUME);
const FIRST_AXIS = 3u - AXES;
const PAIRS = AXES * (AXES + 1u) / 2u;
const RECORD_WORDS = 4u + 4u * AXES + 2u * PAIRS;
