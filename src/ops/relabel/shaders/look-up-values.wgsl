// Writes each pixel's result from a window of the slots of `value-table.ts`. The first window also
// writes the results of the values that it lacks, and later ones leave those as they are.
// An invocation writes one word of small results, or one large result.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../gpu/shaders/shared/mask-rule.wgsl"

struct Lookup {
  first: u32,
  count: u32,
  shift: u32,
  golden: u32,
  mixer: u32,
  drops: u32,
  dropped: u32,
  isMask: u32,
}
var<uniform> lookup: Lookup;
var<storage> slots: array<vec4u>;
var<storage, read_write> results: array<u32>;

fn resultOf(pixel: u32, earlier: Wide) -> Wide {
  let key = cellAt(pixel);
  if lookup.count > 0u && all(key == Wide()) {
    return select(earlier, slots[0].zw, lookup.first == 0u);
  }
  // A search that starts before the window may go on into it.
  let home = 1u + (((key.x ^ (key.y * lookup.mixer)) * lookup.golden) >> lookup.shift);
  for (var at = max(home, lookup.first) - lookup.first; at < lookup.count; at++) {
    let slot = slots[at];
    if all(slot.xy == key) {
      return slot.zw;
    }
    if all(slot.xy == Wide()) {
      break;
    }
  }
  if lookup.first > 0u {
    return earlier;
  }
  let own = select(rawCell(pixel), Wide(u32(isForeground(key)), 0u), lookup.isMask != 0u);
  return select(own, Wide(lookup.dropped, 0u), lookup.drops != 0u);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  if CELL_BYTES == 8u && lookup.isMask == 0u {
    let both = resultOf(item, Wide(results[2u * item], results[2u * item + 1u]));
    results[2u * item] = both.x;
    results[2u * item + 1u] = both.y;
    return;
  }
  let bits = select(8u * CELL_BYTES, 8u, lookup.isMask != 0u);
  var word = 0u;
  if lookup.first > 0u {
    word = results[item];
  }
  var pixel = item * (32u / bits);
  for (var bit = 0u; bit < 32u; bit += bits) {
    word = insertBits(word, resultOf(pixel, Wide(word >> bit, 0u)).x, bit, bits);
    pixel++;
  }
  results[item] = word;
}
