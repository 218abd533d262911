// What a walk reads of a node, and where it has got to.
#include "nodes.wgsl"
#include "points.wgsl"

var<storage> nodes: array<vec4u>;

struct Box {
  low: vec3f,
  high: vec3f,
}

// What a node says about its two children.
struct Pair {
  left: Box,
  right: Box,
  children: vec2u,
  split: u32,
}

struct Verdict {
  wanted: vec2<bool>,
  // The order of the two children, which must be the same each time that a node is judged.
  isRightNearer: bool,
}

// Positions that the walk has come to: a leaf, or a whole node.
struct Span {
  first: u32,
  end: u32,
  isIdentical: bool,
  isWhole: bool,
}

var<private> span: Span;

fn pairAt(parent: u32) -> Pair {
  let words = array(nodes[4u * parent], nodes[4u * parent + 1u], nodes[4u * parent + 2u], nodes[4u * parent + 3u]);
  let left = Box(bitcast<vec3f>(words[0].xyz), bitcast<vec3f>(words[1].xyz));
  let right = Box(bitcast<vec3f>(words[2].xyz), bitcast<vec3f>(words[3].xyz));
  return Pair(left, right, vec2u(words[0].w, words[2].w), words[1].w);
}
