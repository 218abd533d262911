// Each workgroup writes the least and greatest key of its foreground cells, and their count.
#include "../../gpu/shaders/shared/mask-rule.wgsl"
#include "../../gpu/shaders/shared/order-keys.wgsl"
#include "shared/shares.wgsl"

var<storage, read_write> found: array<u32>;

var<workgroup> ends: array<vec4u, GROUP_SIZE>;
var<workgroup> total: atomic<u32>;

fn joined(a: vec4u, b: vec4u) -> vec4u {
  return vec4u(select(a.xy, b.xy, wideLess(b.xy, a.xy)), select(a.zw, b.zw, wideLess(a.zw, b.zw)));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var own = vec4u(NONE, NONE, 0u, 0u);
  var count = 0u;
  for (var vector = group.x * GROUP_SIZE + lane; vector <= (shares.cells - 1u) / CHUNK_CELLS; vector += shares.groups * GROUP_SIZE) {
    let words = cells[vector];
    for (var at = 0u; at < CHUNK_CELLS; at++) {
      let value = cellInChunk(words, at);
      let counts = isForeground(value) && vector * CHUNK_CELLS + at < shares.cells;
      let key = orderKey(value);
      let narrow = vec4u(min(own.x, key.x), key.y, max(own.z, key.x), key.y);
      own = select(own, select(narrow, joined(own, key.xyxy), CELL_BYTES == 8u), counts);
      count += u32(counts);
    }
  }
  ends[lane] = own;
  atomicAdd(&total, count);
  for (var half = GROUP_SIZE / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if lane < half {
      ends[lane] = joined(ends[lane], ends[lane + half]);
    }
  }
  workgroupBarrier();
  if lane < 5u {
    found[5u * group.x + lane] = select(ends[0][lane % 4u], atomicLoad(&total), lane == 4u);
  }
}
