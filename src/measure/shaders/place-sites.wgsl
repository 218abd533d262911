// Gives each leaf of a tree of balls the site that the slope of the squares at its first ball points to.
// The first grid holds squared distances. The workgroups of all tiles share the leaves.
#include "shared/box.wgsl"

struct Placing {
  weights: vec3u,
  leaves: u32,
  size: vec3u,
  pointCount: u32,
}
var<uniform> placing: Placing;
var<storage> points: array<vec4u>;
var<storage, read_write> sites: array<vec4i>;

fn siteOf(ball: vec4u) -> vec4i {
  let steps = select(select(vec3i(), vec3i(-1), ball.xyz > vec3u()), vec3i(1), ball.xyz + 1u < placing.size);
  let beside = vec3u(
    firstAt(ball.xyz + vec3u(u32(steps.x), 0u, 0u)),
    firstAt(ball.xyz + vec3u(0u, u32(steps.y), 0u)),
    firstAt(ball.xyz + vec3u(0u, 0u, u32(steps.z))),
  );
  let rises = vec3f(vec3i(beside - ball.w)) / vec3f(placing.weights);
  return vec4i(vec3i(ball.xyz) - steps * vec3i(round((rises - 1.0) / 2.0)), 0);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let tiles = box.tiles[0] * box.tiles[1] * box.tiles[2];
  let tile = groupIndex(invocation.group);
  for (var leaf = tile * GROUP_SIZE + invocation.lane; tile < tiles && leaf * LEAF_CELLS < placing.pointCount; leaf += tiles * GROUP_SIZE) {
    sites[placing.leaves + leaf] = siteOf(points[leaf * LEAF_CELLS]);
  }
}
