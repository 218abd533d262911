// The tiles of a block of words. A round takes the tiles of its list, and each workgroup takes several.
// In thinning, a word holds 32 pixels of a row as bits.
#include "../../../gpu/shaders/shared/dispatch.wgsl"

struct Block {
  // With the halo.
  size: vec3u,
  // Counted from 1. In the first round, and if `hasLists` is 0, all tiles are taken.
  round: u32,
  // The halo before the block's first word.
  before: vec3u,
  groups: u32,
  inner: vec3u,
  hasLists: u32,
  // The first word's place in the whole grid.
  origin: vec3u,
  tiles: vec3u,
}
var<uniform> block: Block;
// The count of the tiles, and then their numbers. Three lists take turns.
var<storage> list: array<u32>;

const TILE = vec3u(TILE_DEPTH, TILE_HEIGHT, TILE_WIDTH);

fn takesAll() -> bool {
  return block.round == 1u || block.hasLists == 0u;
}

fn listLength() -> u32 {
  return select(list[0], block.tiles[0] * block.tiles[1] * block.tiles[2], takesAll());
}

fn listedTile(entry: u32) -> u32 {
  if takesAll() {
    return entry;
  }
  return list[entry + 1u];
}

fn placeIn(size: vec3u, index: u32) -> vec3u {
  let row = index / size[2];
  return vec3u(row / size[1], row % size[1], index % size[2]);
}

fn indexIn(size: vec3u, place: vec3u) -> u32 {
  return (place[0] * size[1] + place[1]) * size[2] + place[2];
}

fn wordOf(place: vec3u) -> u32 {
  return indexIn(block.size, place + block.before);
}
