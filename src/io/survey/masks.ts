// Masks, which have 0 or 1 for each point, and the copies of interleaved xyz that apply them.
import type { Coordinates } from "../../core/cloud.js";
import { allocate, dtypeOf } from "../../core/dtype.js";
import { allocateShared, isShared } from "../../core/shared.js";

export function countSet(mask: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < mask.length; at++) count += mask[at];
  return count;
}

export function inverted(mask: Uint8Array): Uint8Array {
  const others = new Uint8Array(mask.length);
  for (let point = 0; point < mask.length; point++) others[point] = 1 - mask[point];
  return others;
}

/** 1 for each point that both masks have. A mask that is missing has every point. */
export function inBoth(
  first: Uint8Array | undefined,
  second: Uint8Array | undefined,
): Uint8Array | undefined {
  if (!first || !second) return first ?? second;
  const mask = new Uint8Array(first.length);
  for (let point = 0; point < mask.length; point++) mask[point] = first[point] & second[point];
  return mask;
}

/** The new array is shared if `positions` is, so that workers can read it in place too. */
function allocateLike(positions: Coordinates, length: number): Coordinates {
  const create = isShared(positions) ? allocateShared : allocate;
  return create(dtypeOf(positions), length) as Coordinates;
}

/** A copy in which the points that are not kept are NaN. */
export function blanked(positions: Coordinates, keep: Uint8Array | undefined): Coordinates {
  if (!keep) return positions;
  const copy = allocateLike(positions, positions.length);
  for (let point = 0, at = 0; point < keep.length; point++, at += 3) {
    if (keep[point]) {
      copy[at] = positions[at];
      copy[at + 1] = positions[at + 1];
      copy[at + 2] = positions[at + 2];
    } else copy[at] = copy[at + 1] = copy[at + 2] = NaN;
  }
  return copy;
}

/** A copy of only the points that are kept. */
export function compacted(positions: Coordinates, keep: Uint8Array | undefined): Coordinates {
  if (!keep) return positions;
  const copy = allocateLike(positions, 3 * countSet(keep));
  // Every point is written, and one that is not kept is overwritten, which needs no branch.
  for (let point = 0, to = 0; to < copy.length; to += 3 * keep[point++]) {
    copy[to] = positions[3 * point];
    copy[to + 1] = positions[3 * point + 1];
    copy[to + 2] = positions[3 * point + 2];
  }
  return copy;
}

/** Puts the labels of a `compacted` cloud back in their points' places, with 0 for the other points. */
export function spreadLabels(labels: Uint32Array, keep: Uint8Array | undefined): Uint32Array {
  if (!keep) return labels;
  const spread = (isShared(labels) ? allocateShared : allocate)("uint32", keep.length);
  for (let point = 0, from = 0; from < labels.length; from += keep[point++]) {
    spread[point] = labels[from] * keep[point];
  }
  return spread;
}
