// Lowers each pixel of the listed tiles to the cheapest offer of its neighbours, several times over. A
// tile that has changed lists itself and its neighbours. Costs are read while they fall, which is
// safe, since each is that of some path. `../tolls.ts` defines them.
#include "shared/next-round.wgsl"

var<storage> tolls: array<u32>;
// The weight of a step in each direction of the 3 × 3 × 3 box.
var<storage> weights: array<u32>;
var<storage, read_write> costs: array<atomic<u32>>;

const TURNS = TILE_HEIGHT;
const FIRST_DIRECTION = select(0u, 9u, TILE_DEPTH == 1u);

fn leastOffer(place: vec3u, toll: u32) -> u32 {
  var least = NONE;
  for (var direction = FIRST_DIRECTION; direction < 27u - FIRST_DIRECTION; direction++) {
    let other = wordOf(place + placeIn(vec3u(3u), direction) - 1u);
    let cost = atomicLoad(&costs[other]);
    if cost != NONE {
      let added = (((toll + tolls[other]) * weights[direction]) >> 11u) + 1u;
      least = min(least, min(cost, NONE - 1u - added) + added);
    }
  }
  return least;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  emptyListAfterNext(group.x, lane);
  let count = listLength();
  for (var entry = group.x; entry < count; entry += block.groups) {
    let tile = listedTile(entry);
    let place = placeIn(block.tiles, tile) * TILE + placeIn(TILE, lane);
    let own = wordOf(min(place, block.inner - 1u));
    let toll = select(0u, tolls[own], all(place < block.inner));
    var hasFallen = false;
    for (var pace = 0u; pace < TURNS; pace++) {
      if toll != 0u {
        let offer = leastOffer(place, toll);
        if offer < atomicLoad(&costs[own]) {
          atomicStore(&costs[own], offer);
          hasFallen = true;
        }
      }
      storageBarrier();
    }
    if hasFallen {
      listAround(tile);
    }
  }
}
