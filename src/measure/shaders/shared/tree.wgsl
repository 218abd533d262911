// The tree of `boxes/tree.ts`. Node n has the children 2n and 2n + 1, and a low and a high corner.
#include "../../../gpu/shaders/shared/items.wgsl"

struct Tree {
  leaves: u32,
  pointCount: u32,
}
var<uniform> tree: Tree;
var<storage> points: array<vec4u>;
var<storage, read_write> nodes: array<vec4u>;
