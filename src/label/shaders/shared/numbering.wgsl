// A component's label is one more than the count of roots before its own, in C order.
// With RENUMBER, `numbers` maps each label to the one that is shown, or to 0.
#include "runs.wgsl"

const SCAN_ITEMS = 4096u;

var<storage> roots: array<u32>;
// The roots before each word in its group of SCAN_ITEMS words, and before each group.
var<storage> ranks: array<u32>;
var<storage> groupRanks: array<u32>;
#if RENUMBER
var<storage> numbers: array<u32>;
#endif

fn labelOfRoot(key: u32) -> u32 {
  let word = rowWordIndex(rowWordOf(key));
  let rank = groupRanks[word / SCAN_ITEMS] + ranks[word] + countOneBits(roots[word] & bitsBelow(key % RUNS));
#if RENUMBER
  return numbers[rank];
#else
  return rank + 1u;
#endif
}
