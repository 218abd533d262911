// Weighs the neighbours of each place, as `idw/plan.ts` defines it. It writes the mean to a pixel, or
// a point's height above the mean. A pixel whose place is NaN keeps its value.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/cloud.wgsl"

struct Weighing {
  first: u32,
  k: u32,
  isHeight: u32,
  isWide: u32,
}
var<uniform> weighing: Weighing;
var<storage> places: array<vec4u>;
var<storage> indices: array<i32>;
var<storage, read_write> values: array<u32>;

const ONE = Double(0u, 0x3ff00000u);

fn weighedMean(row: u32) -> Double {
  var least = Double();
  var sum = Double();
  var weights = Double();
  for (var rank = 0u; rank < weighing.k; rank++) {
    let index = indices[row * weighing.k + rank];
    if index < 0 {
      break;
    }
    let point = givenPoint(u32(index));
    let squared = exactSquared(point, Exact(places[row], point.z));
    if fieldOf(squared) == 0x7ffu {
      break;
    }
    least = select(least, squared, rank == 0u);
    var weight = ONE;
    if any(squared != least) {
      weight = doubleDivide(least, squared);
    }
    sum = doubleAdd(sum, doubleMultiply(weight, point.z));
    weights = doubleAdd(weights, weight);
  }
  if all(weights == Double()) {
    return DOUBLE_NAN;
  }
  return doubleDivide(sum, weights);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let row = itemIndex(invocation);
  if row >= items.count {
    return;
  }
  let at = weighing.first + row;
  var value = DOUBLE_NAN;
  if places[row].y != DOUBLE_NAN.y {
    value = weighedMean(row);
  } else if weighing.isHeight == 0u {
    return;
  }
  let isKnown = value.y != DOUBLE_NAN.y;
  if isKnown && weighing.isHeight != 0u {
    value = doubleAdd(coordinateAt(at, 2u), negated(value));
  }
  if weighing.isWide != 0u {
    values[2u * at] = value.x;
    values[2u * at + 1u] = value.y;
  } else {
    values[at] = select(SINGLE_NAN, nearestSingle(value), isKnown);
  }
}
