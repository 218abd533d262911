// The least key of each window along lines. A window is `reach` taps each way, `gap` cells apart.
#include "shared/segments.wgsl"
#include "../../gpu/shaders/shared/wide.wgsl"

// From a reach of 4 on, the gap is 1.
struct Taps {
  reach: i32,
  gap: i32,
}
var<uniform> taps: Taps;

fn lesser(a: Element, b: Element) -> Element {
#if WIDE
  return select(a, b, wideLess(b, a));
#else
  return min(a, b);
#endif
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let segment = segmentOf(invocation);
  if taps.reach < 4 {
#repeat at 8
    made[at] = Element(NONE);
#endrepeat
    for (var tap = -taps.reach; tap <= taps.reach; tap++) {
#repeat at 8
      made[at] = lesser(made[at], sourceAt(segment, segment.start + i32(at) + tap * taps.gap));
#endrepeat
    }
  } else {
    // All eight windows share their middle, and each has some cells before it and some after.
    let first = segment.start - taps.reach;
    let last = segment.start + taps.reach;
    var least = Element(NONE);
    for (var position = first + 8; position < last; position++) {
      least = lesser(least, sourceAt(segment, position));
    }
#repeat back 8
    least = lesser(least, sourceAt(segment, first + 7 - i32(back)));
    made[7u - back] = least;
#endrepeat
    least = Element(NONE);
#repeat at 8
    least = lesser(least, sourceAt(segment, last + i32(at)));
    made[at] = lesser(made[at], least);
#endrepeat
  }
  storeMade(segment, invocation.lane);
}
