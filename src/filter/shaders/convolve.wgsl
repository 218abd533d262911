// Smooths along lines that reflect or wrap at their ends. The lines hold levels, or with SCALED float32.
// A sum has 51 bits. An integer that wraps keeps its lowest 32, and a float comes near enough to tell the rest.
#include "../../gpu/shaders/shared/double.wgsl"
#include "../../gpu/shaders/shared/roots.wgsl"
#include "shared/segments.wgsl"
#include "shared/levels.wgsl"

struct Taps {
  reach: i32,
  // The pass is the last one, and writes float32.
  finishes: u32,
  // Levels keep only the digits of a float32, as they would with SCALED.
  roundsToSingle: u32,
}
var<uniform> taps: Taps;
// From one end of the window to the other, and then zeros up to a multiple of eight past it.
var<storage> weights: array<vec4i>;

// A float strays by at most 64 levels a tap, and 256 more, and may stray by 2,047. So it takes this many at a time.
const ROUGH_TAPS = 24;

fn eightWords(segment: Segment, first: i32) -> array<u32, 8> {
  var found: array<u32, 8>;
  if first >= 0 && first + 8 <= i32(lines.length) {
#repeat at 8
    found[at] = source[segment.line + u32(first) * lines.inner + at * lines.inner];
#endrepeat
  } else {
#repeat at 8
    let position = first + i32(at);
    let mirrored = min(max(position, -1 - position), 2 * i32(lines.length) - 1 - position);
    found[at] = sourceAt(segment, select(mirrored, position, lines.wraps != 0u));
#endrepeat
  }
  return found;
}

// Halves round away from 0. A value that the scale does not hold gives 0.
fn levelOf(word: u32, scale: u32) -> i32 {
#if SCALED
  let field = (word >> 23u) & 0xffu;
  let digits = ((word & 0x7fffffu) | (min(field, 1u) << 23u)) << 7u;
  let magnitude = i32(((digits >> min(scale - max(field, 1u), 31u)) + 1u) >> 1u);
  return select(magnitude, -magnitude, word >= SIGN_BIT);
#else
  return i32(word);
#endif
}

fn singleOf(level: i32, scale: u32) -> u32 {
  return (u32(level) & SIGN_BIT) | scaledBits(nearestFloat(u32(abs(level))), i32(scale) - LEVEL_BIAS);
}

// The segment's eight sums as levels, with halves rounded up.
fn sumWindows(segment: Segment, scale: u32) -> array<vec4i, 2> {
  // The weights that the present cell has in the first four sums and in the last four.
  var early = vec4i();
  var late = vec4i();
  var levels = array<vec4i, 2>();
  var fractions = array<vec4i, 2>(vec4i(1 << 19u), vec4i(1 << 19u));
  for (var tap = 0; tap < 2 * taps.reach + 8;) {
    var rough = array<vec4f, 2>();
    for (let end = min(tap + ROUGH_TAPS, 2 * taps.reach + 8); tap < end; tap += 8) {
      let found = eightWords(segment, segment.start - taps.reach + tap);
      let coming = array(weights[u32(tap) / 4u], weights[u32(tap) / 4u + 1u]);
#repeat next 8
      let level = levelOf(found[next], scale);
      late = vec4i(early.w, late.xyz);
      early = vec4i(coming[next / 4u][next % 4u], early.xyz);
      fractions[0] += early * level;
      fractions[1] += late * level;
      rough[0] += vec4f(early) * f32(level);
      rough[1] += vec4f(late) * f32(level);
#endrepeat
    }
#repeat half 2
    let near = vec4i(rough[half] * 0x1p-20f);
    let rest = fractions[half] - near * (1 << 20u);
    levels[half] += near + (rest >> vec4u(20u));
    fractions[half] = rest & vec4i(0xfffff);
#endrepeat
  }
  return levels;
}

#if SCALED
// The highest scale among the windows in the mask `pending`, and the mask of those that have it.
fn highestScale(segment: Segment, pending: u32) -> vec2u {
  var found = vec2u(0u, pending);
  for (var tap = 0; tap < 2 * taps.reach + 8; tap += 8) {
    let words = eightWords(segment, segment.start - taps.reach + tap);
#repeat next 8
    let own = tap + i32(next);
    let windows = pending & (0xffu << u32(max(own - 2 * taps.reach, 0))) & (0xffu >> u32(max(7 - own, 0)));
    let steps = (max((words[next] >> 23u) & 0xffu, scaling.leastScale) - scaling.leastScale + SCALE_STEP - 1u) / SCALE_STEP;
    if windows != 0u && steps >= found.x {
      found = vec2u(steps, windows | select(0u, found.y, steps == found.x));
    }
#endrepeat
  }
  return vec2u(scaling.leastScale + SCALE_STEP * found.x, found.y);
}
#endif

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let segment = segmentOf(invocation);
#if SCALED
  // Each turn settles at least one of the eight windows, and most often all.
  for (var pending = (1u << segment.count) - 1u; pending != 0u;) {
    let highest = highestScale(segment, pending);
    let levels = sumWindows(segment, highest.x);
#repeat at 8
    if ((highest.y >> at) & 1u) != 0u {
      made[at] = singleOf(levels[at / 4u][at % 4u], highest.x);
    }
#endrepeat
    pending &= ~highest.y;
  }
#else
  let levels = sumWindows(segment, scaling.leastScale);
#repeat at 8
  made[at] = u32(levels[at / 4u][at % 4u]);
#endrepeat
  if taps.finishes != 0u {
#repeat at 8
    made[at] = singleOf(i32(made[at]), scaling.leastScale);
#endrepeat
  } else if taps.roundsToSingle != 0u {
#repeat at 8
    made[at] = u32(sign(i32(made[at])) * i32(nearestFloat(u32(abs(i32(made[at]))))));
#endrepeat
  }
#endif
  storeMade(segment, invocation.lane);
}
