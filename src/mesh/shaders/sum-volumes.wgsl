// Adds six times the volume between each triangle and the plane z = 0 to its part's totals, modulo 2^64.
// An invocation takes one sample of a run of triangles. With one sample, the vertices are taken as they are.
#include "shared/parts.wgsl"
#include "../../gpu/shaders/shared/totals.wgsl"
#include "../../gpu/shaders/shared/wide.wgsl"

var<storage> indices: array<u32>;

fn volumeBelow(triangle: u32, shift: i32) -> Wide {
  let a = movedOutward(smoothed[indices[3u * triangle]], shift);
  let b = movedOutward(smoothed[indices[3u * triangle + 1u]], shift);
  let c = movedOutward(smoothed[indices[3u * triangle + 2u]], shift);
  return wideMultiply(widen((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)), widen(a.z + b.z + c.z));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let sample = select(item % parts.samples, 1u, parts.samples == 1u);
  var triangle = item / parts.samples * RUN_TRIANGLES;
  let last = min(triangle + RUN_TRIANGLES, offsets[parts.count]);
  while triangle < last {
    let part = partOf(triangle);
    var sum = Wide();
    for (let end = min(offsets[part + 1u], last); triangle < end; triangle++) {
      sum = wideAdd(sum, volumeBelow(triangle, (i32(sample) - 1) * i32(VOLUME_STEP)));
    }
    addWideTotal(2u * (VOLUME_SAMPLES * part + sample), sum);
  }
}
