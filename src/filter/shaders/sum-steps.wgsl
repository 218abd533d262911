// Counts and sums the foreground pixels of a window of the `StepBins` of `histograms.ts`.
// An invocation gathers its pixels while they stay in one bin, since a flat background would
// otherwise queue for a single word.
#include "../../gpu/shaders/shared/mask-rule.wgsl"
#include "../../gpu/shaders/shared/order-keys.wgsl"
#include "shared/shares.wgsl"

struct Window {
  valueScale: vec2u,
  negatedOrigin: vec2u,
  first: vec2u,
  stepBits: i32,
  shift: u32,
  count: u32,
}
var<uniform> window: Window;
var<storage, read_write> counts: array<atomic<u32>>;

fn stepsOf(value: Wide) -> Wide {
  let scaled = doubleMultiply(cellAsDouble(value), window.valueScale);
  let above = unpackDouble(doubleAdd(scaled, window.negatedOrigin));
  return wideShiftRight(above.mantissa, u32(min(1075 - window.stepBits - above.exponent, 63)));
}

fn addToBin(bin: u32, count: u32, sum: Wide) {
  if count == 0u {
    return;
  }
  atomicAdd(&counts[3u * bin], count);
  if any(sum != Wide()) {
    let before = atomicAdd(&counts[3u * bin + 1u], sum.x);
    atomicAdd(&counts[3u * bin + 2u], sum.y + u32(before + sum.x < before));
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var last = 0u;
  var count = 0u;
  var sum = Wide();
  for (var cell = group.x * GROUP_SIZE + lane; cell < shares.cells; cell += shares.groups * GROUP_SIZE) {
    let value = cellAt(cell);
    let steps = wideSubtract(stepsOf(value), window.first);
    let bin = wideShiftRight(steps, window.shift);
    if !isForeground(value) || bin.y != 0u || bin.x >= window.count {
      continue;
    }
    if bin.x != last {
      addToBin(last, count, sum);
      last = bin.x;
      count = 0u;
      sum = Wide();
    }
    count++;
    sum = wideAdd(sum, wideSubtract(steps, wideShiftLeft(bin, window.shift)));
  }
  addToBin(last, count, sum);
}
