// Writes the candidates of each word of the listed tiles. A tile with any simple pixel that is no end is
// listed for the next round, even if that pixel lies too deep for this one.
#include "shared/levels.wgsl"
#include "shared/simple.wgsl"
#include "shared/next-round.wgsl"

var<storage> remaining: array<u32>;
var<storage, read_write> candidates: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  emptyListAfterNext(invocation.group.x, invocation.lane);
  let count = listLength();
  for (var entry = invocation.group.x; entry < count; entry += block.groups) {
    let tile = listedTile(entry);
    let place = placeIn(block.tiles, tile) * TILE + placeIn(TILE, invocation.lane);
    if any(place >= block.inner) {
      continue;
    }
    var found = remaining[wordOf(place)];
    if found != 0u {
      let own = rowBeside(place, 0, 0);
      let around = rowsAround(place);
      found &= simpleAmong(own, around) & withTwoNeighbours(own, around);
    }
    candidates[wordOf(place)] = withoutDeep(place, found);
    if found != 0u {
      listAround(tile);
    }
  }
}
