// Makes links and narrows them, four cells at a time. A task is a slab.
import { u32At } from "../../cpu/kernels/access";
import { cells } from "../../cpu/kernels/pack";
import { DIRECTIONS, ENTERED, GROUP_CELLS, SEED, WALL, WRAPS } from "./layout";
import {
  allowedAt,
  endOf,
  firstOf,
  firstOpen,
  fourAfter,
  fourBefore,
  ifLinked,
  isInsideImage,
  openIn,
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
function wallsBeside(cell: u32, bits: u32): v128 {
  const wall = i32x4.splat(WALL);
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

// @inline
function barredAmong(cell: u32, allowed: v128): v128 {
  const bits = unionOf(allowed);
  return bits & WRAPS || classes ? barredOf(cell, allowed, bits) : wallsBeside(cell, bits);
}

/** Each neighbour's `WALL` at the bit of its direction. */
// @inline
function asDirection(link: v128, direction: i32): v128 {
  return i32x4.shr_u(v128.and(link, i32x4.splat(WALL)), 27 - direction);
}

// @inline
function wallsInRow(at: usize, first: i32): v128 {
  const two = v128.or(asDirection(v128.load(at), first), asDirection(v128.load(at, 4), first + 1));
  return v128.or(two, asDirection(v128.load(at, 8), first + 2));
}

// @inline
function wallsInImage(cell: u32): v128 {
  const at = links + (cell << 2);
  return v128.or(
    v128.or(wallsInRow(at - (width << 2) - 4, 9), wallsInRow(at + (width << 2) - 4, 15)),
    v128.or(asDirection(fourBefore(at), 12), asDirection(fourAfter(at), 14)),
  );
}

/** Other threads write the links that this reads, but never their `WALL`. */
export function linkCells(slab: u32): void {
  // Between the ends of a row, all cells have the same directions.
  let usual: u32 = 0;
  let usualEnd: u32 = 0;
  for (let group = firstOf(slab), end = endOf(slab); group < end; group += GROUP_CELLS) {
    for (let open = openIn(group); open != 0; open &= open - 1) {
      const cell = firstOpen(group, open);
      const flags = v128.and(fourAt(links, cell), i32x4.splat(WALL | SEED));
      const isOpen = lacks(flags, WALL);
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
      const barred =
        !classes && isInsideImage(cell) ? wallsInImage(cell) : barredAmong(cell, allowed);
      setFour(links, cell, v128.or(flags, v128.andnot(allowed, barred)));
    }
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

/** Appends a bit that is set where the offer is the least. A lane that is true is -1. */
// @inline
function withBit(kept: v128, offer: v128, least: v128): v128 {
  return i32x4.sub(i32x4.add(kept, kept), i32x4.eq(offer, least));
}

/** As `narrowPlain`, inside an image. */
// @inline
function narrowInImage(cell: u32, link: v128): void {
  const at = values + (cell << 2);
  const above = at - (width << 2) - 4;
  const below = at + (width << 2) - 4;
  const missing = v128.not(link);
  const upLeft = ifLinked(v128.load(above), missing, 9);
  const up = ifLinked(v128.load(above, 4), missing, 10);
  const upRight = ifLinked(v128.load(above, 8), missing, 11);
  const left = ifLinked(v128.load(at - 4), missing, 12);
  const right = ifLinked(v128.load(at, 4), missing, 14);
  const downLeft = ifLinked(v128.load(below), missing, 15);
  const down = ifLinked(v128.load(below, 4), missing, 16);
  const downRight = ifLinked(v128.load(below, 8), missing, 17);
  const least = i32x4.min_u(
    i32x4.min_u(i32x4.min_u(upLeft, up), i32x4.min_u(upRight, left)),
    i32x4.min_u(i32x4.min_u(right, downLeft), i32x4.min_u(down, downRight)),
  );
  let kept = withBit(withBit(i32x4.neg(i32x4.eq(downRight, least)), down, least), downLeft, least);
  kept = withBit(i32x4.shl(withBit(kept, right, least), 1), left, least);
  kept = withBit(withBit(withBit(kept, upRight, least), up, least), upLeft, least);
  keepLinks(cell, link, least, i32x4.shl(kept, 9));
}

export function narrowLinks(slab: u32): void {
  for (let group = firstOf(slab), end = endOf(slab); group < end; group += GROUP_CELLS) {
    for (let open = openIn(group); open != 0; open &= open - 1) {
      const cell = firstOpen(group, open);
      const link = fourAt(links, cell);
      if (!isWeighted && isInsideImage(cell)) {
        narrowInImage(cell, link);
        continue;
      }
      const bits = unionOf(link);
      if (!(bits & DIRECTIONS)) continue;
      if (bits & WRAPS || isWeighted) narrowAny(cell, link, bits);
      else narrowPlain(cell, link, lookedIn(cell, bits));
    }
  }
}
