// The steps around the sorts of listed cells. One invocation per cell. Step 0 pairs each
// cell's Morton code with its place in the list, step 1 puts its key in place of the code, and step 2
// writes its position and code to `points`. A listed ball has no key, and its square stands for its code there.
#include "../../gpu/shaders/shared/items.wgsl"

struct Ordering {
  size: vec3u,
  step: u32,
  listsBalls: u32,
}
var<uniform> ordering: Ordering;
var<storage> listed: array<vec2u>;
var<storage, read_write> pairs: array<vec2u>;
var<storage, read_write> points: array<vec4u>;

// The code has a bit for each that a coordinate can have, the highest first, and 32 at most.
fn pointOf(cell: u32) -> vec4u {
  let size = ordering.size;
  let position = vec3u(cell / size[2] / size[1], cell / size[2] % size[1], cell % size[2]);
  var code = 0u;
  var bits = 0u;
  for (var bit = 1u << firstLeadingBit(size.x | size.y | size.z); bit > 0u; bit /= 2u) {
    for (var axis = 0u; axis < 3u; axis++) {
      if size[axis] > bit && bits < 32u {
        code = 2u * code + u32((position[axis] & bit) != 0u);
        bits++;
      }
    }
  }
  return vec4u(position, code);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let place = select(pairs[item].y, item, ordering.step == 0u);
  if ordering.step == 1u {
    pairs[item].x = listed[place].x;
    return;
  }
  let point = pointOf(listed[place][1u - ordering.listsBalls]);
  if ordering.step == 0u {
    pairs[item] = vec2u(point.w, place);
  } else {
    points[item] = vec4u(point.xyz, select(point.w, listed[place].y, ordering.listsBalls != 0u));
  }
}
