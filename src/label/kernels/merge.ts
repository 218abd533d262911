// Joins the runs that touch: within each band, by any thread, then across seams and wrapped edges.
// A parent is never after its child, so a root is the first run, or piece, of its component.
import { bitAt, bitsAt, cellShift } from "../../cpu/kernels/pack";
import { bandEnd, CHUNK, chunkMask, runsBefore, setU32, u32At } from "./runs";
import { bandPieces, bandRows, depth, foreground, height, parents, reach, runs } from "./uniforms";
import { runValues, starts, width, wrapsX, wrapsY, wrapsZ } from "./uniforms";

/** Rem's union with splicing: climbs from the later parent until the two paths meet. */
// @inline
function unite(forest: usize, a: u32, b: u32): void {
  let aParent = u32At(forest, a);
  let bParent = u32At(forest, b);
  while (aParent != bParent) {
    const isLater = aParent > bParent;
    const later = select(a, b, isLater);
    const laterParent = select(aParent, bParent, isLater);
    b = select(b, a, isLater);
    bParent = select(bParent, aParent, isLater);
    setU32(forest, later, bParent);
    a = laterParent;
    aParent = u32At(forest, a);
  }
}

// @inline
function haveSameValue(a: u32, b: u32): bool {
  const unequal = load<u64>(runValues + (a << cellShift)) ^ load<u64>(runValues + (b << cellShift));
  return unequal << u64(64 - (8 << cellShift)) == 0;
}

/** The lowest set bit and all below it. */
// @inline
function upToLowest(bits: u64): u64 {
  return bits ^ (bits - 1);
}

/**
 * The first contact of each run that starts in this chunk. Adding a run's first bit carries through
 * the run as far as a contact, or as the cell after the run, where a diagonal contact lies.
 */
// @inline
function firstContacts(cellsOfRuns: u64, heads: u64, contacts: u64): u64 {
  return ((cellsOfRuns & ~contacts) + heads) & contacts;
}

// @inline
function runCount(heads: u64, upTo: u64): u32 {
  return u32(popcnt(heads & upTo));
}

/**
 * Joins two rows of one band that have one value. Two runs touch where the later one starts, so
 * each contact is one bit. If the row is `fresh`, its runs are still roots without children.
 */
function joinRows(row: u32, other: u32, diagonal: bool, fresh: bool): void {
  const forest = runs;
  const across: u64 = diagonal ? -1 : 0;
  let a = row * width;
  let b = other * width;
  let aRun = runsBefore(a) - 1;
  let bRun = runsBefore(b) - 1;
  let aCarry: u64 = 0;
  let bCarry: u64 = 0;
  for (let x: u32 = 0; x < width; x += CHUNK, a += CHUNK, b += CHUNK) {
    const inRow = chunkMask(x);
    const aCells = bitsAt(foreground, a) & inRow;
    const bCells = bitsAt(foreground, b) & inRow;
    const aLeft = (aCells << 1) | aCarry;
    const bLeft = (bCells << 1) | bCarry;
    const aHeads = aCells & ~aLeft;
    const bHeads = bCells & ~bLeft;
    aCarry = aCells >> (CHUNK - 1);
    bCarry = bCells >> (CHUNK - 1);
    let contacts = (aHeads & (bCells | (bLeft & across))) | (bHeads & (aCells | (aLeft & across)));
    if (fresh) {
      let first = firstContacts(aCells, aHeads, contacts);
      for (contacts ^= first; first; first &= first - 1) {
        const upTo = upToLowest(first);
        setU32(forest, aRun + runCount(aHeads, upTo), u32At(forest, bRun + runCount(bHeads, upTo)));
      }
    }
    for (; contacts; contacts &= contacts - 1) {
      const upTo = upToLowest(contacts);
      unite(forest, aRun + runCount(aHeads, upTo), bRun + runCount(bHeads, upTo));
    }
    aRun += u32(popcnt(aHeads));
    bRun += u32(popcnt(bHeads));
  }
}

/** For a seam: the first piece of each row's band. */
let aPieces: u32 = 0;
let bPieces: u32 = 0;

// @inline
function joinRuns(a: u32, b: u32, isSeam: bool): void {
  if (runValues && !haveSameValue(a, b)) return;
  if (isSeam) unite(parents, aPieces + u32At(runs, a), bPieces + u32At(runs, b));
  else unite(runs, a, b);
}

// @inline
function joinEach(
  contacts: u64,
  aRun: u32,
  aHeads: u64,
  bRun: u32,
  bHeads: u64,
  isSeam: bool,
): void {
  for (; contacts; contacts &= contacts - 1) {
    const upTo = upToLowest(contacts);
    joinRuns(aRun + runCount(aHeads, upTo), bRun + runCount(bHeads, upTo), isSeam);
  }
}

/** Joins two rows whose runs may follow each other without a gap, or that lie across a seam. */
function joinAnyRows(row: u32, other: u32, diagonal: bool, isSeam: bool): void {
  let a = row * width;
  let b = other * width;
  let aRun = runsBefore(a) - 1;
  let bRun = runsBefore(b) - 1;
  let aCarry: u64 = 0;
  let bCarry: u64 = 0;
  for (let x: u32 = 0; x < width; x += CHUNK, a += CHUNK, b += CHUNK) {
    const inRow = chunkMask(x);
    const aCells = bitsAt(foreground, a) & inRow;
    const bCells = bitsAt(foreground, b) & inRow;
    const aHeads = bitsAt(starts, a) & inRow;
    const bHeads = bitsAt(starts, b) & inRow;
    joinEach((aHeads | bHeads) & aCells & bCells, aRun, aHeads, bRun, bHeads, isSeam);
    if (diagonal) {
      const afterA = ((aCells << 1) | aCarry) & (aHeads | ~aCells);
      const afterB = ((bCells << 1) | bCarry) & (bHeads | ~bCells);
      joinEach(aHeads & afterB, aRun, aHeads, bRun, bHeads << 1, isSeam);
      joinEach(bHeads & afterA, aRun, aHeads << 1, bRun, bHeads, isSeam);
    }
    aCarry = aCells >> (CHUNK - 1);
    bCarry = bCells >> (CHUNK - 1);
    aRun += u32(popcnt(aHeads));
    bRun += u32(popcnt(bHeads));
  }
}

// @inline
function joinInBand(row: u32, other: u32, axesApart: i32, fresh: bool): void {
  if (runValues) joinAnyRows(row, other, axesApart < reach, false);
  else joinRows(row, other, axesApart < reach, fresh);
}

/** Fills `array[first..end]` with its own indices. */
export function makeRoots(array: usize, first: u32, end: u32): void {
  let indices = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  for (; first + 4 <= end; first += 4, indices = i32x4.add(indices, i32x4.splat(4))) {
    v128.store(array + (first << 2), indices);
  }
  for (; first < end; first++) setU32(array, first, first);
}

/** Leaves in each run the number of its piece within the band. Bands of a volume are whole slices. */
export function mergeBand(band: u32): void {
  const firstRow = band * bandRows;
  const endRow = bandEnd(band);
  const first = runsBefore(firstRow * width);
  const end = runsBefore(endRow * width);
  makeRoots(runs, first, end);
  for (let row = firstRow + 1; row < endRow; row++) {
    const y = row % height;
    if (y > 0) joinInBand(row, row - 1, 1, true);
    if (row - firstRow < height) continue;
    joinInBand(row, row - height, 1, y == 0);
    if (reach > 1 && y > 0) joinInBand(row, row - height - 1, 2, false);
    if (reach > 1 && y + 1 < height) joinInBand(row, row - height + 1, 2, false);
  }
  const forest = runs;
  let count: u32 = 0;
  for (let run = first; run < end; run++) {
    const parent = u32At(forest, run);
    setU32(forest, run, count);
    setU32(forest, run, u32At(forest, parent));
    count += u32(parent == run);
  }
  setU32(bandPieces, band, count);
}

function joinCells(a: u32, b: u32): void {
  if (!bitAt(foreground, a) || !bitAt(foreground, b)) return;
  joinRuns(runsBefore(a + 1) - 1, runsBefore(b + 1) - 1, true);
}

/** Joins what `mergeBand` left out between a row and the one `dz` slices and `dy` rows away. */
function joinAcross(row: u32, dz: i32, dy: i32): void {
  const axesApart = i32(dz != 0) + i32(dy != 0);
  const z = i32(row / height) + dz;
  const y = i32(row % height) + dy;
  const leavesZ = z < 0;
  const leavesY = u32(y) >= height;
  if (axesApart > reach || (leavesZ && !wrapsZ) || (leavesY && !wrapsY)) return;
  const other = ((z + depth) % depth) * height + ((y + height) % height);
  aPieces = u32At(bandPieces, row / bandRows);
  bPieces = u32At(bandPieces, other / bandRows);
  if (leavesZ || leavesY || row / bandRows != other / bandRows) {
    joinAnyRows(row, other, axesApart < reach, true);
  }
  if (wrapsX && axesApart < reach) {
    joinCells(row * width, other * width + width - 1);
    joinCells(row * width + width - 1, other * width);
  }
}

/** Tasks must run one at a time. */
export function mergeSeams(band: u32): void {
  const first = band * bandRows;
  const end = wrapsX || wrapsY ? bandEnd(band) : first + (depth > 1 ? height : 1);
  for (let row = first; row < end; row++) {
    if (wrapsX) joinAcross(row, 0, 0);
    joinAcross(row, 0, -1);
    if (depth > 1) for (let dy = -1; dy <= 1; dy++) joinAcross(row, -1, dy);
  }
}
