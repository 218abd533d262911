// The winding number of an open mesh, as in `../../kernels/winding.ts`. `rim` is that of `../../kernels/rim.ts`.
#include "crossings.wgsl"
#include "open-sides.wgsl"

struct Rim {
  leaves: u32,
}
var<uniform> rimTree: Rim;
var<storage> rim: array<vec4f>;

// An offset's y and z, and its length less its x.
fn projected(offset: vec3f) -> vec3f {
  let square = dot(offset.yz, offset.yz);
  let far = length(offset) + abs(offset.x);
  return select(vec3f(offset.yz, select(far, square / max(far, STEP), offset.x > 0.0)), vec3f(-1.0, 0.0, 0.0), square == 0.0 && offset.x > 0.0);
}

fn angleBehind(first: u32, last: u32, point: vec3f) -> f32 {
  let start = rim[4u * rimTree.leaves + first].xyz - point;
  let end = rim[4u * rimTree.leaves + last].xyz - point;
  let a = projected(start);
  let b = projected(end);
  var turn = a.x * b.y - a.y * b.x;
  if dot(a, b) < 0.0 {
    let u = vec3i(vec3f(0.0, start.yz) * STEPS);
    let v = vec3i(vec3f(0.0, end.yz) * STEPS);
    turn = max(abs(turn), 1e-30) * f32(sideOf(areaOf(u, v), u, v));
  }
  return -2.0 * angleOf(turn, dot(a, b));
}

fn angleOfRim(point: vec3f, ratio: f32) -> f32 {
  var sum = 0.0;
  var node = 1u;
  while node != 0u {
    let ball = rim[2u * node];
    let apart = ball.xyz - point;
    let square = dot(apart, apart);
    let isFar = square > ratio * ratio * ball.w * ball.w && (apart.x < 0.0 || dot(apart.yz, apart.yz) > ball.w * ball.w);
    if !isFar && node < rimTree.leaves {
      node *= 2u;
      continue;
    }
    let edges = (LEAF_EDGES * rimTree.leaves) >> firstLeadingBit(node);
    let first = node * edges - LEAF_EDGES * rimTree.leaves;
    let step = select(1u, edges, isFar);
    for (var at = first; at < first + edges; at += step) {
      sum += angleBehind(at, at + step, point);
    }
    if isFar {
      sum += dot(rim[2u * node + 1u].xyz, unitOf(apart)) / square;
    }
    node = nodeAfter(node);
  }
  return sum;
}

fn windsAround(place: vec4f) -> bool {
  let point = stepsOf(place) * STEP;
  var crossings = 0.0;
  for (var leaf = nextLeaf(1u, point); leaf != 0u; leaf = nextLeaf(nodeAfter(leaf), point)) {
    let range = positionsIn(leaf);
    for (var position = range.x; position < range.y; position++) {
      let triangle = triangleAt(position);
      crossings += select(0.0, turns[position] * sign(triangle.normal.x), crosses(triangle, point));
    }
  }
  var winding = 0.5;
  for (var ratio = 2.0; ratio <= 128.0; ratio *= 4.0) {
    winding = crossings + angleOfRim(point, ratio) / (4.0 * PI);
    if abs(winding - 0.5) > 0.8 / (ratio * ratio) {
      break;
    }
  }
  return winding > 0.5;
}
