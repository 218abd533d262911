// Takes from the candidates those that lie too deep, by a further page of distances.
#include "shared/levels.wgsl"

var<storage, read_write> candidates: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let count = listLength();
  for (var entry = invocation.group.x; entry < count; entry += block.groups) {
    let place = placeIn(block.tiles, listedTile(entry)) * TILE + placeIn(TILE, invocation.lane);
    if any(place >= block.inner) {
      continue;
    }
    candidates[wordOf(place)] = withoutDeep(place, candidates[wordOf(place)]);
  }
}
