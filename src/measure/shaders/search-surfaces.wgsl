// Writes each query's squared distance to the nearest point of its label, as the bits of a float32.
// One invocation per query. A row's key is its first query, and it holds the range of its points.
#include "shared/tree.wgsl"
#include "shared/rows.wgsl"

struct Metric {
  weights: vec3f,
}
var<uniform> metric: Metric;
var<storage> queries: array<vec4u>;
var<storage, read_write> squares: array<u32>;

fn squareTo(query: vec4u, point: vec4u) -> f32 {
  let steps = vec3f(vec3i(point.xyz - query.xyz));
  return dot(steps * metric.weights, steps);
}

fn searchLeaf(query: vec4u, leaf: u32, range: vec2u) -> f32 {
  var best = 3e38;
  for (var point = max(leaf * LEAF_CELLS, range.x); point < min((leaf + 1u) * LEAF_CELLS, range.y); point++) {
    best = min(best, squareTo(query, points[point]));
  }
  return best;
}

fn nearestSquare(query: vec4u, range: vec2u) -> f32 {
  var place = range.x;
  for (var step = 1u << firstLeadingBit(range.y - range.x); step > 0u; step /= 2u) {
    let next = min(place + step, range.y - 1u);
    place = select(place, next, points[next].w <= query.w);
  }
  var best = searchLeaf(query, place / LEAF_CELLS, range);
  for (var isBack = 0u; isBack < 2u && best > 0.0; isBack++) {
    var edge = place / LEAF_CELLS + 1u - isBack;
    var level = firstTrailingBit(tree.leaves + edge);
    while select(edge * LEAF_CELLS < range.y, range.x < edge * LEAF_CELLS, isBack == 1u) {
      let node = (tree.leaves + edge - isBack) >> level;
      if squareTo(query, max(min(query, nodes[2u * node + 1u]), nodes[2u * node])) < best {
        if level > 0u {
          level--;
          continue;
        }
        best = min(best, searchLeaf(query, edge - isBack, range));
      }
      edge += (1u - 2u * isBack) << level;
      level = firstTrailingBit(tree.leaves + edge);
    }
  }
  return best;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let range = rows[lastRowUpTo(item)].yz;
  squares[item] = 0x7f800000u;
  if range.x < range.y {
    squares[item] = bitcast<u32>(nearestSquare(queries[item], range));
  }
}
