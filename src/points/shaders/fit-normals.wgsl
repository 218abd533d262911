// Fits a plane to each point's neighbours: those in its row of `indices`, or those within the
// RADIUS. One round finds their mean and a second their spread about it, so that nothing cancels.
// The second also finds what the mean was off by, so a compiler may round it into the query's place.
#include "shared/hits.wgsl"
#include "shared/eigen.wgsl"

struct Fitting {
  viewpointXy: vec4u,
  viewpointZ: vec2u,
  // The vector to the viewpoint is divided by 2^viewExponent, so that it fits a float32.
  viewExponent: i32,
  hasViewpoint: u32,
  k: u32,
  // The points have 2 dimensions, so z must not be the normal.
  isPlanar: u32,
}
var<uniform> fitting: Fitting;
#if !RADIUS
var<storage> indices: array<u32>;
var<storage> positions: array<u32>;
#endif
var<storage, read_write> normals: array<u32>;
var<storage, read_write> curvature: array<u32>;

const WINDOWED = false;
const WHOLES = false;
// Terms are added up in blocks, which keeps the rounding errors of long sums small.
const BLOCK = 32u;

// The position of the next neighbour, or NONE, and how many identical points it stands for.
fn nextNeighbor(count: u32) -> vec2u {
#if RADIUS
  while hits.mask == 0u {
    if !nextHits() {
      return vec2u(NONE);
    }
  }
  let position = takeHit();
  if span.isIdentical {
    hits.mask = 0u;
    span.first = span.end;
    return vec2u(position, span.end - position);
  }
  return vec2u(position, 1u);
#else
  if count == fitting.k || indices[row * fitting.k + count] == NONE {
    return vec2u(NONE);
  }
  return vec2u(positions[indices[row * fitting.k + count]], 1u);
#endif
}

// The normal and the curvature, as bits.
fn fitPlane() -> vec4u {
  var mean = vec3f();
  var unit = 1.0;
  var sums = mat3x3f();
  for (var lap = 0u; lap < 2u; lap++) {
    startWalk();
    sums = mat3x3f();
    var block = mat3x3f();
    var largest = vec3f(0x1p-60f);
    var count = 0u;
    loop {
      let neighbor = nextNeighbor(count);
      let position = neighbor.x;
      if position == NONE {
        break;
      }
      let offset = (fineOffset(position) - mean) * unit;
      let squared = select(vec3f(), offset, lap == 1u);
      largest = max(largest, abs(offset));
      block += mat3x3f(offset, squared * squared, squared * squared.yzx) * f32(neighbor.y);
      count += neighbor.y;
      if count % BLOCK < neighbor.y {
        sums += block;
        block = mat3x3f();
      }
    }
    if count < 3u {
      return vec4u(0x7fc00000u);
    }
    sums += block;
    mean = sums[0] / f32(count);
    unit = 1.0 / max(max(largest.x, largest.y), largest.z);
  }
  let squares = sums[1] - sums[0] * mean;
  let products = sums[2] - sums[0] * mean.yzx;
  let trace = max(squares.x + squares.y + squares.z, TINY);
  let plane = leastEigenpair(squares / trace + vec3f(0.0, 0.0, f32(fitting.isPlanar)), products / trace);
  var toward = vec3f(0.0, 0.0, 1.0);
  if fitting.hasViewpoint != 0u {
    toward = offsetBetween(Exact(fitting.viewpointXy, fitting.viewpointZ), exactQuery(), fitting.viewExponent);
  }
  return bitcast<vec4u>(vec4f(select(plane.xyz, -plane.xyz, dot(plane.xyz, toward) < 0.0), plane.w));
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let plane = fitPlane();
  let index = queryIndex & ~SKIPPED;
  normals[3u * index] = plane.x;
  normals[3u * index + 1u] = plane.y;
  normals[3u * index + 2u] = plane.z;
  curvature[index] = plane.w;
}
