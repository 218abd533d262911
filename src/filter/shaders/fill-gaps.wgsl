// Divides each sum by the part of its window that was finite. Cells that are not finite stay as they were.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/singles.wgsl"

var<storage> cover: array<u32>;
var<storage, read_write> field: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
  let own = cellAsSingle(rawCell(cell));
  if !isFiniteSingle(own) {
    field[cell] = own;
  } else if cover[cell] != SINGLE_ONE {
    field[cell] = nearestSingle(doubleDivide(doubleOfSingle(field[cell]), doubleOfSingle(cover[cell])));
  }
}
