// Makes links and narrows them, four cells at a time. A task is a slab.
import { u32At } from "../../cpu/kernels/access";
import { cells } from "../../cpu/kernels/pack";
import { DIRECTIONS, ENTERED, SEED, WALL, WRAPS } from "./layout";
import {
  allowedAt,
  endOf,
  firstOf,
  fourAt,
  fourBeside,
  lacks,
  lookedIn,
  offerFrom,
  setFour,
  unionOf,
  unlessMissing,
} from "./neighbours";
import { classes, dropsUnreached, isWeighted, links, offsets, values, width } from "./uniforms";

// @inline
function allowedUnlessWall(cell: u32): u32 {
  return cell >= cells || u32At(links, cell) & WALL ? 0 : allowedAt(cell);
}

/** The directions among `allowed` that lead to a wall or to another class. */
function barredOf(cell: u32, allowed: v128, bits: u32): v128 {
  const wraps = (bits & WRAPS) != 0;
  let barred = i32x4.splat(0);
  for (let left = bits & DIRECTIONS; left != 0; left &= left - 1) {
    const direction = ctz(left);
    let isOpen = lacks(fourBeside(links, cell, allowed, direction, wraps), WALL);
    if (classes) {
      const others = fourBeside(classes, cell, allowed, direction, wraps);
      isOpen = v128.and(isOpen, i32x4.eq(others, fourAt(classes, cell)));
    }
    barred = v128.or(barred, v128.andnot(i32x4.splat(1 << direction), isOpen));
  }
  return barred;
}

/** The same without classes or periodic edges: each neighbour's `WALL` is shifted in, a row at a time. */
// @inline
function wallsBeside(cell: u32, bits: u32, wall: v128): v128 {
  let walls = i32x4.splat(0);
  for (let row: u32 = 0; row < 27; row += 3) {
    walls = i32x4.shr_u(walls, 3);
    if (!((bits >> row) & 7)) continue;
    const at = links + ((cell + u32At(offsets, row)) << 2);
    const two = v128.or(
      i32x4.shr_u(v128.and(v128.load(at), wall), 1),
      v128.and(v128.load(at, 4), wall),
    );
    walls = v128.or(walls, v128.or(i32x4.shr_u(two, 1), v128.and(v128.load(at, 8), wall)));
  }
  return i32x4.shr_u(walls, 1);
}

/** Other threads write the links that this reads, but never their `WALL`. */
export function linkCells(slab: u32): void {
  // Between the ends of a row, all cells have the same directions.
  let usual: u32 = 0;
  let usualEnd: u32 = 0;
  const wall = i32x4.splat(WALL);
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    const flags = v128.and(fourAt(links, cell), i32x4.splat(WALL | SEED));
    const isOpen = lacks(flags, WALL);
    if (!v128.any_true(isOpen)) continue;
    if (cell >= usualEnd && cell % width > 0) {
      usual = allowedAt(cell);
      usualEnd = cell - (cell % width) + width - 1;
    }
    const allowed =
      cell + 4 <= usualEnd
        ? v128.and(i32x4.splat(usual), isOpen)
        : i32x4(
            allowedUnlessWall(cell),
            allowedUnlessWall(cell + 1),
            allowedUnlessWall(cell + 2),
            allowedUnlessWall(cell + 3),
          );
    const bits = unionOf(allowed);
    const barred =
      bits & WRAPS || classes ? barredOf(cell, allowed, bits) : wallsBeside(cell, bits, wall);
    setFour(links, cell, v128.or(flags, v128.andnot(allowed, barred)));
  }
}

// @inline
function keepLinks(cell: u32, link: v128, least: v128, kept: v128): void {
  const own = fourAt(values, cell);
  const isEntered = i32x4.lt_u(least, own);
  let stays = v128.andnot(
    lacks(link, SEED),
    v128.and(lacks(link, ENTERED), i32x4.gt_u(least, own)),
  );
  if (dropsUnreached) stays = v128.and(stays, i32x4.ne(own, i32x4.splat(-1)));
  const remaining = v128.and(link, v128.or(v128.and(kept, stays), i32x4.splat(~DIRECTIONS)));
  setFour(links, cell, v128.or(remaining, v128.and(isEntered, i32x4.splat(ENTERED))));
}

function narrowAny(cell: u32, link: v128, bits: u32): void {
  let least = i32x4.splat(-1);
  let kept = i32x4.splat(0);
  for (let left = bits & DIRECTIONS; left != 0; left &= left - 1) {
    const offer = offerFrom(cell, link, ctz(left), (bits & WRAPS) != 0, isWeighted);
    const lower = i32x4.min_u(least, offer);
    kept = v128.or(
      v128.and(kept, i32x4.eq(lower, least)),
      v128.and(i32x4.splat(left & -left), i32x4.eq(lower, offer)),
    );
    least = lower;
  }
  keepLinks(cell, link, least, kept);
}

/** The same without weights or periodic edges, a row of three neighbours at a time, from the last. */
// @inline
function narrowPlain(cell: u32, link: v128, bits: u32): void {
  let least = i32x4.splat(-1);
  let kept = i32x4.splat(0);
  // Each direction's bit comes to the top in turn, set where there is no link.
  let missing = i32x4.shl(v128.not(link), 5);
  for (let row = 24; row >= 0; row -= 3, missing = i32x4.shl(missing, 3)) {
    kept = i32x4.shl(kept, 3);
    if (!((bits >> row) & 7)) continue;
    const at = values + ((cell + u32At(offsets, row)) << 2);
    const third = unlessMissing(at + 8, missing, 0);
    const second = unlessMissing(at + 4, missing, 1);
    const first = unlessMissing(at, missing, 2);
    const lower = i32x4.min_u(i32x4.min_u(least, first), i32x4.min_u(second, third));
    // A lane that is true is -1.
    const upper = i32x4.add(
      i32x4.shl(i32x4.eq(lower, third), 2),
      i32x4.shl(i32x4.eq(lower, second), 1),
    );
    kept = i32x4.sub(
      v128.and(kept, i32x4.eq(lower, least)),
      i32x4.add(upper, i32x4.eq(lower, first)),
    );
    least = lower;
  }
  keepLinks(cell, link, least, kept);
}

export function narrowLinks(slab: u32): void {
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    const link = fourAt(links, cell);
    const bits = unionOf(link);
    if (!(bits & DIRECTIONS)) continue;
    if (bits & WRAPS || isWeighted) narrowAny(cell, link, bits);
    else narrowPlain(cell, link, lookedIn(cell, bits));
  }
}
