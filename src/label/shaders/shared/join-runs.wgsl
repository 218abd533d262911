// Joins runs of different tiles. Only tile roots take part: every other run keeps its entry.
#include "runs.wgsl"

var<storage, read_write> roots: array<atomic<u32>>;
var<private> lastJoined: vec2u;

// The address of the run's tile root, which holds its own key or an ancestor's.
fn tileRootOf(position: vec3u, run: u32) -> u32 {
  let first = tileOf(position) * SLOTS;
  let own = first + run * LANES + laneOf(position);
  let entry = atomicLoad(&parents[own]);
  return select(first + entry - IN_TILE, own, entry < IN_TILE);
}

fn joinTileRoots(pair: vec2u) {
  if all(pair == lastJoined) {
    return;
  }
  lastJoined = pair;
  let nodes = vec2u(atomicLoad(&parents[pair.x]), atomicLoad(&parents[pair.y]));
  if nodes.x == nodes.y {
    return;
  }
  let joined = unite(nodes.x, nodes.y);
  if joined.former != joined.root {
    atomicAnd(&roots[rowWordIndex(rowWordOf(joined.former))], ~(1u << (joined.former % RUNS)));
  }
}
