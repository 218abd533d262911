// The boxes of a tree of triangles.
#include "triangles.wgsl"

var<storage> nodes: array<vec4f>;

fn squareToBox(low: vec3f, high: vec3f, point: vec3f) -> f32 {
  let gap = max(min(point, high), low) - point;
  return dot(gap, gap);
}

fn squareToNode(node: u32, point: vec3f) -> f32 {
  return squareToBox(nodes[2u * node].xyz, nodes[2u * node + 1u].xyz, point);
}

// The node that a walk from left to right takes after this one's subtree, or 0 at the end.
fn nodeAfter(node: u32) -> u32 {
  let next = (node + 1u) >> firstTrailingBit(node + 1u);
  return select(next, 0u, next == 1u);
}
