// Writes the vertex of each cut edge. With LABELS it lists the edge instead, and pairs both of its ends with
// their keys. One invocation per word of cuts.
#include "shared/keys.wgsl"

var<storage> cuts: array<u32>;
var<storage> edgeStarts: array<u32>;

#if LABELS
// The row, and four times x plus the axis.
var<storage, read_write> edges: array<vec2u>;
var<storage, read_write> pairs: array<vec2u>;

fn visit(edge: u32, voxel: vec3u, axis: u32) {
  edges[edge] = vec2u(voxel.z * grid.height + voxel.y, 4u * voxel.x + axis);
  pairs[2u * edge] = vec2u(keyAt(voxel), 2u * edge);
  pairs[2u * edge + 1u] = vec2u(keyAt(voxel + stepAlong(axis)), 2u * edge + 1u);
}
#else
#include "shared/vertices.wgsl"

struct Crossing {
  level: vec2u,
}
var<uniform> crossing: Crossing;

// 1e300, beyond which a difference could overflow, and 1e-290.
const HUGE = Double(0x8800759cu, 0x7e37e43cu);
const TINY = Double(0x61aea072u, 0x03b8f2b0u);

// How far along its edge a vertex lies. Beside a value that is not finite, it is halfway.
fn shareBetween(lowIndex: u32, highIndex: u32) -> f32 {
  if lowIndex == NONE || highIndex == NONE {
    return 0.5;
  }
  let low = cellAsDouble(cellAt(lowIndex));
  let high = cellAsDouble(cellAt(highIndex));
  let rise = magnitudeOf(doubleAdd(high, negated(low)));
  if !wideLess(magnitudeOf(low), HUGE) || !wideLess(magnitudeOf(high), HUGE) || wideLess(rise, TINY) {
    return 0.5;
  }
  // Both differences are cut to the same 30 bits, and divided bit by bit.
  let whole = unpackDouble(rise);
  let part = unpackDouble(doubleAdd(crossing.level, negated(low)));
  let divisor = wideShiftRight(whole.mantissa, 23u).x;
  var rest = wideShiftRight(part.mantissa, u32(clamp(23 + whole.exponent - part.exponent, 23, 63))).x;
  var quotient = 0u;
  for (var bit = EDGE_PARTS; bit > 0u; bit /= 2u) {
    quotient |= select(0u, bit, rest >= divisor);
    rest = 2u * select(rest, rest - divisor, rest >= divisor);
  }
  let parts = f32(quotient);
  return clamp(parts, f32(EDGE_MARGIN), f32(EDGE_PARTS - EDGE_MARGIN)) * (1.0 / f32(EDGE_PARTS));
}

fn visit(edge: u32, voxel: vec3u, axis: u32) {
  let share = shareBetween(indexOf(voxel), indexOf(voxel + stepAlong(axis)));
  storeVertex(edge, placeOf(voxel) + share * vec3f(stepAlong(axis)), axis, keyAt(voxel) != 0u);
}
#endif

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let line = item / grid.rowWords;
  let first = firstVoxelOf(line / 3u, item % grid.rowWords);
  var edge = edgeStarts[item];
  for (var cut = cuts[item]; cut != 0u; cut = withoutLowestBit(cut)) {
    visit(edge, first + vec3u(lowestBit(cut), 0u, 0u), line % 3u);
    edge++;
  }
}
