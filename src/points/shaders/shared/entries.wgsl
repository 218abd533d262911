// A row while it is put in order: fine keys in place of distances, and positions in place of indices.
#include "rows.wgsl"

var<storage, read_write> indices: array<u32>;
var<storage, read_write> distances: array<u32>;

// A key's bits and a position, or NONE twice.
alias Entry = vec2u;

var<private> firstPlace: u32;

fn entryAt(place: u32) -> Entry {
  return Entry(distances[firstPlace + place], indices[firstPlace + place]);
}

fn setEntry(place: u32, entry: Entry) {
  distances[firstPlace + place] = entry.x;
  indices[firstPlace + place] = entry.y;
}

fn isSamePoint(position: u32, other: u32) -> bool {
  if FULL {
    let one = exactAt(position);
    let two = exactAt(other);
    return all(one.xy == two.xy) && all(one.z == two.z);
  }
  return all(points[position].xyz == points[other].xyz);
}

fn isBefore(a: Entry, b: Entry) -> bool {
  let higher = max(a.x, b.x);
  if higher == NONE || isSurelyBelow(bitcast<f32>(min(a.x, b.x)), bitcast<f32>(higher)) {
    return a.x < b.x;
  }
  var keys = vec4u(a.x, 0u, b.x, 0u);
  if isSamePoint(a.y, b.y) {
    keys = vec4u();
  } else if bitcast<f32>(higher) >= search.exactBelow {
    for (var side = 0u; side < 2u; side++) {
      keys = vec4u(keys.zw, exactKey(select(a.y, b.y, side == 1u)));
    }
  }
  return select(wideLess(keys.xy, keys.zw), indexAt(a.y) < indexAt(b.y), all(keys.xy == keys.zw));
}

// Writes an entry as the caller gets it.
fn finishEntry(place: u32, entry: Entry) {
  var neighbor = vec2u(SINGLE_INFINITY, NONE);
  if entry.x != NONE {
    neighbor = vec2u(distanceTo(entry.y, bitcast<f32>(entry.x)), indexAt(entry.y));
  }
  setEntry(place, neighbor);
}
