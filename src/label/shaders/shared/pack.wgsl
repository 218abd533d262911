// Packs 32 cells of a row into bits, 16 bytes per load.
// With WATCH_VALUES it also notes each bit that is set, and each that is clear, in any foreground
// value: a bit in both sets means that the foreground has several values.
#include "../../../gpu/shaders/shared/mask-rule.wgsl"
#include "../../../gpu/shaders/shared/bits.wgsl"

const WORD_CHUNKS = 2u * CELL_BYTES;
const TOP_BITS = 0x80808080u;

var<private> setBits: Wide;
var<private> clearBits: Wide;

// Masks of cells: the foreground and, for BY_VALUE, those that differ from the one before and two
// bits of a hash.
alias Packed = vec4u;

fn gatherTopBits(bytes: vec4u) -> u32 {
  let nibbles = (bytes * 0x00204081u) >> vec4u(28u);
  return dot(nibbles, vec4u(1u, 16u, 256u, 4096u));
}

// Four bytes at a time: subtracts `low` and compares with `span`, with no borrow between bytes.
fn packBytes(chunk: vec4u, before: u32) -> Packed {
  let top = vec4u(TOP_BITS);
  let low = vec4u(rule.low.x * 0x01010101u);
  let span = vec4u(rule.span.x * 0x01010101u);
  let above = ((chunk | top) - (low & ~top)) ^ ((chunk ^ ~low) & top);
  let inRange = (span & ~above) | (~(span ^ above) & ((span | top) - (above & ~top)));
  let foreground = (inRange ^ vec4u(rule.inside - 1u)) & top;
  if WATCH_VALUES {
    let kept = (foreground >> vec4u(7u)) * 255u;
    let ones = chunk & kept;
    let zeros = ~chunk & kept;
    setBits.x |= ones.x | ones.y | ones.z | ones.w;
    clearBits.x |= zeros.x | zeros.y | zeros.z | zeros.w;
  }
  let change = chunk ^ ((chunk << vec4u(8u)) | (vec4u(before, chunk.xyz) >> vec4u(24u)));
  let halves = chunk ^ (chunk << vec4u(4u));
  let hash = halves ^ (halves << vec4u(2u));
  let changes = gatherTopBits((((change & ~top) + ~top) | change) & top);
  return Packed(gatherTopBits(foreground), changes, gatherTopBits(hash & top), gatherTopBits((hash << vec4u(1u)) & top));
}

fn packChunk(chunk: vec4u, before: vec4u) -> Packed {
  if CELL_BYTES == 1u {
    return packBytes(chunk, before.w);
  }
  var packed = Packed();
  var previous = cellInChunk(before, CHUNK_CELLS - 1u);
  for (var cell = 0u; cell < CHUNK_CELLS; cell++) {
    let value = cellInChunk(chunk, cell);
    let isKept = isForeground(value);
    let hash = (value.x ^ value.y) * 0x9e3779b1u;
    packed |= Packed(u32(isKept), u32(any(value != previous)), hash >> 31u, (hash >> 30u) & 1u) << vec4u(cell);
    previous = value;
    if WATCH_VALUES {
      setBits |= select(Wide(), value, isKept);
      clearBits |= select(Wide(), ~value & Wide(CELL_MASK), isKept);
    }
  }
  return packed;
}

// Returns the foreground of `length` cells from `first` on, where its runs start, and its hashes.
fn packRow(first: u32, length: u32) -> vec4u {
  let firstChunk = first / CHUNK_CELLS;
  let lastChunk = (first + length - 1u) / CHUNK_CELLS;
  var bits = Packed();
  var before = vec4u();
  for (var step = 0u; step < WORD_CHUNKS; step++) {
    let chunk = cells[min(firstChunk + step, lastChunk)];
    bits |= packChunk(chunk, before) << vec4u(step * CHUNK_CELLS);
    before = chunk;
  }
  let skipped = first % CHUNK_CELLS;
  if skipped != 0u {
    bits = (bits >> vec4u(skipped)) | (packChunk(cells[lastChunk], before) << vec4u(32u - skipped));
  }
  let foreground = bits.x & bitsUpTo(length - 1u);
  return vec4u(foreground, foreground & (~(foreground << 1u) | select(0u, bits.y, BY_VALUE)), bits.zw);
}

// Folds the four bytes that `packBytes` watches side by side into one.
fn foldedBytes(bits: Wide) -> Wide {
  let halves = bits.x | (bits.x >> 16u);
  return select(bits, Wide((halves | (halves >> 8u)) & 255u, 0u), CELL_BYTES == 1u);
}
