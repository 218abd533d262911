// Summarises `cells` over each component, without its NaN, in two dispatches. A record is: the count;
// the high words of the complemented minimum and of the maximum, in unsigned order; their low
// words; and a 96-bit sum. The SECOND dispatch needs the high words: to know which values compete for
// the low words, and to scale floats to fixed point.
#include "shared/reduce-runs.wgsl"
#include "../../gpu/shaders/shared/cells.wgsl"
#include "../../gpu/shaders/shared/fixed-point.wgsl"

const FIELDS = 8u;
const RECORD_WORDS = FIELDS;
const EXTREMES = select(1u, 3u, SECOND);

fn noteRoot(record: u32, key: u32) {}

// Integers become 64 bits wide; smaller types are ordered by the high word alone.
fn extended(value: Wide) -> Wide {
  let spare = 32u - 8u * min(CELL_BYTES, 4u);
  return select(value, widen(i32(value.x << spare) >> spare), SIGNED && CELL_BYTES < 8u);
}

fn orderOf(value: Wide) -> Wide {
  let order = floatOrder(extended(value));
  return select(Wide(0u, order.x), order, CELL_BYTES == 8u) ^ Wide(0u, select(0u, SIGN, SIGNED));
}

fn unpack(value: Wide) -> Unpacked {
  if CELL_BYTES == 8u {
    return unpackDouble(value);
  }
  return unpackSingle(value.x);
}

fn exponentOfOrder(high: u32) -> i32 {
  return unpack(Wide(select(~high, high, high >= SIGN))).exponent;
}

fn termOf(value: Wide, largestExponent: i32) -> vec3u {
  if FLOAT {
    return toFixedPoint(unpack(value), largestExponent);
  }
  let integer = extended(value);
  return vec3u(integer, select(0u, NONE, SIGNED && integer.y >= SIGN));
}

fn addSum(part: u32, sum: vec3u) {
  let middle = sum.y + u32(addToField(part, 5u, sum.x) + sum.x < sum.x);
  addToField(part, 7u, sum.z + u32(middle < sum.y) + u32(addToField(part, 6u, middle) + middle < middle));
}

fn addRun(part: u32, rows: vec4u, tileCorner: vec3u, inTile: vec3u) {
  var highWords = vec2u();
  if SECOND {
    highWords = vec2u(~atomicLoad(&totals[partRecords[part] + 1u]), atomicLoad(&totals[partRecords[part] + 2u]));
  }
  let largestExponent = max(exponentOfOrder(highWords.x), exponentOfOrder(highWords.y));
  var count = 0u;
  var extremes = vec2u();
  var sum = vec3u();
  for (var row = 0u; row < ROWS; row++) {
    let first = cellIndex(tileCorner + inTile + rowOffset(row));
    for (var columns = rows[row]; columns != 0u; columns = withoutLowestBit(columns)) {
      let value = cellAt(first + lowestBit(columns));
      if isNan(value) {
        continue;
      }
      let order = orderOf(value);
      if SECOND {
        extremes = max(extremes, select(vec2u(), vec2u(~order.x, order.x), highWords == order.yy));
        sum = tripleAdd(sum, termOf(value, largestExponent));
      } else {
        extremes = max(extremes, vec2u(~order.y, order.y));
        count++;
      }
    }
  }
  raiseField(part, EXTREMES, extremes.x);
  raiseField(part, EXTREMES + 1u, extremes.y);
  if SECOND {
    addSum(part, sum);
  } else {
    addToField(part, 0u, count);
  }
}

fn flush(part: u32, record: u32, tileCorner: vec3u) {
  raiseTotal(record + EXTREMES, takeField(part, EXTREMES));
  raiseTotal(record + EXTREMES + 1u, takeField(part, EXTREMES + 1u));
  if SECOND {
    addTripleTotal(record + 5u, vec3u(takeField(part, 5u), takeField(part, 6u), takeField(part, 7u)));
  } else {
    atomicAdd(&totals[record], takeField(part, 0u));
  }
}
