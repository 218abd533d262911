// A workgroup puts entries in exact order by a bitonic network. All its comparators face one way, so
// the places beyond the end can be left out. The including pass defines where the entries are, by
// `sortedAt(place)` and `setSorted(place, entry)`, and `waitForLanes()`, the barrier of that memory.
#include "entries.wgsl"

fn sortEntries(count: u32, lane: u32) {
  for (var half = 1u; half < count; half *= 2u) {
    for (var apart = half; apart > 0u; apart /= 2u) {
      for (var pair = lane; ; pair += LANES) {
        let low = 2u * pair - (pair & (apart - 1u));
        if low >= count {
          break;
        }
        let high = low ^ select(apart, 2u * half - 1u, apart == half);
        if high < count {
          let entries = array(sortedAt(low), sortedAt(high));
          if isBefore(entries[1], entries[0]) {
            setSorted(low, entries[1]);
            setSorted(high, entries[0]);
          }
        }
      }
      waitForLanes();
    }
  }
}
