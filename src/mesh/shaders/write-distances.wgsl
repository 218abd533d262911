// Writes each query's distance in the mesh's unit, as the bits of a float32. One invocation per query.
#include "shared/cube.wgsl"
#include "../../gpu/shaders/shared/double.wgsl"

struct Writing {
  areRays: u32,
  isSigned: u32,
}
var<uniform> writing: Writing;
var<storage> places: array<vec4f>;
var<storage> hits: array<vec2u>;
var<storage> flags: array<u32>;
var<storage, read_write> distances: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let query = itemIndex(invocation);
  if query >= items.count {
    return;
  }
  let least = bitcast<f32>(hits[query].x);
  let distance = select(sqrt(abs(least)), least, writing.areRays != 0u);
  var bits = select(scaledBits(distance, cube.exponent), SINGLE_INFINITY, hits[query].y == NONE);
  if writing.isSigned != 0u && bits != 0u {
    bits |= (flags[query / 4u] >> (8u * (query % 4u))) << 31u;
  }
  distances[query] = select(bits, 0x7fc00000u, places[query].w == 0.0 || least < 0.0);
}
