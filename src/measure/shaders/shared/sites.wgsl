// Each node of a tree of balls has a site and an excess, as `kernels/widest-ball.ts` explains.
#include "tree.wgsl"

struct Site {
  position: vec3i,
  excess: f32,
}
var<storage, read_write> sites: array<Site>;

// More than the relative error of the sums below, by which each is moved to the safe side.
const ROUNDING = 1e-6;

// The excess over the squared distances to `own`, of centres in a box that have this one over those to a site.
fn excessAt(own: vec3i, site: Site, low: vec4u, high: vec4u, weights: vec3u) -> f32 {
  let centre = vec3i(select(high.xyz, low.xyz, site.position > own));
  let gains = vec3f(site.position - own) * vec3f(2 * centre - own - site.position) * vec3f(weights);
  return site.excess + abs(site.excess) * ROUNDING - dot(gains - abs(gains) * ROUNDING, vec3f(1.0));
}

fn widerChildOf(node: u32) -> u32 {
  return 2u * node + u32(nodes[4u * node + 3u].w > nodes[4u * node + 1u].w);
}
