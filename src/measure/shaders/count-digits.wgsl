// Counts a round's digits for `shared/selection.wgsl`. One invocation per RUN_CELLS, which are fewer than 256.
#include "shared/rows.wgsl"
#include "shared/selection.wgsl"
#include "../../gpu/shaders/shared/order-keys.wgsl"

struct Span {
  cells: u32,
}
var<uniform> span: Span;
var<storage> keys: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  var cell = itemIndex(invocation) * RUN_CELLS;
  let end = min(cell + RUN_CELLS, span.cells);
  while cell < end {
    let key = keys[cell];
    let row = rowOfKey(key);
    let first = select(2u * row, 0u, row == NONE);
    let lower = selections[first].prefix;
    let upper = selections[first + 1u].prefix;
    // A byte for each digit of the lower selection.
    var packed = vec4u();
    for (; cell < end && keys[cell] == key; cell++) {
      if row == NONE || isNan(rawCell(cell)) {
        continue;
      }
      let digits = wideShiftRight(orderKey(cellAt(cell)), selecting.shift);
      let digit = digits.x & 15u;
      let prefix = wideShiftRight(digits, 4u);
      if all(prefix == lower) {
        packed += select(vec4u(), vec4u(1u << (8u * (digit % 4u))), vec4u(digit / 4u) == vec4u(0u, 1u, 2u, 3u));
      } else if all(prefix == upper) {
        atomicAdd(&counts[16u * (first + 1u) + digit], 1u);
      }
    }
    for (var digit = 0u; digit < 16u && any(packed != vec4u()); digit++) {
      let count = (packed[digit / 4u] >> (8u * (digit % 4u))) & 255u;
      if count > 0u {
        atomicAdd(&counts[16u * first + digit], count);
      }
    }
  }
}
