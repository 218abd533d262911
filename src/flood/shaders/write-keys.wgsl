// The pass `writeKeys` of `passes.ts`. With LOWERED, cells have markers too.
#include "../../gpu/shaders/shared/order-keys.wgsl"
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/flags.wgsl"

struct Keys {
  // The `Prominence`, as float64.
  lowBelow: vec2u,
  low: vec2u,
  least: vec2u,
  most: vec2u,
  word: u32,
}
var<uniform> keys: Keys;
var<storage, read_write> floors: array<u32>;
var<storage, read_write> levels: array<u32>;

// Descending. Both zeros get one key, and the next float up has the key before.
fn floatKey(bits: Wide) -> Wide {
  return ~select(Wide(bits.x, bits.y | SIGN), wideSubtract(Wide(), bits), bits.y >= SIGN);
}

// The key of the least float32 that is not below a float64.
fn singleKey(value: Double) -> Wide {
  let isInfinite = fieldOf(value) == 0x7ffu;
  let cut = singleBits(value, 0);
  let bits = cut - u32(!isInfinite && (cut & ~SIGN) == SINGLE_INFINITY);
  let isShort = !isInfinite && value.y < SIGN && any(doubleOfSingle(bits) != value);
  return floatKey(Wide(0u, bits + u32(isShort)));
}

fn prominenceOf(height: Double) -> Double {
  let eighth = select(Double(), height - Double(0u, 3u << 20u), fieldOf(height) > 3u);
  let raised = select(eighth, keys.least, doubleLess(eighth, keys.least));
  return select(select(keys.most, raised, doubleLess(raised, keys.most)), keys.low, doubleLess(height, keys.lowBelow));
}

fn wordOf(key: Wide, cell: u32, otherwise: u32) -> u32 {
  if keys.word == 0u {
    return key.y;
  }
  return select(otherwise, key.x, key.y == levels[cell]);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
#if LOWERED
  let value = cellAsDouble(cellAt(cell));
  let marker = select(doubleAdd(value, negated(prominenceOf(value))), value, fieldOf(value) == 0x7ffu);
  if CELL_BYTES <= 2u || (FLOAT && CELL_BYTES == 4u) {
    floors[cell] = floatKey(Wide(0u, select(singleBits(value, 0), cellAt(cell).x, FLOAT))).y;
    levels[cell] = singleKey(marker).y;
  } else {
    floors[cell] = wordOf(floatKey(value), cell, 0u);
    levels[cell] = wordOf(floatKey(marker), cell, NONE);
  }
#else
  let key = orderKey(cellAt(cell));
  floors[cell] = wordOf(select(key.yx, key, CELL_BYTES == 8u), cell, 0u);
#endif
}
