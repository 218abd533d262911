// A surface's grid with its margin, as rows of bits. The cuts have a row of bits for each row and each axis.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../gpu/shaders/shared/bits.wgsl"

struct Grid {
  spacing: vec3f,
  margin: u32,
  depth: u32,
  height: u32,
  width: u32,
  rowWords: u32,
  smooths: u32,
}
var<uniform> grid: Grid;

fn sizeOfGrid() -> vec3u {
  return vec3u(grid.width, grid.height, grid.depth);
}

// The x, y and z of the first voxel of a word.
fn firstVoxelOf(row: u32, word: u32) -> vec3u {
  return vec3u(32u * word, row % grid.height, row / grid.height);
}

// The voxel's index in the grid as it was given, or NONE in the margin.
fn indexOf(voxel: vec3u) -> u32 {
  let size = sizeOfGrid() - 2u * grid.margin;
  let own = voxel - grid.margin;
  return select(NONE, (own.z * size.y + own.y) * size.x + own.x, all(own < size));
}

fn cutWord(row: u32, axis: u32, word: u32) -> u32 {
  return (3u * row + axis) * grid.rowWords + word;
}

// The bits of a word whose voxels have a next one along x.
fn withNext(word: u32) -> u32 {
  return firstBits(grid.width - 1u - 32u * word);
}

fn stepAlong(axis: u32) -> vec3u {
  return vec3u(vec3u(axis) == vec3u(0u, 1u, 2u));
}
