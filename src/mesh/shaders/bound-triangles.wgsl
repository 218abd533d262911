// The leaf of the tree of boxes. It writes each triangle in the tree's order, as three points of the
// lattice whose fourth lanes hold twice its vector area. One invocation per leaf.
#include "shared/cube.wgsl"
#include "../../gpu/shaders/shared/wide.wgsl"

var<storage> places: array<vec4f>;
var<storage> indices: array<u32>;
var<storage> order: array<vec2u>;
var<storage, read_write> triangles: array<vec4f>;
var<storage, read_write> nodes: array<vec4f>;

// It is exact until it is rounded, also for a sliver.
fn crossPart(u: vec2i, v: vec2i) -> f32 {
  let area = wideSubtract(wideMultiply(widen(u.x), widen(v.y)), wideMultiply(widen(u.y), widen(v.x)));
  return (f32(i32(area.y + (area.x >> 31u))) * 0x1p32f + f32(i32(area.x))) * (STEP * STEP);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let leaf = itemIndex(invocation);
  if leaf >= items.count {
    return;
  }
  // An empty box is farther away than any bound of a search.
  var low = vec3f(0x1p61f);
  var high = vec3f();
  for (var at = leaf * LEAF_TRIANGLES; at < min((leaf + 1u) * LEAF_TRIANGLES, cube.triangleCount); at++) {
    let first = 3u * order[at].y;
    let a = stepsOf(places[indices[first]]);
    let b = stepsOf(places[indices[first + 1u]]);
    let c = stepsOf(places[indices[first + 2u]]);
    let u = vec3i(b - a);
    let v = vec3i(c - a);
    triangles[3u * at] = vec4f(a * STEP, crossPart(u.yz, v.yz));
    triangles[3u * at + 1u] = vec4f(b * STEP, crossPart(u.zx, v.zx));
    triangles[3u * at + 2u] = vec4f(c * STEP, crossPart(u.xy, v.xy));
    low = min(low, min(min(a, b), c) * STEP);
    high = max(high, max(max(a, b), c) * STEP);
  }
  nodes[2u * (cube.leaves + leaf)] = vec4f(low, 0.0);
  nodes[2u * (cube.leaves + leaf) + 1u] = vec4f(high, 0.0);
}
