// A span of words of bits, beside one page of an array of pixels. Each row starts a new word.
#include "../../../gpu/shaders/shared/items.wgsl"

struct Span {
  width: u32,
  firstWord: u32,
  firstPixel: u32,
}
var<uniform> span: Span;

fn rowWords() -> u32 {
  return (span.width + 31u) / 32u;
}

fn firstColumnOf(item: u32) -> u32 {
  return 32u * ((span.firstWord + item) % rowWords());
}

// The place in the page of a word's first pixel. It wraps around for a pixel before the page.
fn firstPixelOf(item: u32) -> u32 {
  return (span.firstWord + item) / rowWords() * span.width + firstColumnOf(item) - span.firstPixel;
}
