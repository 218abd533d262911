// Smooths the levels along lines that reflect at their ends. A sum has 44 bits. An integer that wraps
// keeps its lowest 32, and a float comes near enough to tell the rest.
#include "shared/segments.wgsl"
#include "shared/levels.wgsl"

struct Taps {
  reach: i32,
  // The pass is the last one, and writes float32.
  finishes: u32,
}
var<uniform> taps: Taps;
// From one end of the window to the other, and then zeros up to a multiple of eight past it.
var<storage> weights: array<vec4u>;

// A float strays by at most two levels a tap, and may stray by 2,047. So it takes this many at a time.
const ROUGH_TAPS = 512;

fn eightLevels(segment: Segment, first: i32) -> array<u32, 8> {
  var found: array<u32, 8>;
  if first >= 0 && first + 8 <= i32(lines.length) {
#repeat at 8
    found[at] = source[segment.line + u32(first) * lines.inner + at * lines.inner];
#endrepeat
  } else {
#repeat at 8
    let position = first + i32(at);
    found[at] = sourceAt(segment, min(max(position, -1 - position), 2 * i32(lines.length) - 1 - position));
#endrepeat
  }
  return found;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let segment = segmentOf(invocation);
  // The weights that the present cell has in the first four sums and in the last four.
  var early = vec4u();
  var late = vec4u();
  var exact = array(vec4u(1u << 19u), vec4u(1u << 19u));
  var rough: array<vec4f, 2>;
  for (var tap = 0; tap < 2 * taps.reach + 8;) {
    var part = array<vec4f, 2>();
    for (let end = min(tap + ROUGH_TAPS, 2 * taps.reach + 8); tap < end; tap += 8) {
      let found = eightLevels(segment, segment.start - taps.reach + tap);
      let coming = array(weights[u32(tap) / 4u], weights[u32(tap) / 4u + 1u]);
#repeat next 8
      late = vec4u(early.w, late.xyz);
      early = vec4u(coming[next / 4u][next % 4u], early.xyz);
      exact[0] += early * found[next];
      exact[1] += late * found[next];
      part[0] += vec4f(early) * f32(found[next]);
      part[1] += vec4f(late) * f32(found[next]);
#endrepeat
    }
    rough[0] += part[0];
    rough[1] += part[1];
  }
#repeat at 8
  let near = u32(rough[at / 4u][at % 4u] * 0x1p-20f);
  made[at] = near + u32(i32(exact[at / 4u][at % 4u] - (near << 20u)) >> 20u);
#endrepeat
  if taps.finishes != 0u {
#repeat at 8
    made[at] = valueOfLevel(made[at]);
#endrepeat
  }
  storeMade(segment, invocation.lane);
}
