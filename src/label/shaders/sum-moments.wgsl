// Writes each component's record. Within a tile, sums are about its corner, and fit 32 bits.
#include "shared/moments.wgsl"
#include "shared/reduce-runs.wgsl"
#include "../../gpu/shaders/shared/cells.wgsl"

const FIELDS = 1u + 3u * AXES + PAIRS;

fn anchorOf(key: u32) -> vec3u {
  return rowWordOf(key) * vec3u(1u, 1u, 32u);
}

fn noteRoot(record: u32, key: u32) {
  let anchor = anchorOf(key);
  let word = wordAt(anchor / WORD_SIZE);
  var starts = word.starts;
  for (var run = 0u; run < key % RUNS; run++) {
    starts = withoutLowestBit(starts);
  }
  let row = dot(anchor % WORD_SIZE, vec3u(2u, 1u, 0u));
  let first = cellIndex(anchor) + lowestBit(word.rows[row] & runColumns(word, starts));
  atomicStore(&totals[record + 1u], first);
  atomicStore(&totals[record + 2u], cellAt(first).x);
  atomicStore(&totals[record + 3u], cellAt(first).y);
}

fn addRun(part: u32, rows: vec4u, tileCorner: vec3u, inTile: vec3u) {
  var size = 0u;
  var low = vec3u(NONE);
  var high = vec3u();
  var sums = vec3u();
  var products: array<vec3u, 3>;
  for (var row = 0u; row < ROWS; row++) {
    var columns = rows[row];
    while columns != 0u {
      let rest = columns & (columns + (columns & (0u - columns)));
      let length = countOneBits(columns - rest);
      let first = inTile + rowOffset(row) + vec3u(0u, 0u, lowestBit(columns));
      let steps = length * (length - 1u) / 2u;
      let sum = length * first + vec3u(0u, 0u, steps);
      size += length;
      low = min(low, first);
      high = max(high, first + vec3u(0u, 0u, length - 1u));
      sums += sum;
      products[0] += first[0] * sum;
      products[1] += first[1] * sum;
      products[2][2] += first[2] * (sum[2] + steps) + steps * (2u * length - 1u) / 3u;
      columns = rest;
    }
  }
  addToField(part, 0u, size);
  var pair = 0u;
  for (var axis = FIRST_AXIS; axis < 3u; axis++) {
    let field = 1u + 3u * (axis - FIRST_AXIS);
    raiseField(part, field, ~low[axis]);
    raiseField(part, field + 1u, high[axis]);
    addToField(part, field + 2u, sums[axis]);
    for (var other = axis; other < 3u; other++) {
      addToField(part, 1u + 3u * AXES + pair, products[axis][other]);
      pair++;
    }
  }
}

fn flush(part: u32, record: u32, tileCorner: vec3u) {
  let shift = vec3i(tileCorner - anchorOf(partRoots[part]));
  let size = takeField(part, 0u);
  atomicAdd(&totals[record], size);
  var inTile: array<Wide, 3>;
  var sums: array<Wide, 3>;
  for (var axis = FIRST_AXIS; axis < 3u; axis++) {
    let field = 1u + 3u * (axis - FIRST_AXIS);
    let address = record + 4u + 4u * (axis - FIRST_AXIS);
    raiseTotal(address, takeField(part, field) - tileCorner[axis]);
    raiseTotal(address + 1u, takeField(part, field + 1u) + tileCorner[axis]);
    inTile[axis] = Wide(takeField(part, field + 2u), 0u);
    sums[axis] = wideAdd(inTile[axis], wideMultiply(Wide(size, 0u), widen(shift[axis])));
    addWideTotal(address + 2u, sums[axis]);
  }
  var pair = 0u;
  for (var axis = FIRST_AXIS; axis < 3u; axis++) {
    for (var other = axis; other < 3u; other++) {
      let moved = wideAdd(wideMultiply(widen(shift[axis]), sums[other]), wideMultiply(widen(shift[other]), inTile[axis]));
      let own = Wide(takeField(part, 1u + 3u * AXES + pair), 0u);
      addWideTotal(record + 4u + 4u * AXES + 2u * pair, wideAdd(own, moved));
      pair++;
    }
  }
}
