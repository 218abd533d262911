// Joins runs across the borders of tiles. One invocation for each word on a tile's low face.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/contacts.wgsl"
#include "shared/join-runs.wgsl"

// The first item on the faces across each axis.
struct Seams {
  firstItem: vec3u,
}
var<uniform> seams: Seams;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let axis = u32(item >= seams.firstItem[1]) + u32(item >= seams.firstItem[2]);
  let across = vec3u(axis) == vec3u(0u, 1u, 2u);
  let extent = select(tiling.words, tiling.tiles - 1u, across);
  let index = item - seams.firstItem[axis];
  let place = vec3u(index / extent[2] / extent[1], index / extent[2] % extent[1], index % extent[2]);
  let position = select(place, (place + 1u) << tiling.tileBits, across);
  let word = wordAt(position);
  if word.columns == 0u {
    return;
  }
  for (var neighbour = 0; neighbour < select(3, 9, VOLUME); neighbour++) {
    let step = vec2i(select(0, neighbour / 3 - 1, VOLUME), neighbour % 3 - 1);
    let offset = select(vec3i(step.x, select(step.x, step.y, axis == 2u || !VOLUME), step.y), vec3i(-1), across);
    let beside = vec3u(vec3i(position) + offset);
    if any(beside >= tiling.words) {
      continue;
    }
    let other = wordAt(beside);
    var contacts = contactsOf(word, other, offset);
    while any(contacts != vec3u()) {
      let columns = takeContact(&contacts);
      if haveSameValue(cellIndex(position * WORD_SIZE) + columns.x, cellIndex(beside * WORD_SIZE) + columns.y) {
        joinRuns(position, runAt(word, columns.x), beside, runAt(other, columns.y));
      }
    }
  }
}
