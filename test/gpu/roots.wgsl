#include "../../src/gpu/shaders/shared/items.wgsl"
#include "../../src/gpu/shaders/shared/roots.wgsl"

var<storage> operands: array<vec2f>;
var<storage, read_write> results: array<vec2f>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    let square = operands[item].x;
    results[item] = vec2f(squareRoot(square), settledRoot(square, operands[item].y));
  }
}
