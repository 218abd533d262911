// Dijkstra's search within each stripe of cells. A stripe writes only its own values, and reads
// those of other stripes while they are still decreasing. That is safe, because any value that it
// sees belongs to a real path.
import { setU32, u32At } from "../../cpu/kernels/access";
import { cells } from "../../cpu/kernels/pack";
import { DIRECTIONS, GROUP_CELLS, HAS_CHANGED, QUEUED, UNREACHED, WRAPS } from "./layout";
import {
  allowedAt,
  fourAt,
  leastOffer,
  openIn,
  plusWeights,
  setFour,
  weightOf,
  wrappedNeighbour,
} from "./neighbours";
import { pop, push, rewind } from "./queue";
import {
  directions,
  floors,
  limit,
  links,
  offsets,
  queueBytes,
  queues,
  scanCells,
  scansBack,
  scanStart,
  stripeCells,
  values,
} from "./uniforms";

/** A task ends after this many cells, so that the calling thread can yield to the event loop. */
const POPS_PER_TASK = 1 << 17;

/** A stripe's cells, up to a whole vector. */
// @inline
function spanOf(stripe: u32): u32 {
  return min(stripeCells, ((cells + 3) & ~3) - stripe * stripeCells);
}

// @inline
function scannedOf(stripe: u32): u32 {
  return min(scanCells, spanOf(stripe) - min(scanStart, spanOf(stripe)));
}

/** The lowest cell that a scan visits. */
// @inline
function scanBottom(stripe: u32): u32 {
  const skipped = scansBack ? spanOf(stripe) - scanStart - scannedOf(stripe) : scanStart;
  return stripe * stripeCells + skipped;
}

/** The open vectors of a group that lie from `first` up to `end`. */
// @inline
function openBetween(group: u32, first: u32, end: u32): u64 {
  const before = (max(first, group) - group) >> 2;
  const after = (GROUP_CELLS - min(end - group, GROUP_CELLS)) >> 2;
  return openIn(group) & (u64.MAX_VALUE << before) & (u64.MAX_VALUE >> after);
}

/** Returns the values of four cells after relaxing their links. */
// @inline
function lowerFour(cell: u32, own: v128): v128 {
  const floor = floors ? fourAt(floors, cell) : i32x4.splat(0);
  const isOpen = i32x4.gt_u(own, floor);
  if (!v128.any_true(isOpen)) return own;
  const offer = i32x4.max_u(leastOffer(cell, v128.and(fourAt(links, cell), isOpen)), floor);
  return i32x4.min_u(own, v128.or(offer, i32x4.gt_u(offer, i32x4.splat(limit))));
}

/** Lowers the values of the scan's cells. With a queue, it lists them there instead. */
// @inline
function scan(stripe: u32, queue: usize, lanes: usize): void {
  if (scannedOf(stripe) == 0) return;
  const first = scanBottom(stripe);
  const end = first + scannedOf(stripe);
  const goesBack = scansBack;
  const groups = (end - 1) / GROUP_CELLS - first / GROUP_CELLS + 1;
  for (let step: u32 = 0; step < groups; step++) {
    const group = (first / GROUP_CELLS + (goesBack ? groups - 1 - step : step)) * GROUP_CELLS;
    for (let open = openBetween(group, first, end); open != 0;) {
      const vector = goesBack ? 63 - clz(open) : ctz(open);
      open ^= (<u64>1) << vector;
      const cell = group + 4 * <u32>vector;
      const own = fourAt(values, cell);
      const lower = lowerFour(cell, own);
      if (!queue) {
        setFour(values, cell, lower);
        continue;
      }
      v128.store(lanes, lower);
      for (let falls = i32x4.bitmask(i32x4.ne(lower, own)); falls != 0; falls &= falls - 1) {
        push(queue, u32At(lanes, ctz(falls)), cell + ctz(falls));
      }
    }
  }
}

/** A sweep in each direction finishes most cells. It costs a few percent of the queue, whose cells lie all over memory. */
export function sweep(stripe: u32): void {
  scan(stripe, 0, 0);
}

/** Queues each cell that could take a lower value from a neighbour. */
export function collect(stripe: u32, _slot: usize, lanes: usize): void {
  const queue = queues + stripe * queueBytes;
  if (u32At(queue, QUEUED) == 0) rewind(queue);
  scan(stripe, queue, lanes);
}

/** Offers a cell's key to its neighbour in one direction. */
// @inline
function offerTo(queue: usize, key: u32, other: u32, direction: u32): void {
  if (!((u32At(links, other) >> (26 - direction)) & 1)) return;
  const offer = floors
    ? max(key, u32At(floors, other))
    : min(key, UNREACHED - weightOf(direction)) + weightOf(direction);
  if (offer < u32At(values, other) && offer <= limit && push(queue, offer, other))
    setU32(values, other, offer);
}

function offerAcross(queue: usize, key: u32, cell: u32, first: u32, span: u32): void {
  for (let left = allowedAt(cell) & DIRECTIONS; left != 0; left &= left - 1) {
    const other = wrappedNeighbour(cell, ctz(left));
    if (other - first < span) offerTo(queue, key, other, ctz(left));
  }
}

export function drain(stripe: u32): void {
  const queue = queues + stripe * queueBytes;
  const first = stripe * stripeCells;
  const span = spanOf(stripe);
  const firstRow = ctz(directions) - (ctz(directions) % 3);
  for (let pops = POPS_PER_TASK; pops > 0 && u32At(queue, QUEUED) > 0; pops--) {
    const entry = pop(queue);
    const key = <u32>entry;
    const cell = <u32>(entry >> 32);
    if (key > u32At(values, cell)) continue;
    setU32(values, cell, key);
    setU32(queue, HAS_CHANGED, 1);
    if (u32At(links, cell) & WRAPS) {
      offerAcross(queue, key, cell, first, span);
      continue;
    }
    // Three neighbours at a time. A link of theirs to this cell proves that they are neighbours.
    const keys = i32x4.splat(key);
    let higher: u32 = 0;
    for (let row = firstRow; row < 27 - firstRow; row += 3) {
      const start = cell + u32At(offsets, row);
      if (start + 2 - first >= span + 2) continue;
      const offers = floors
        ? i32x4.max_u(keys, fourAt(floors, start))
        : plusWeights(keys, fourAt(offsets, 27 + row));
      const falls = i32x4.gt_u(fourAt(values, start), offers);
      higher |= (i32x4.bitmask(falls) & 7) << row;
    }
    for (let left = higher & directions; left != 0; left &= left - 1) {
      const other = cell + u32At(offsets, ctz(left));
      if (other - first < span) offerTo(queue, key, other, ctz(left));
    }
  }
}
