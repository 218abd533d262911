// Pairs each triangle with its key along the curve. `findings` gets the exclusive or of a hash of each edge,
// in which edges with an even number of triangles cancel, and the complement of the first faulty triangle.
#include "shared/cube.wgsl"
#include "shared/curve.wgsl"

struct Vertices {
  count: u32,
}
var<uniform> vertices: Vertices;
var<storage> places: array<vec4f>;
var<storage> indices: array<u32>;
var<storage, read_write> pairs: array<vec2u>;
var<storage, read_write> findings: array<atomic<u32>>;
var<workgroup> groupEdges: array<atomic<u32>, 2>;

fn mixed(words: vec2u) -> vec2u {
  let first = (words ^ (words >> vec2u(16u))) * 0x7feb352du;
  let second = (first ^ (first.yx >> vec2u(15u))) * 0x846ca68bu;
  return second ^ (second >> vec2u(16u));
}

fn hashOf(steps: vec3f) -> vec2u {
  let whole = vec3u(steps);
  return mixed(mixed(whole.xy + vec2u(1u, 0x9e3779b9u)) + whole.z * vec2u(1u, 0x85ebca77u));
}

fn edgeHash(one: vec3f, other: vec3f) -> vec2u {
  return select(mixed(hashOf(one) + hashOf(other)), vec2u(), all(one == other));
}

fn visit(triangle: u32) {
  let given = vec3u(indices[3u * triangle], indices[3u * triangle + 1u], indices[3u * triangle + 2u]);
  let own = min(given, vec3u(max(vertices.count, 1u) - 1u));
  if any(given >= vec3u(vertices.count)) || places[own.x].w * places[own.y].w * places[own.z].w == 0.0 {
    atomicMax(&findings[2], ~triangle);
    return;
  }
  let a = stepsOf(places[own.x]);
  let b = stepsOf(places[own.y]);
  let c = stepsOf(places[own.z]);
  let edges = edgeHash(a, b) ^ edgeHash(b, c) ^ edgeHash(c, a);
  atomicXor(&groupEdges[0], edges.x);
  atomicXor(&groupEdges[1], edges.y);
  pairs[triangle] = vec2u(hilbertKey((min(min(a, b), c) + max(max(a, b), c)) * (0.5 * STEP)), triangle);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let triangle = itemIndex(invocation);
  if triangle < items.count {
    visit(triangle);
  }
  workgroupBarrier();
  if invocation.lane < 2u {
    atomicXor(&findings[invocation.lane], atomicLoad(&groupEdges[invocation.lane]));
  }
}
