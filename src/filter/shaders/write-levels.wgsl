// Turns integers of up to 16 bits into levels. Other types become float32, or their cover: 1 where
// they are finite. Both are 0 where a cell is not finite, and `gapFlag` is then set.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/levels.wgsl"
#include "shared/singles.wgsl"

struct Wanted {
  cover: u32,
  count: u32,
}
var<uniform> wanted: Wanted;
var<storage, read_write> field: array<vec4u>;
var<storage, read_write> gapFlag: atomic<u32>;

fn wordOf(cell: u32) -> u32 {
  let value = rawCell(cell);
  if CELL_BYTES <= 2u {
    return ((value.x ^ order.sign.x) - order.sign.x) << scaling.fractionBits;
  }
  let single = cellAsSingle(value);
  if isFiniteSingle(single) {
    return select(single, SINGLE_ONE, wanted.cover != 0u);
  }
  if cell < wanted.count && atomicLoad(&gapFlag) == 0u {
    atomicStore(&gapFlag, 1u);
  }
  return 0u;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    var four = vec4u();
#repeat at 4
    four[at] = wordOf(4u * item + at);
#endrepeat
    field[item] = four;
  }
}
