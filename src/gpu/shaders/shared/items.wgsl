// For passes with one invocation an item.
#include "dispatch.wgsl"

struct Items {
  count: u32,
}
var<uniform> items: Items;
