// Lists a tile and its neighbours for the next round. Stamps make sure that each is listed once.
#include "tiles.wgsl"

var<storage, read_write> nextList: array<atomic<u32>>;
var<storage, read_write> listAfterNext: array<u32>;
// For each tile: the last round in which it asked, and the last in which it was listed.
var<storage, read_write> stamps: array<atomic<u32>>;

// Emptying a list here saves the host a command between the rounds.
fn emptyListAfterNext(group: u32, lane: u32) {
  if group == 0u && lane == 0u {
    listAfterNext[0] = 0u;
  }
}

fn isFirstToStamp(at: u32) -> bool {
  return atomicLoad(&stamps[at]) < block.round && atomicMax(&stamps[at], block.round) < block.round;
}

fn listAround(tile: u32) {
  if block.hasLists == 0u {
    // The count then only says whether any tile asked.
    atomicStore(&nextList[0], 1u);
    return;
  }
  if !isFirstToStamp(2u * tile) {
    return;
  }
  for (var direction = 0u; direction < 27u; direction++) {
    let place = placeIn(block.tiles, tile) + placeIn(vec3u(3u), direction) - 1u;
    let other = indexIn(block.tiles, place);
    if all(place < block.tiles) && isFirstToStamp(2u * other + 1u) {
      atomicStore(&nextList[atomicAdd(&nextList[0], 1u) + 1u], other);
    }
  }
}
