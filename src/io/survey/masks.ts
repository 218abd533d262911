// Masks, which have 0 or 1 for each point, and the copies of interleaved xyz that apply them.
import type { Coordinates } from "../../core/cloud.js";
import { allocate, dtypeOf } from "../../core/dtype.js";
import { allocateShared, isShared } from "../../core/shared.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import { rowsSetIn, takeRows } from "../../cpu/rows.js";

function invertRange(first: number, end: number, mask: Uint8Array, others: Uint8Array): void {
  for (let point = first; point < end; point++) others[point] = 1 - mask[point];
}

export function inverted(mask: Uint8Array): Uint8Array {
  const others = allocateForLoop("uint8", mask.length);
  forRanges(mask.length, invertRange, mask, others);
  return others;
}

function intersectRange(
  first: number,
  end: number,
  one: Uint8Array,
  other: Uint8Array,
  both: Uint8Array,
): void {
  for (let point = first; point < end; point++) both[point] = one[point] & other[point];
}

/** 1 for each point that both masks have. A mask that is missing has every point. */
export function inBoth(
  first: Uint8Array | undefined,
  second: Uint8Array | undefined,
): Uint8Array | undefined {
  if (!first || !second) return first ?? second;
  const mask = allocateForLoop("uint8", first.length);
  forRanges(mask.length, intersectRange, first, second, mask);
  return mask;
}

function flagFinite(
  first: number,
  end: number,
  positions: Coordinates,
  dimensions: number,
  mask: Uint8Array,
): void {
  for (let point = first, at = 3 * first; point < end; point++, at += 3)
    mask[point] = Number(
      0 * positions[at] * positions[at + 1] * positions[at + dimensions - 1] === 0,
    );
}

/** 1 for each point whose coordinates are finite. */
export function finiteMask(positions: Coordinates, dimensions = 3): Uint8Array {
  const mask = allocateForLoop("uint8", positions.length / 3);
  forRanges(mask.length, flagFinite, positions, dimensions, mask);
  return mask;
}

function blankRange(
  first: number,
  end: number,
  positions: Coordinates,
  keep: Uint8Array,
  copy: Coordinates,
): void {
  for (let point = first, at = 3 * first; point < end; point++, at += 3) {
    if (keep[point]) {
      copy[at] = positions[at];
      copy[at + 1] = positions[at + 1];
      copy[at + 2] = positions[at + 2];
    } else copy[at] = copy[at + 1] = copy[at + 2] = NaN;
  }
}

/** A copy in which the points that are not kept are NaN. It is shared if `positions` is. */
export function blanked(positions: Coordinates, keep: Uint8Array | undefined): Coordinates {
  if (!keep) return positions;
  const create = isShared(positions) ? allocateShared : allocate;
  const copy = create(dtypeOf(positions), positions.length) as Coordinates;
  forRanges(keep.length, blankRange, positions, keep, copy);
  return copy;
}

/** A copy of only the points that are kept. */
export function compacted(positions: Coordinates, keep: Uint8Array | undefined): Coordinates {
  return keep ? takeRows(positions, keep.length, rowsSetIn(keep)) : positions;
}

function spreadRange(
  first: number,
  end: number,
  labels: Uint32Array,
  rows: Uint32Array,
  spread: Uint32Array,
): void {
  for (let row = first; row < end; row++) spread[rows[row]] = labels[row];
}

/** Puts the labels of a `compacted` cloud back in their points' places, with 0 for the other points. */
export function spreadLabels(labels: Uint32Array, keep: Uint8Array | undefined): Uint32Array {
  if (!keep) return labels;
  const spread = allocateForLoop("uint32", keep.length);
  forRanges(labels.length, spreadRange, labels, rowsSetIn(keep), spread);
  return spread;
}
