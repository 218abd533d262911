// Raises each pixel to the square of the widest ball that covers it, from a tree whose points are centres
// with their squares. One invocation per pixel.
#include "shared/sites.wgsl"

struct Search {
  size: vec3u,
  // The index in the grid of the arrays' first pixel, and the first of their pixels that this pass takes.
  origin: u32,
  weights: vec3u,
  first: u32,
  // The most steps along each axis whose square fits 32 bits.
  mostSteps: vec3u,
}
var<uniform> search: Search;
var<storage> squares: array<u32>;
var<storage, read_write> painted: array<u32>;

// Whether a ball would raise the pixel, were it anywhere in a box and of the box's highest square.
fn mayRaise(position: vec3u, best: u32, low: vec4u, high: vec4u) -> bool {
  let gaps = max(position, low.xyz) - min(position, high.xyz);
  let terms = gaps * gaps * search.weights;
  return high.w > best && all(gaps <= search.mostSteps) && all(terms < vec3u(high.w, high.w - terms.x, high.w - terms.x - terms.y));
}

// Visits the child with the wider ball first. Each bit of `trail` is a level whose other child waits.
fn widestSquare(position: vec3u, own: u32) -> u32 {
  var best = own;
  var node = 1u;
  var trail = 0u;
  loop {
    let low = nodes[2u * node];
    let high = nodes[2u * node + 1u];
    if mayRaise(position, best, low, high) && excessAt(vec3i(position), sites[node], low, high, search.weights) > 0.0 {
      if node < tree.leaves {
        node = widerChildOf(node);
        trail = 2u * trail + 1u;
        continue;
      }
      let first = (node - tree.leaves) * LEAF_CELLS;
      for (var point = first; point < min(first + LEAF_CELLS, tree.pointCount); point++) {
        let ball = points[point];
        if mayRaise(position, best, ball, ball) {
          best = ball.w;
        }
      }
    }
    if trail == 0u {
      break;
    }
    node = (node >> firstTrailingBit(trail)) ^ 1u;
    trail = (trail >> firstTrailingBit(trail)) ^ 1u;
  }
  return best;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let pixel = search.first + itemIndex(invocation);
  if itemIndex(invocation) >= items.count || squares[pixel] == 0u {
    return;
  }
  let size = search.size;
  let cell = search.origin + pixel;
  let position = vec3u(cell / size[2] / size[1], cell / size[2] % size[1], cell % size[2]);
  painted[pixel] = widestSquare(position, max(squares[pixel], painted[pixel]));
}
