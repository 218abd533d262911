// Finds a cell's neighbours, and the values that it could take from them.
import { u32At } from "../../cpu/kernels/access";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cells, slabCells } from "../../cpu/kernels/pack";
import { DIRECTIONS, GROUP_CELLS, WRAPS } from "./layout";
import {
  depth,
  directions,
  evenWeight,
  farthest,
  height,
  isEven,
  isPlanar,
  isWeighted,
  offsets,
  openVectors,
  values,
  width,
  wrapsX,
  wrapsY,
  wrapsZ,
} from "./uniforms";

// The directions that go down each axis.
const DOWN_X: u32 = 0x1249249;
const DOWN_Y: u32 = 0x01c0e07;
const DOWN_Z: u32 = 0x00001ff;

// @inline
export function firstOf(slab: u32): u32 {
  return slab * SLAB_CELLS;
}

// @inline
export function endOf(slab: u32): u32 {
  return slab * SLAB_CELLS + slabCells(slab);
}

// @inline
export function openWordOf(group: u32): usize {
  return openVectors + (group / GROUP_CELLS) * 8;
}

/** A bit for each vector of the group that starts at this cell, which is set unless all four are walls. */
// @inline
export function openIn(group: u32): u64 {
  return load<u64>(openWordOf(group));
}

/** The first cell of the lowest vector among `open`. */
// @inline
export function firstOpen(group: u32, open: u64): u32 {
  return group + 4 * <u32>ctz(open);
}

// @inline
export function fourAt(array: usize, cell: u32): v128 {
  return v128.load(array + (cell << 2));
}

// @inline
export function setFour(array: usize, cell: u32, four: v128): void {
  v128.store(array + (cell << 2), four);
}

/** The lanes that have none of the bits. */
// @inline
export function lacks(four: v128, bits: u32): v128 {
  return i32x4.eq(v128.and(four, i32x4.splat(bits)), i32x4.splat(0));
}

/** The bits that any lane has. */
// @inline
export function unionOf(four: v128): u32 {
  const pairs = (<u64>i64x2.extract_lane(four, 0)) | (<u64>i64x2.extract_lane(four, 1));
  return (<u32>pairs) | (<u32>(pairs >> 32));
}

// @inline
export function weightOf(direction: u32): u32 {
  return u32At(offsets, 27 + direction);
}

/** The directions that stay in the grid, and `WRAPS` if one does so across a periodic edge. */
export function allowedAt(cell: u32): u32 {
  const row = cell / width;
  const x = cell - row * width;
  const z = row / height;
  const y = row - z * height;
  const leavesX = (x == 0 ? DOWN_X : 0) | (x == width - 1 ? DOWN_X << 2 : 0);
  const leavesY = (y == 0 ? DOWN_Y : 0) | (y == height - 1 ? DOWN_Y << 6 : 0);
  const leavesZ = (z == 0 ? DOWN_Z : 0) | (z == depth - 1 ? DOWN_Z << 18 : 0);
  const allowed =
    directions & ~((wrapsX ? 0 : leavesX) | (wrapsY ? 0 : leavesY) | (wrapsZ ? 0 : leavesZ));
  return allowed & (leavesX | leavesY | leavesZ) ? allowed | WRAPS : allowed;
}

export function wrappedNeighbour(cell: u32, direction: u32): u32 {
  const row = cell / width;
  const x = ((cell % width) + width + (direction % 3) - 1) % width;
  const y = ((row % height) + height + ((direction / 3) % 3) - 1) % height;
  const z = (row / height + depth + direction / 9 - 1) % depth;
  return (z * height + y) * width + x;
}

// @inline
export function neighbourOf(cell: u32, link: u32, direction: u32): u32 {
  return link & WRAPS ? wrappedNeighbour(cell, direction) : cell + u32At(offsets, direction);
}

// @inline
function laneAcross(array: usize, cell: u32, link: u32, direction: u32): u32 {
  return (link >> direction) & 1 ? u32At(array, neighbourOf(cell, link, direction)) : 0;
}

/** The neighbours of four cells in one direction, where some lie across a periodic edge. */
export function fourAcross(array: usize, cell: u32, link: v128, direction: u32): v128 {
  return i32x4(
    laneAcross(array, cell, i32x4.extract_lane(link, 0), direction),
    laneAcross(array, cell + 1, i32x4.extract_lane(link, 1), direction),
    laneAcross(array, cell + 2, i32x4.extract_lane(link, 2), direction),
    laneAcross(array, cell + 3, i32x4.extract_lane(link, 3), direction),
  );
}

/**
 * Loads the neighbours of four cells in a direction that at least one of them has. The other lanes
 * are undefined.
 */
// @inline
export function fourBeside(array: usize, cell: u32, link: v128, direction: u32, wraps: bool): v128 {
  return wraps
    ? fourAcross(array, cell, link, direction)
    : fourAt(array, cell + u32At(offsets, direction));
}

/** `four`, or unreached where `missing` has the direction's bit. */
// @inline
export function ifLinked(four: v128, missing: v128, direction: i32): v128 {
  return v128.or(four, i32x4.shr_s(i32x4.shl(missing, 31 - direction), 31));
}

/** The neighbours at `at`, or unreached where the bit of `missing` that is `below` its top is set. */
// @inline
export function unlessMissing(at: usize, missing: v128, below: i32): v128 {
  return ifLinked(v128.load(at), missing, 31 - below);
}

/** What is unreached stays so. */
// @inline
export function plusWeights(four: v128, weights: v128): v128 {
  return i32x4.add(i32x4.min_u(four, v128.not(weights)), weights);
}

/** Whether the eight neighbours of four cells of an image all lie in the array. */
// @inline
export function isInsideImage(cell: u32): bool {
  return isPlanar && cell > farthest + 4 && cell + farthest + 8 < cells;
}

// The neighbours along x are put together from whole vectors, since a load that overlaps the last store is slow.
// @inline
export function fourBefore(at: usize): v128 {
  return v128.shuffle<u32>(v128.load(at - 16), v128.load(at), 3, 4, 5, 6);
}

// @inline
export function fourAfter(at: usize): v128 {
  return v128.shuffle<u32>(v128.load(at), v128.load(at, 16), 1, 2, 3, 4);
}

/**
 * The directions to look in, for cells whose links have `bits`. Where all neighbours lie in the array
 * it is faster to look in all, since a test of the links cannot be predicted.
 */
// @inline
export function lookedIn(cell: u32, bits: u32): u32 {
  return cell > farthest && cell + farthest + 4 < cells ? directions : bits;
}

/**
 * Returns the values that four cells could take from one direction, or unreached where they have no
 * such link.
 */
// @inline
export function offerFrom(cell: u32, link: v128, direction: u32, wraps: bool, weighs: bool): v128 {
  const offer = v128.or(
    fourBeside(values, cell, link, direction, wraps),
    lacks(link, 1 << direction),
  );
  return weighs ? plusWeights(offer, i32x4.splat(weightOf(direction))) : offer;
}

// @inline
function leastOfferAs(cell: u32, link: v128, bits: u32, wraps: bool, weighs: bool): v128 {
  let least = i32x4.splat(-1);
  for (let left = bits & DIRECTIONS; left != 0; left &= left - 1) {
    least = i32x4.min_u(least, offerFrom(cell, link, ctz(left), wraps, weighs));
  }
  return least;
}

/** The same without weights or periodic edges, a row of three neighbours at a time. */
// @inline
function leastBeside(cell: u32, link: v128, bits: u32): v128 {
  let least = i32x4.splat(-1);
  let missing = i32x4.shl(v128.not(link), 5);
  for (let row = 24; row >= 0; row -= 3, missing = i32x4.shl(missing, 3)) {
    if (!((bits >> row) & 7)) continue;
    const at = values + ((cell + u32At(offsets, row)) << 2);
    const third = unlessMissing(at + 8, missing, 0);
    const second = unlessMissing(at + 4, missing, 1);
    const first = unlessMissing(at, missing, 2);
    least = i32x4.min_u(i32x4.min_u(least, first), i32x4.min_u(second, third));
  }
  return least;
}

/** The same inside an image, whose directions are 9 to 17. */
// @inline
function leastInImage(cell: u32, link: v128): v128 {
  const at = values + (cell << 2);
  const above = at - (width << 2) - 4;
  const below = at + (width << 2) - 4;
  const missing = v128.not(link);
  let least = ifLinked(v128.load(below), missing, 15);
  least = i32x4.min_u(least, ifLinked(v128.load(below, 4), missing, 16));
  least = i32x4.min_u(least, ifLinked(v128.load(below, 8), missing, 17));
  least = i32x4.min_u(least, ifLinked(v128.load(above), missing, 9));
  least = i32x4.min_u(least, ifLinked(v128.load(above, 4), missing, 10));
  least = i32x4.min_u(least, ifLinked(v128.load(above, 8), missing, 11));
  const beside = i32x4.min_u(
    ifLinked(fourBefore(at), missing, 12),
    ifLinked(fourAfter(at), missing, 14),
  );
  return i32x4.min_u(least, beside);
}

/** Returns the lowest value that each of four cells could take from its links. */
// @inline
export function leastOffer(cell: u32, link: v128): v128 {
  if (isEven && isInsideImage(cell))
    return plusWeights(leastInImage(cell, link), i32x4.splat(evenWeight));
  const bits = unionOf(link);
  if (bits & WRAPS) return leastOfferAs(cell, link, bits, true, isWeighted);
  if (!isEven) return leastOfferAs(cell, link, bits, false, true);
  return plusWeights(leastBeside(cell, link, lookedIn(cell, bits)), i32x4.splat(evenWeight));
}
