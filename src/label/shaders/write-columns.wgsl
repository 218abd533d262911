// Turns records into the columns of a region table, one after another: size, volume, centroid and
// covariance in float64, then the boxes, label and value. One invocation for each number of a
// centroid or a covariance, since each takes a division in software.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../gpu/shaders/shared/double.wgsl"
#include "shared/moments.wgsl"

struct Table {
  size: vec3u,
  rows: u32,
  cellVolume: vec2u,
}
var<uniform> table: Table;
var<storage> totals: array<u32>;
var<storage, read_write> columns: array<u32>;

// SHOWN_AXES is above AXES for a volume of one slice.
const NUMBERS = SHOWN_AXES + SHOWN_AXES * SHOWN_AXES;
const FIRST_SHOWN = 3u - SHOWN_AXES;

fn wordsAt(address: u32, axis: u32) -> Wide {
  return select(Wide(totals[address], totals[address + 1u]), Wide(), axis < FIRST_AXIS);
}

fn sumAlong(record: u32, axis: u32) -> Wide {
  return wordsAt(record + 6u + 4u * (axis - FIRST_AXIS), axis);
}

fn sumOfProducts(record: u32, axes: vec2u) -> Wide {
  let low = min(axes.x, axes.y);
  let stored = low - FIRST_AXIS;
  let pair = stored * (2u * AXES - 1u - stored) / 2u + max(axes.x, axes.y) - FIRST_AXIS;
  return wordsAt(record + 4u + 4u * AXES + 2u * pair, low);
}

fn setDouble(place: u32, value: Double) {
  columns[2u * place] = value.x;
  columns[2u * place + 1u] = value.y;
}

// Values narrower than a word are written by the first row of the word.
fn writeValue(start: u32, row: u32) {
  if CELL_BYTES == 8u {
    columns[start + 2u * row] = totals[row * RECORD_WORDS + 2u];
    columns[start + 2u * row + 1u] = totals[row * RECORD_WORDS + 3u];
  } else if row * CELL_BYTES % 4u == 0u {
    var word = 0u;
    for (var step = 0u; step * CELL_BYTES < 4u && row + step < table.rows; step++) {
      word |= totals[(row + step) * RECORD_WORDS + 2u] << (8u * step * CELL_BYTES);
    }
    columns[start + row * CELL_BYTES / 4u] = word;
  }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let row = item / NUMBERS;
  let number = item % NUMBERS;
  let record = row * RECORD_WORDS;
  let cells = Wide(totals[record], 0u);
  let size = doubleOfWide(cells);
  let boxes = 2u * (2u + NUMBERS) * table.rows;
  if number == 0u {
    setDouble(row, size);
    setDouble(table.rows + row, doubleMultiply(size, table.cellVolume));
    columns[boxes + 2u * SHOWN_AXES * table.rows + row] = row + 1u;
    writeValue(boxes + (2u * SHOWN_AXES + 1u) * table.rows, row);
  }
  var place = 2u * table.rows + row * SHOWN_AXES + number;
  var dividend = Double();
  var divisor = size;
  if number < SHOWN_AXES {
    let axis = FIRST_SHOWN + number;
    let first = totals[record + 1u];
    let anchor = vec3u(first / table.size[2] / table.size[1], first / table.size[2] % table.size[1], (first % table.size[2]) & ~31u);
    let ends = wordsAt(record + 4u + 4u * (axis - FIRST_AXIS), axis);
    columns[boxes + row * SHOWN_AXES + number] = select(~ends.x, 0u, axis < FIRST_AXIS);
    columns[boxes + (table.rows + row) * SHOWN_AXES + number] = ends.y;
    dividend = doubleOfWide(wideAdd(wideProduct(anchor[axis], cells.x), sumAlong(record, axis)));
  } else {
    let entry = number - SHOWN_AXES;
    let axes = FIRST_SHOWN + vec2u(entry / SHOWN_AXES, entry % SHOWN_AXES);
    let ofSums = doubleMultiply(doubleOfWide(sumAlong(record, axes.x)), doubleOfWide(sumAlong(record, axes.y)));
    place = (2u + SHOWN_AXES) * table.rows + row * SHOWN_AXES * SHOWN_AXES + entry;
    dividend = doubleAdd(doubleMultiply(doubleOfWide(sumOfProducts(record, axes)), size), negated(ofSums));
    divisor = doubleOfWide(wideProduct(cells.x, cells.x));
  }
  setDouble(place, doubleDivide(dividend, divisor));
}
