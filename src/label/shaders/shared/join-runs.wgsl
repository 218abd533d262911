// Joins runs of different tiles. Only tile roots take part: every other run keeps its entry.
#include "runs.wgsl"

var<storage, read_write> roots: array<atomic<u32>>;
var<private> lastJoined: vec2u;

// The key of the run's tile root, or of an ancestor of that.
fn nodeOf(position: vec3u, run: u32) -> u32 {
  let first = tileOf(position) * SLOTS;
  let entry = atomicLoad(&parents[first + run * LANES + laneOf(position)]);
  if entry < IN_TILE {
    return entry;
  }
  return atomicLoad(&parents[first + entry - IN_TILE]);
}

fn joinRuns(position: vec3u, run: u32, otherPosition: vec3u, otherRun: u32) {
  let nodes = vec2u(nodeOf(position, run), nodeOf(otherPosition, otherRun));
  if nodes.x == nodes.y || all(nodes == lastJoined) {
    return;
  }
  lastJoined = nodes;
  let joined = unite(nodes.x, nodes.y);
  if joined.former != joined.root {
    atomicAnd(&roots[rowWordIndex(rowWordOf(joined.former))], ~(1u << (joined.former % RUNS)));
  }
}
