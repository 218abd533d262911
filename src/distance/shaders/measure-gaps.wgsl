// Gives each word of marks the gaps to the nearest marks before and after it. A workgroup takes
// 2^lineBits lines, each cut into one segment a lane; segments exchange only their first and last marks.
#include "shared/marks.wgsl"

struct Sharing {
  lineBits: u32,
  segmentWords: u32,
}
var<uniform> sharing: Sharing;
var<uniform> lines: Lines;
var<storage, read_write> marks: array<Marks>;

// The last and the first mark of each segment.
var<workgroup> ends: array<vec2i, GROUP_SIZE>;

const NO_ENDS = vec2i(-i32(FAR) - 64, i32(FAR + FAR / 2u));

fn endsOf(bits: u32, word: u32) -> vec2i {
  return select(vec2i(32u * word + vec2u(highestBit(bits), lowestBit(bits))), NO_ENDS, bits == 0u);
}

fn outermost(a: vec2i, b: vec2i) -> vec2i {
  return vec2i(max(a.x, b.x), min(a.y, b.y));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let lane = invocation.lane;
  let line = (groupIndex(invocation.group) << sharing.lineBits) + (lane & bitsBelow(sharing.lineBits));
  let start = lineStart(line, lines.inner, lines.words);
  let first = (lane >> sharing.lineBits) * sharing.segmentWords;
  let end = select(0u, min(first + sharing.segmentWords, lines.words), line < lines.count);
  var own = NO_ENDS;
  for (var word = first; word < end; word++) {
    own = outermost(own, endsOf(marks[start + word * lines.inner].x, word));
  }
  ends[lane] = own;
  workgroupBarrier();

  var around = NO_ENDS;
  for (var other = lane & bitsBelow(sharing.lineBits); other < GROUP_SIZE; other += 1u << sharing.lineBits) {
    let wrapped = ends[other] + vec2i(-1, 1) * i32(lines.length);
    let beyond = select(NO_ENDS, wrapped, lines.periodic != 0u);
    around = outermost(around, select(beyond, ends[other], vec2(other < lane, lane < other)));
  }
  for (var word = first; word < end; word++) {
    let bits = marks[start + word * lines.inner].x;
    marks[start + word * lines.inner] = withGaps(bits, vec2u(u32(i32(32u * word) - around.x), 0u));
    around.x = max(around.x, endsOf(bits, word).x);
  }
  for (var word = end; word > first; word--) {
    let own = marks[start + (word - 1u) * lines.inner];
    let gaps = vec2u(gapsOf(own).x, u32(around.y) - 32u * (word - 1u));
    marks[start + (word - 1u) * lines.inner] = withGaps(own.x, gaps);
    around.y = min(around.y, endsOf(own.x, word - 1u).y);
  }
}
