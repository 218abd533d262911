// Turns each cell's totals into its value.
#include "shared/map.wgsl"

var<storage, read_write> values: array<u32>;

fn wideTotal(at: u32) -> Wide {
  return Wide(atomicLoad(&totals[at]), atomicLoad(&totals[at + 1u]));
}

fn powerOfTwo(field: u32) -> Double {
  return Double(0u, field << 20u);
}

fn meanAt(at: u32, count: u32) -> Double {
  let whole = wideTotal(at + 2u);
  let isNegative = whole.y >= SIGN_BIT;
  let size = doubleOfWide(select(whole, wideSubtract(Wide(), whole), isNegative));
  var sum = select(size, negated(size), isNegative);
  if map.isWide != 0u {
    sum = doubleAdd(sum, doubleMultiply(doubleOfWide(wideTotal(at + 4u)), powerOfTwo(1023u - 32u)));
  }
  let unit = powerOfTwo(fieldAt(at) - 30u);
  return doubleMultiply(doubleDivide(sum, doubleOfWide(Wide(count, 0u))), unit);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
  let at = cell * map.totalWords;
  let word = atomicLoad(&totals[at]);
  let isWide = map.isWide != 0u;
  // A value of 32 bits is the higher word.
  var value = Wide(0u, word);
  if word == 0u && map.take != COUNT {
    value = select(Wide(0u, SINGLE_NAN), DOUBLE_NAN, isWide);
  } else if map.take < MEAN {
    let key = Wide(atomicLoad(&totals[at + map.isWide]), word);
    let rising = select(key, ~key, map.take == MIN);
    value = select(~rising, rising ^ Wide(0u, SIGN_BIT), rising.y >= SIGN_BIT);
  } else if map.take == MEAN {
    let mean = meanAt(at, word);
    value = select(Wide(0u, nearestSingle(mean)), mean, isWide);
  }
  if isWide {
    values[2u * cell] = value.x;
    values[2u * cell + 1u] = value.y;
  } else {
    values[cell] = value.y;
  }
}
