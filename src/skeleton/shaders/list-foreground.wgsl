// Counts the foreground among each 32 pixels of a span. Once the counts have been scanned, a second
// dispatch lists those pixels.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../gpu/shaders/shared/mask-rule.wgsl"

struct Span {
  first: u32,
  length: u32,
  lists: u32,
}
var<uniform> span: Span;
var<storage, read_write> counts: array<u32>;
var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  var count = select(0u, counts[item], span.lists != 0u);
  for (var pixel = 32u * item; pixel < min(32u * item + 32u, span.length); pixel++) {
    if isForeground(cellAt(pixel)) {
      if span.lists != 0u {
        pixels[count] = span.first + pixel;
      }
      count++;
    }
  }
  counts[item] = count;
}
