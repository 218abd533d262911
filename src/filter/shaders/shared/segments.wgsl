// For passes that filter lines. An invocation makes eight consecutive cells of one line, so that it
// reads each cell of their windows once. With WIDE, an element is two words.
#include "../../../gpu/shaders/shared/items.wgsl"

#if WIDE
alias Element = vec2u;
#else
alias Element = u32;
#endif

// `inner` lines lie side by side, so that is also the step between a line's cells.
struct Lines {
  length: u32,
  inner: u32,
  wraps: u32,
}
var<uniform> lines: Lines;
var<storage> source: array<Element>;
var<storage, read_write> filtered: array<Element>;

struct Segment {
  // The index of the line's first cell, and the segment's place and size along the line.
  line: u32,
  start: i32,
  count: u32,
}

fn segmentOf(invocation: Invocation) -> Segment {
  let item = min(itemIndex(invocation), items.count - 1u);
  let segments = (lines.length + 7u) / 8u;
  let row = item / lines.inner;
  let start = 8u * (row % segments);
  let count = select(0u, min(8u, lines.length - start), item == itemIndex(invocation));
  return Segment((row / segments) * lines.length * lines.inner + item % lines.inner, i32(start), count);
}

// Beyond an end, the line's last cell, unless the line wraps. No position lies a whole line before the start.
fn sourceAt(segment: Segment, position: i32) -> Element {
  var inside = u32(clamp(position, 0, i32(lines.length) - 1));
  if i32(inside) != position && lines.wraps != 0u {
    inside = (u32(position) + lines.length) % lines.length;
  }
  return source[segment.line + inside * lines.inner];
}

var<private> made: array<Element, 8>;

#if !WIDE
// The pitch keeps both the writers and the readers on different banks.
const STAGED_PITCH = GROUP_SIZE + 4u;
var<workgroup> staged: array<u32, 8u * STAGED_PITCH>;
var<workgroup> places: array<vec2u, GROUP_SIZE>;
#endif

// Along x, lanes first swap their cells, so that neighbouring lanes write neighbouring words.
fn storeMade(segment: Segment, lane: u32) {
  let first = segment.line + u32(segment.start) * lines.inner;
#if !WIDE
  if lines.inner == 1u {
    places[lane] = vec2u(first, segment.count);
#repeat at 8
    staged[at * STAGED_PITCH + lane] = made[at];
#endrepeat
    workgroupBarrier();
    for (var owner = lane / 8u; owner < GROUP_SIZE; owner += GROUP_SIZE / 8u) {
      if lane % 8u < places[owner].y {
        filtered[places[owner].x + lane % 8u] = staged[(lane % 8u) * STAGED_PITCH + owner];
      }
    }
    return;
  }
#endif
#repeat at 8
  if at < segment.count {
    filtered[first + at * lines.inner] = made[at];
  }
#endrepeat
}
