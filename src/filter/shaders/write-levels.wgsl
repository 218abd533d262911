// Turns cells into levels of the least scale, into float32, or into their cover, which is 1. A cell that
// does not fit the scale, or is not finite, gives 0 and sets `misfits`.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/levels.wgsl"
#include "shared/singles.wgsl"

const LEVELS = 0u;
const SINGLES = 1u;

struct Wanted {
  form: u32,
  count: u32,
}
var<uniform> wanted: Wanted;
var<storage, read_write> field: array<vec4u>;
var<storage, read_write> misfits: atomic<u32>;

fn wordOf(cell: u32) -> u32 {
  let value = rawCell(cell);
  let level = ((value.x ^ order.sign.x) - order.sign.x) << scaling.fractionBits;
  if CELL_BYTES <= 2u {
    return level;
  }
  let single = cellAsSingle(value);
  if wanted.form == LEVELS && ((single & ~SIGN) >> 23u) <= scaling.leastScale {
    return level;
  }
  if wanted.form != LEVELS && isFiniteSingle(single) {
    return select(SINGLE_ONE, single, wanted.form == SINGLES);
  }
  if cell < wanted.count && atomicLoad(&misfits) == 0u {
    atomicStore(&misfits, 1u);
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
