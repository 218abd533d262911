// Writes the medians of a block whose windows start at the positions of the box of `folding`.
// An invocation takes ROWS pixels, one below the other. With NETWORK, the host adds `networkMedians`
// for its window. Small pixels share words, so `medians` must hold zeros at first.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../gpu/shaders/shared/order-keys.wgsl"
#include "shared/folding.wgsl"

struct Block {
  size: vec3u,
  firstItem: u32,
  window: vec3u,
}
var<uniform> block: Block;
var<storage, read_write> medians: array<atomic<u32>>;

const NAN_KEY = Wide(NONE, select(0u, NONE, CELL_BYTES == 8u));

fn keyAt(pixel: u32) -> Wide {
  let value = cellAt(pixel);
  return select(orderKey(value), NAN_KEY, isNan(value));
}

fn isNanKey(key: Wide) -> bool {
  return FLOAT && all(key == NAN_KEY);
}

fn keyLess(a: Wide, b: Wide) -> bool {
  return select(a.x < b.x, wideLess(a, b), CELL_BYTES == 8u);
}

fn rowStart(z: u32, y: u32) -> u32 {
  return (folded(z, 0u) * folding.size[1] + folded(y, 1u)) * folding.size[2];
}

// The keys of a window up to a pivot and above it: their counts, and the one of each nearest to the pivot.
struct Sides {
  below: u32,
  above: u32,
  highestBelow: Wide,
  lowestAbove: Wide,
  highest: Wide,
}

fn sidesOf(corner: vec3u, pivot: Wide) -> Sides {
  var sides = Sides(0u, 0u, Wide(), NAN_KEY, Wide());
  for (var z = 0u; z < block.window[0]; z++) {
    for (var y = 0u; y < block.window[1]; y++) {
      let row = rowStart(corner[0] + z, corner[1] + y);
      for (var x = 0u; x < block.window[2]; x++) {
        let key = keyAt(row + folded(corner[2] + x, 2u));
        let isBelow = !keyLess(pivot, key);
        let isAbove = !isBelow && !isNanKey(key);
        sides.below += u32(isBelow);
        sides.above += u32(isAbove);
        sides.highestBelow = select(sides.highestBelow, key, isBelow && keyLess(sides.highestBelow, key));
        sides.lowestAbove = select(sides.lowestAbove, key, isAbove && keyLess(key, sides.lowestAbove));
        sides.highest = select(sides.highest, key, isAbove && keyLess(sides.highest, key));
      }
    }
  }
  return sides;
}

// Halves the range of keys that may hold the median, and then shrinks it to keys that occur. So it
// reads the window at most once for each bit of a key, and usually about log2 of its size times.
fn searchMedian(corner: vec3u) -> Wide {
  let centre = corner + block.window / 2u;
  if isNan(rawCell(rowStart(centre[0], centre[1]) + folded(centre[2], 2u))) {
    return NAN_KEY;
  }
  var low = Wide();
  var high = NAN_KEY;
  var pivot = Wide();
  while any(low != high) {
    let sides = sidesOf(corner, pivot);
    if sides.below > (sides.below + sides.above) / 2u {
      high = sides.highestBelow;
    } else {
      low = sides.lowestAbove;
      high = select(high, sides.highest, keyLess(sides.highest, high));
    }
    pivot = wideAdd(low, wideShiftRight(wideSubtract(high, low), 1u));
  }
  return low;
}

fn storeMedian(pixel: u32, key: Wide) {
  var value = key ^ order.sign;
  if FLOAT {
    let sign = select(Wide(SIGN, 0u), Wide(0u, SIGN), CELL_BYTES == 8u);
    value = select(~key, key ^ sign, any((key & sign) != Wide()));
  }
  if CELL_BYTES == 8u {
    atomicStore(&medians[2u * pixel], value.x);
    atomicStore(&medians[2u * pixel + 1u], value.y);
  } else if CELL_BYTES == 4u {
    atomicStore(&medians[pixel], value.x);
  } else {
    let byte = pixel * CELL_BYTES;
    atomicOr(&medians[byte / 4u], value.x << (8u * (byte % 4u)));
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  if itemIndex(invocation) >= items.count {
    return;
  }
  let item = block.firstItem + itemIndex(invocation);
  let band = item / block.size[2];
  let bands = (block.size[1] + ROWS - 1u) / ROWS;
  let corner = vec3u(band / bands, ROWS * (band % bands), item % block.size[2]);
  let first = (corner[0] * block.size[1] + corner[1]) * block.size[2] + corner[2];
  let rows = min(ROWS, block.size[1] - corner[1]);
#if NETWORK
  var columns: array<u32, INPUT_WIDTH>;
  var starts: array<u32, INPUT_ROWS>;
  var keys: array<u32, INPUTS>;
  var highest = 0u;
#repeat x INPUT_WIDTH
  columns[x] = folded(corner[2] + x, 2u);
#endrepeat
#repeat row INPUT_ROWS
  starts[row] = rowStart(corner[0] + row / INPUT_HEIGHT, corner[1] + row % INPUT_HEIGHT);
#endrepeat
#repeat at INPUTS
  keys[at] = keyAt(starts[at / INPUT_WIDTH] + columns[at % INPUT_WIDTH]).x;
  highest = max(highest, keys[at]);
#endrepeat
  // A network cannot leave NaN out, since the median's rank then differs from pixel to pixel.
  if !isNanKey(Wide(highest, 0u)) {
    let found = networkMedians(keys);
#repeat row ROWS
    if row < rows {
      storeMedian(first + row * block.size[2], Wide(found[row], 0u));
    }
#endrepeat
    return;
  }
#endif
  for (var row = 0u; row < rows; row++) {
    storeMedian(first + row * block.size[2], searchMedian(corner + vec3u(0u, row, 0u)));
  }
}
