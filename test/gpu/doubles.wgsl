#include "../../src/gpu/shaders/shared/items.wgsl"
#include "../../src/gpu/shaders/shared/double.wgsl"

var<storage> operands: array<vec4u>;
var<storage, read_write> results: array<array<Double, 4>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    let a = operands[item].xy;
    let b = operands[item].zw;
    results[item] = array(doubleAdd(a, b), doubleMultiply(a, b), doubleDivide(a, b), doubleFloor(a));
  }
}
