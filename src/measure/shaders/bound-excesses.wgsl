// Finds the excesses of one level of a tree of balls. The leaves have their sites, and a node takes
// that of its wider child. One invocation per node.
#include "shared/sites.wgsl"

struct Metric {
  weights: vec3u,
}
var<uniform> metric: Metric;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let node = items.count + item;
  var site = Site(sites[node].position, -3e38);
  if node < tree.leaves {
    site = sites[widerChildOf(node)];
    let other = widerChildOf(node) ^ 1u;
    let high = nodes[2u * other + 1u];
    if high.w != 0u {
      site.excess = max(site.excess, excessAt(site.position, sites[other], nodes[2u * other], high, metric.weights));
    }
  } else {
    for (var point = item * LEAF_CELLS; point < min((item + 1u) * LEAF_CELLS, tree.pointCount); point++) {
      let ball = points[point];
      site.excess = max(site.excess, excessAt(site.position, Site(vec3i(ball.xyz), f32(ball.w)), ball, ball, metric.weights));
    }
  }
  sites[node] = site;
}
