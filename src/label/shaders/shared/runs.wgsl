// The words and runs that `merge-tiles` wrote.
#include "tiles.wgsl"
#include "../../../gpu/shaders/shared/union-find.wgsl"

var<storage> words: array<vec2u>;

fn storedWord(tile: u32, lane: u32) -> Word {
  let first = (tile * LANES + lane) * WORD_PAIRS;
  return wordFrom(words[first], words[first + WORD_PAIRS - 1u]);
}

fn wordAt(position: vec3u) -> Word {
  return storedWord(tileOf(position), laneOf(position));
}
