// Reads the slots of `pair-table.wgsl` that `pairs` names. One invocation per pair. With RECORDS it
// writes their records, and with COLUMNS all totals as float64, all first keys and all second keys.
// With AREAS too, each pair's area of faces follows. Without RECORDS it gives each pair its first key, for the second round of sorting.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../gpu/shaders/shared/double.wgsl"

var<storage> table: array<vec4u>;
var<storage, read_write> pairs: array<vec2u>;
#if RECORDS
var<storage, read_write> records: array<vec4u>;
#endif
#if COLUMNS
var<storage, read_write> columns: array<u32>;
#endif
#if AREAS
// The two words of a float64 for each axis.
struct Faces {
  low: vec3u,
  high: vec3u,
}
var<uniform> faces: Faces;
#endif

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let head = table[2u * pairs[item].y];
  let keys = (head.xy & vec2u(0x7fffffffu)) | (vec2u(head.z, head.z >> 1u) << vec2u(31u));
#if RECORDS
  let rest = table[2u * pairs[item].y + 1u];
  records[2u * item] = vec4u(keys, head.w, rest.x);
  records[2u * item + 1u] = vec4u(rest.yzw, 0u);
#else
  pairs[item].x = keys.x;
#endif
#if COLUMNS
  let total = doubleOfWide(Wide(head.w, table[2u * pairs[item].y + 1u].x));
  columns[2u * item] = total.x;
  columns[2u * item + 1u] = total.y;
  columns[2u * items.count + item] = keys.x;
  columns[3u * items.count + item] = keys.y;
#endif
#if AREAS
  var area = Double();
  for (var axis = 0u; axis < 3u; axis++) {
    let count = doubleOfWide(Wide(table[2u * pairs[item].y + 1u][1u + axis], 0u));
    area = doubleAdd(area, doubleMultiply(count, Double(faces.low[axis], faces.high[axis])));
  }
  columns[4u * items.count + 2u * item] = area.x;
  columns[4u * items.count + 2u * item + 1u] = area.y;
#endif
}
