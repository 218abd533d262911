// Labels and counts the flagged points, and makes their x NaN, so that no later plane has them.
#include "../../../gpu/shaders/shared/items.wgsl"

struct Taking {
  label: u32,
  strideWords: u32,
  // The word of the first point's x that holds its exponent.
  highWord: u32,
}
var<uniform> taking: Taking;
var<storage> flags: array<u32>;
var<storage, read_write> coordinates: array<u32>;
var<storage, read_write> labels: array<u32>;
var<storage, read_write> total: atomic<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let point = itemIndex(invocation);
  if point >= items.count || flags[point] == 0u {
    return;
  }
  labels[point] = taking.label;
  coordinates[taking.highWord + point * taking.strideWords] = 0x7fffffffu;
  atomicAdd(&total, 1u);
}
