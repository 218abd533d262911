// Reads a grid of any type as bit patterns: CELL_BYTES wide, and FLOAT or not.
// Shaders cannot trust NaN, infinities or tiny floats, so no cell is ever used as a float.
#include "wide.wgsl"

var<storage> cells: array<vec4u>;

const CELL_MASK = 0xffffffffu >> (32u - 8u * min(CELL_BYTES, 4u));
// A chunk is one vector of `cells`.
const CHUNK_CELLS = 16u / CELL_BYTES;
const SIGN = 0x80000000u;

fn cellWord(word: u32) -> u32 {
  return cells[word >> 2u][word & 3u];
}

fn rawCell(index: u32) -> Wide {
  if CELL_BYTES == 8u {
    // A pass that takes four cells at a time may ask for two beyond the last vector.
    let word = 2u * min(index, 2u * arrayLength(&cells) - 1u);
    return Wide(cellWord(word), cellWord(word + 1u));
  }
  let byte = index * CELL_BYTES;
  return Wide((cellWord(byte >> 2u) >> (8u * (byte & 3u))) & CELL_MASK, 0u);
}

fn isNan(value: Wide) -> bool {
  if CELL_BYTES == 8u {
    return FLOAT && wideLess(Wide(0u, 0x7ff00000u), Wide(value.x, value.y & ~SIGN));
  }
  return FLOAT && (value.x & ~SIGN) > 0x7f800000u;
}

// One pattern for both zeros and one for every NaN, so that equal values have equal bits.
fn canonical(value: Wide) -> Wide {
  let negativeZero = select(Wide(SIGN, 0u), Wide(0u, SIGN), CELL_BYTES == 8u);
  if FLOAT && all(value == negativeZero) {
    return Wide();
  }
  return select(value, Wide(0xffffffffu), isNan(value));
}

fn cellAt(index: u32) -> Wide {
  return canonical(rawCell(index));
}

fn cellInChunk(chunk: vec4u, cell: u32) -> Wide {
  if CELL_BYTES == 8u {
    return canonical(select(chunk.xy, chunk.zw, cell == 1u));
  }
  let byte = cell * CELL_BYTES;
  return canonical(Wide((chunk[byte / 4u] >> (8u * (byte % 4u))) & CELL_MASK, 0u));
}

// An unsigned integer in the order of a canonical float. Integers stay as they are.
fn floatOrder(value: Wide) -> Wide {
  if !FLOAT {
    return value;
  }
  if CELL_BYTES == 8u {
    return select(Wide(value.x, value.y | SIGN), ~value, value.y >= SIGN);
  }
  return Wide(select(value.x | SIGN, ~value.x, value.x >= SIGN), 0u);
}
