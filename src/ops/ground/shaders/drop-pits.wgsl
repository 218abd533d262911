// Empties the cells that have too few others near them and level with them.
#include "shared/surface.wgsl"

var<storage, read_write> written: array<i32>;

const LEAST_COMPANY = 4;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
  let place = placeOf(cell, raster.size);
  let own = source[cell];
  let first = max(place - PIT_REACH, vec2i());
  let last = min(place + PIT_REACH, raster.size - 1);
  var level = -1;
  var company = -1;
  for (var y = first.y; y <= last.y && own != EMPTY; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let height = source[y * raster.size.x + x];
      company += i32(height != EMPTY);
      level += i32(height != EMPTY && abs(height - own) <= STEPS_UP);
    }
  }
  let isPit = level < raster.setting && (raster.setting > 1 || company >= LEAST_COMPANY);
  written[cell] = select(own, EMPTY, isPit);
}
