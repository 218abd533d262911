// Removes the candidates that are still simple, in the rows of one parity: first in the even columns,
// and then in the odd ones. No such row touches another, and an invocation alone writes its word. It
// may see the words beside it before or after their turn, but with their candidates they are as before.
#include "shared/simple.wgsl"

struct Subfield {
  parities: vec2u,
}
var<uniform> subfield: Subfield;
var<storage> candidates: array<u32>;
var<storage, read_write> remaining: array<u32>;

// Only every second row, of every second slice, has pixels of the subfield.
const STRIDE = vec3u(select(1u, 2u, VOLUME), 2u, 1u);
const TILES_PER_GROUP = STRIDE.x * STRIDE.y;
const LANES = GROUP_SIZE / TILES_PER_GROUP;

const EVEN = 0x55555555u;

fn thinned(place: vec3u) -> u32 {
  let found = candidates[wordOf(place)];
  let beside = wordsBeside(place + block.before);
  let left = (remaining[beside.x] | candidates[beside.x]) & beside.z;
  var right = (remaining[beside.y] | candidates[beside.y]) & beside.w;
  let own = remaining[wordOf(place)];
  let around = rowsAround(place);
  let halfway = own & ~(found & EVEN & simpleAmong(rowOf(left, own, right), around));
  // The last pixel is odd, and so must see what becomes of the first pixel of the next word.
  if ((found >> 31u) & candidates[beside.y] & beside.w) != 0u {
    right &= ~simpleAmong(rowOf(own, right, 0u), rowsAround(place + vec3u(0u, 0u, 1u)));
  }
  return halfway & ~(found & ~EVEN & simpleAmong(rowOf(left, halfway, right), around));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let count = listLength();
  let shift = (vec3u(subfield.parities, 0u) + block.origin) % STRIDE;
  let within = placeIn(TILE / STRIDE, invocation.lane % LANES) * STRIDE + shift;
  let first = invocation.group.x * TILES_PER_GROUP + invocation.lane / LANES;
  for (var entry = first; entry < count; entry += block.groups * TILES_PER_GROUP) {
    let place = placeIn(block.tiles, listedTile(entry)) * TILE + within;
    if any(place >= block.inner) {
      continue;
    }
    if candidates[wordOf(place)] != 0u {
      remaining[wordOf(place)] = thinned(place);
    }
  }
}
