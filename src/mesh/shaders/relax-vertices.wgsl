// One pass of smoothing. One invocation per vertex. The fourth lane has no reach, and so stays as it is.
#include "../../gpu/shaders/shared/items.wgsl"

var<storage> unsmoothed: array<vec4i>;
var<storage> smoothed: array<vec4i>;
var<storage> neighbourEnds: array<u32>;
var<storage> neighbours: array<u32>;
var<storage> weights: array<i32>;
var<storage, read_write> relaxed: array<vec4i>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = itemIndex(invocation);
  if vertex >= items.count {
    return;
  }
  let start = select(neighbourEnds[max(vertex, 1u) - 1u], 0u, vertex == 0u);
  let end = neighbourEnds[vertex];
  let own = smoothed[vertex];
  var sum = vec4i();
  for (var at = start; at < end; at++) {
    sum += smoothed[neighbours[at]] - own;
  }
  let step = (sum * weights[end - start] + (1 << (SMOOTHING_BITS - 1u))) >> vec4u(SMOOTHING_BITS);
  let reach = vec4i(vec3i(i32(SMOOTHING_REACH)), 0);
  relaxed[vertex] = clamp(own + step, unsmoothed[vertex] - reach, unsmoothed[vertex] + reach);
}
