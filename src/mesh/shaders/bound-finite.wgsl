// Each workgroup writes the least x, y and z of its share of the finite points, and the negated greatest, as float64.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../points/shaders/shared/cloud.wgsl"

var<storage, read_write> parts: array<Double>;
var<workgroup> least: array<Double, GROUP_SIZE>;

// A float64's bits as an unsigned integer in the same order, and back.
fn ordered(value: Double) -> Wide {
  return select(value | Wide(0u, SIGN_BIT), ~value, value.y >= SIGN_BIT);
}

fn unordered(key: Wide) -> Double {
  return select(~key, key & Wide(NONE, ~SIGN_BIT), key.y >= SIGN_BIT);
}

// A workgroup finds one of the six numbers.
@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let group = groupIndex(invocation.group);
  var best = ordered(DOUBLE_INFINITY);
  for (var at = group / 6u * GROUP_SIZE + invocation.lane; at < items.count; at += SHARES * GROUP_SIZE) {
    let point = givenPoint(at);
    let coordinate = axisOf(point, group % 3u);
    let key = ordered(coordinate ^ Double(0u, select(0u, SIGN_BIT, group % 6u >= 3u)));
    best = select(best, key, isFinitePoint(point) && wideLess(key, best));
  }
  least[invocation.lane] = best;
  for (var half = GROUP_SIZE / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if invocation.lane < half && wideLess(least[invocation.lane + half], least[invocation.lane]) {
      least[invocation.lane] = least[invocation.lane + half];
    }
  }
  if invocation.lane == 0u {
    parts[group] = unordered(least[0]);
  }
}
