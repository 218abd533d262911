// A radix selection of two values of each region, four bits of their order keys in each round.
// A selection has the key's digits so far, and the value's rank among the cells that have those.
// Each has 16 counts of the next digit. While the two agree, only the first one's are used.

struct Selection {
  prefix: vec2u,
  rank: u32,
  total: u32,
}

struct Selecting {
  // Of the digit that the round settles.
  shift: u32,
  // The round sets the ranks to those of the two middle values.
  findsMiddle: u32,
}
var<uniform> selecting: Selecting;
var<storage, read_write> selections: array<Selection>;
var<storage, read_write> counts: array<atomic<u32>>;
