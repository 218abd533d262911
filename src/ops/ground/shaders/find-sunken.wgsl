// Writes half a cell above each cell that lies deep below its surroundings.
#include "shared/surface.wgsl"

struct Sinking {
  hasOther: u32,
}
var<uniform> sinking: Sinking;
var<storage> other: array<i32>;
var<storage, read_write> written: array<i32>;

const LEAST_SURROUNDINGS = 10;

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
  var company = -1;
  var level = -1;
  var notAbove = -1;
  var farAbove = 0;
  for (var y = first.y; y <= last.y && own != EMPTY; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let height = source[y * raster.size.x + x];
      let isHeld = i32(height != EMPTY);
      company += isHeld;
      level += isHeld & i32(abs(height - own) <= STEPS_UP / 4);
      notAbove += isHeld & i32(height - own <= STEPS_UP / 4);
      farAbove += isHeld & i32(height - own > STEPS_UP);
    }
  }
  let isDeep = company >= LEAST_SURROUNDINGS && 4 * notAbove < company && 2 * farAbove >= company;
  let before = select(EMPTY, other[cell], sinking.hasOther != 0u);
  written[cell] = select(before, own + STEPS_UP / 2, isDeep && level < raster.setting);
}
