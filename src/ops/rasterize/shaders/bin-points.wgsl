// Adds each finite point to its cell. A mean needs two passes, since its sum is in units of the
// cell's largest z. So does a key of float64, since atomics have only 32 bits.
#include "shared/map.wgsl"

fn addToMean(at: u32, z: Double) {
  if map.isSecondPass == 0u {
    raiseTotal(at + 1u, fieldOf(z) | 3u);
    return;
  }
  let term = toFixedPoint(unpackDouble(z), i32(fieldAt(at)));
  atomicAdd(&totals[at], 1u);
  addWideTotal(at + 2u, term.yz);
  if map.isWide != 0u {
    addWideTotal(at + 4u, Wide(term.x, 0u));
  }
}

fn raiseKey(at: u32, z: Double) {
  let bits = select(Wide(0u, nearestSingle(z)), z, map.isWide != 0u);
  let rising = select(bits | Wide(0u, SIGN_BIT), ~bits, bits.y >= SIGN_BIT);
  let key = select(rising, ~rising, map.take == MIN);
  if map.isSecondPass == 0u {
    raiseTotal(at, key.y);
  } else if atomicLoad(&totals[at]) == key.y {
    raiseTotal(at + 1u, key.x);
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let index = itemIndex(invocation);
  if index >= items.count || !isFinitePoint(givenPoint(index)) {
    return;
  }
  let point = givenPoint(index);
  var place = vec2u();
  for (var axis = 0u; axis < 2u; axis++) {
    let shift = axisOf(Exact(map.shifts, Double()), axis);
    let number = cellNumber(doubleAdd(axisOf(point, axis), negated(shift)), map.cellSize);
    place = vec2u(place.y, wholeOf(doubleAdd(number, negated(axisOf(Exact(map.first, Double()), axis)))));
  }
  if place.x >= map.width || place.y >= map.height {
    return;
  }
  let at = (place.y * map.width + place.x) * map.totalWords;
  if map.take < MEAN {
    raiseKey(at, point.z);
  } else if map.take == MEAN {
    addToMean(at, point.z);
  } else {
    atomicAdd(&totals[at], 1u);
  }
}
