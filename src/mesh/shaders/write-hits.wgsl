// Writes each hit's triangle, its position as float32 or float64, and perhaps its normal. One invocation per query.
#include "shared/triangles.wgsl"
#include "../../points/shaders/shared/exact.wgsl"

struct Writing {
  areRays: u32,
  areDoubles: u32,
  hasNormals: u32,
}
var<uniform> writing: Writing;
var<storage> places: array<vec4f>;
var<storage> directions: array<vec4f>;
var<storage> hits: array<vec2u>;
var<storage> order: array<vec2u>;
var<storage, read_write> numbers: array<u32>;
var<storage, read_write> positions: array<u32>;
var<storage, read_write> normals: array<u32>;

// Half a step of the lattice, as the bits of a float32.
const HALF_STEP_BITS = 0x33000000u;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let query = itemIndex(invocation);
  if query >= items.count {
    return;
  }
  let isMiss = hits[query].y == NONE;
  let position = select(hits[query].y, 0u, isMiss);
  let triangle = triangleAt(position);
  var point = pointAt(places[query]);
  if writing.areRays != 0u {
    point += directions[query].xyz * bitcast<f32>(hits[query].x);
  } else {
    point += offsetTo(triangle, point).xyz;
  }
  numbers[query] = select(order[position].y, NONE, isMiss);
  let normal = select(bitcast<vec3u>(unitOf(triangle.normal)), vec3u(0x7fc00000u), isMiss);
  for (var axis = 0u; axis < 3u; axis++) {
    let at = 3u * query + axis;
    let start = doubleAdd(axisOf(Exact(cube.originXy, cube.originZ), axis), doubleOf(HALF_STEP_BITS, cube.exponent));
    let coordinate = doubleAdd(start, doubleOf(bitcast<u32>(point[axis]), cube.exponent));
    if writing.areDoubles != 0u {
      positions[2u * at] = select(coordinate.x, 0u, isMiss);
      positions[2u * at + 1u] = select(coordinate.y, 0x7ff80000u, isMiss);
    } else {
      // Adding half of the last place that is kept turns cutting off into rounding.
      positions[at] = select(singleBits(wideAdd(coordinate, Wide(0x10000000u, 0u)), 0), 0x7fc00000u, isMiss);
    }
    if writing.hasNormals != 0u {
      normals[at] = normal[axis];
    }
  }
}
