// The search of `measure/gaps.ts`. One invocation per point. Round 0 finds each point's partner, which is its
// nearest point of another label unless that is beyond the label's bound. Rounds 1 to 3 then settle one word
// each of the label's gap, among the points that agree with it in the words before.
#include "shared/tree.wgsl"
#include "../../gpu/shaders/shared/wide.wgsl"

struct Search {
  weights: vec3u,
  round: u32,
  first: u32,
}
var<uniform> search: Search;
// The bits of a float32 for each label.
var<storage, read_write> bounds: array<atomic<u32>>;
var<storage, read_write> partners: array<u32>;
var<storage, read_write> gaps: array<atomic<u32>>;

// More than the relative error of a square in float32.
const SLACK = 1.00001;

fn squareTo(query: vec4u, point: vec4u) -> f32 {
  let steps = vec3f(vec3i(point.xyz - query.xyz));
  return dot(steps * vec3f(search.weights), steps);
}

fn gapTo(query: vec4u, point: vec4u) -> vec3u {
  let steps = max(query, point) - min(query, point);
  var square = Wide();
  for (var axis = 0u; axis < 3u; axis++) {
    square = wideAdd(square, wideMultiply(wideProduct(steps[axis], steps[axis]), Wide(search.weights[axis], 0u)));
  }
  return ~vec3u(square.y, square.x, point.w);
}

fn boundOf(row: u32) -> f32 {
  return bitcast<f32>(atomicLoad(&bounds[row]));
}

fn partnerOf(item: u32) -> u32 {
  let query = points[item];
  var bound = boundOf(query.w);
  var best = vec3u();
  var partner = NONE;
  for (var isBack = 0u; isBack < 2u && bound > 0.0; isBack++) {
    var edge = item / LEAF_CELLS;
    var level = firstTrailingBit(tree.leaves + edge);
    while select(edge * LEAF_CELLS < tree.pointCount, edge != 0u, isBack == 1u) {
      let node = (tree.leaves + edge - isBack) >> level;
      let low = nodes[2u * node];
      let high = nodes[2u * node + 1u];
      if (low.w != query.w || high.w != query.w) && squareTo(query, max(min(query, high), low)) <= bound {
        if level > 0u {
          level--;
          continue;
        }
        bound = min(bound, boundOf(query.w));
        let first = (edge - isBack) * LEAF_CELLS;
        for (var point = first; point < min(first + LEAF_CELLS, tree.pointCount); point++) {
          let square = squareTo(query, points[point]);
          if points[point].w == query.w || square > bound {
            continue;
          }
          let gap = gapTo(query, points[point]);
          if select(wideLess(best.yx, gap.yx), best.z < gap.z, all(best.xy == gap.xy)) {
            best = gap;
            partner = point;
          }
          if square * SLACK < bound {
            bound = square * SLACK;
            atomicMin(&bounds[query.w], bitcast<u32>(bound));
          }
        }
      }
      edge += (1u - 2u * isBack) << level;
      level = firstTrailingBit(tree.leaves + edge);
    }
  }
  return partner;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  if itemIndex(invocation) >= items.count {
    return;
  }
  let item = search.first + itemIndex(invocation);
  if search.round == 0u {
    partners[item] = partnerOf(item);
    return;
  }
  if partners[item] == NONE {
    return;
  }
  let gap = gapTo(points[item], points[partners[item]]);
  for (var word = 0u; word < search.round; word++) {
    let at = 3u * points[item].w + word;
    let known = atomicLoad(&gaps[at]);
    if gap[word] < known {
      return;
    }
    if gap[word] > known {
      atomicMax(&gaps[at], gap[word]);
    }
  }
}
