// Links each cell to its neighbours but the walls, or with CLASSES to those of its class.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/neighbours.wgsl"

// Neighbours write these meanwhile, but never their WALL.
var<storage, read_write> links: array<u32>;
#if CLASSES
var<storage> classes: array<u32>;
#endif

fn kindOf(cell: u32) -> u32 {
#if CLASSES
  return select(classes[cell], 0u, (links[cell] & WALL) != 0u);
#else
  return links[cell] & WALL;
#endif
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count || (links[cell] & WALL) != 0u {
    return;
  }
  let allowed = staying(cell);
  let own = kindOf(cell);
  var link = links[cell] & SEED;
#repeat at DIRECTION_COUNT
  let bit = allowed & (1u << (FIRST_DIRECTION + at));
  link |= select(0u, bit, kindOf(select(cell + offsetIn(space.size, FIRST_DIRECTION + at), cell, bit == 0u)) == own);
#endrepeat
  links[cell] = link;
}
