// A box that may leave its grid, which then wraps or else is mirrored at its edges.

struct Folding {
  size: vec3u,
  // The position of the box's first pixel.
  corner: vec3i,
  wraps: vec3u,
}
var<uniform> folding: Folding;

// The grid's position that stands at a position of the box.
fn folded(inBox: u32, axis: u32) -> u32 {
  let position = folding.corner[axis] + i32(inBox);
  let length = folding.size[axis];
  if u32(position) < length {
    return u32(position);
  }
  // -1 mirrors to 0, and wraps to the mirror image of that.
  let ahead = u32(max(position, -1 - position));
  if folding.wraps[axis] != 0u {
    return select(ahead % length, length - 1u - ahead % length, position < 0);
  }
  let turn = ahead % (2u * length);
  return min(turn, 2u * length - 1u - turn);
}
