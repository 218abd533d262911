// Finds the k nearest points of many queries. A group's candidates are gathered within a guessed
// radius. Each query then looks for a threshold that passes a few more than k, and sorts those
// exactly. If that does not prove the answer, the query walks the tree by itself.
import { setU32, u32At } from "../../cpu/kernels/access";
import { Action } from "./action";
import { foundAt, measure, SHORT, sortShort } from "./found";
import {
  startGathering,
  areaOf,
  ERROR_MARGIN,
  compactionOf,
  FOUND,
  gather,
  Group,
  groupEnd,
} from "./group";
import { groupIn, HITS, laneSum, localOf, MOMENTS, POSITIONS, SORT_ROOM } from "./group";
import { SQUARES, squaresAt } from "./group";
import { weighedMean } from "./idw";
import { addMoments, clearMoments, Moments, writeNormal } from "./normal";
import { NONE, Point, queryAt } from "./records";
import { action, cuts, distancesOffset, excludeSelf, k, radius, staged } from "./uniforms";
import { isWideMap, values } from "./uniforms";
import { dropSelf, findNearest } from "./walk";

/** For a k outside this range, or a smaller group, it is faster to give each query its own walk. */
const LEAST_GROUP_K: u32 = 3;
const MOST_GROUP_K: u32 = 96;
const LEAST_GROUP: u32 = 4;
/** Candidates are gathered up to this many times the k-th distance of the group's first query. */
const REACH_FACTOR: f64 = 1.3;
const MAX_TRIES = 6;

/** Stores the local squared distance to each candidate, and counts those up to `threshold`. */
function measureCandidates(group: Group, local: v128, threshold: f32): u32 {
  const x = f32x4.splat(f32x4.extract_lane(local, 0));
  const y = f32x4.splat(f32x4.extract_lane(local, 1));
  const z = f32x4.splat(f32x4.extract_lane(local, 2));
  const limit = f32x4.splat(threshold);
  let counts = i32x4.splat(0);
  for (let at = areaOf(group, 0), end = at + 4 * group.candidates; at < end; at += 32) {
    const first = squaresAt(at, x, y, z);
    const second = squaresAt(at + 16, x, y, z);
    v128.store(at, first, SQUARES);
    v128.store(at, second, SQUARES + 16);
    counts = i32x4.sub(counts, i32x4.add(f32x4.le(first, limit), f32x4.le(second, limit)));
  }
  return laneSum(counts);
}

function countUpTo(group: Group, threshold: f32): u32 {
  const limit = f32x4.splat(threshold);
  let counts = i32x4.splat(0);
  for (let at = areaOf(group, SQUARES), end = at + 4 * group.candidates; at < end; at += 32) {
    const both = i32x4.add(f32x4.le(v128.load(at), limit), f32x4.le(v128.load(at, 16), limit));
    counts = i32x4.sub(counts, both);
  }
  return laneSum(counts);
}

function listUpTo(group: Group, threshold: f32): void {
  const limit = f32x4.splat(threshold);
  let to = areaOf(group, HITS);
  for (let at = areaOf(group, 0), end = at + 4 * group.candidates; at < end; at += 16) {
    const lanes = i32x4.bitmask(f32x4.le(v128.load(at, SQUARES), limit));
    v128.store(to, i8x16.swizzle(v128.load(at, POSITIONS), compactionOf(group, lanes)));
    to += popcnt(lanes) << 2;
  }
}

/** The local squared distance from a query within which every point is a candidate. */
// @inline
function coveredFrom(group: Group, local: v128): f32 {
  const inside = f32x4.sub(group.half, f32x4.abs(local));
  const flat = min(f32x4.extract_lane(inside, 0), f32x4.extract_lane(inside, 1));
  const covered =
    f32(group.reach * group.scale - ERROR_MARGIN) + min(flat, f32x4.extract_lane(inside, 2));
  return covered > 0 ? covered * covered : 0;
}

/**
 * Writes the `wanted` nearest points to `FOUND`, if the candidates prove them. `likely` is a guess
 * at the last one's squared distance.
 */
function selectNearest(group: Group, query: Point, wanted: u32, likely: f64): bool {
  const local = localOf(group, query);
  const covered = coveredFrom(group, local);
  const spare: u32 = 4 + (wanted >> 2);
  const aimedAt = f32(wanted) + 0.5 * f32(spare);
  let threshold = min(f32(1.1 * likely * group.scale * group.scale), covered);
  let count = measureCandidates(group, local, threshold);
  let tooLow: f32 = 0;
  let tooHigh: f32 = Infinity;
  for (let tries = 1; count - wanted > spare; tries++) {
    if (count >= wanted) tooHigh = threshold;
    else if (threshold < covered) tooLow = threshold;
    else return false;
    // Counts grow with the squared distance to the power 1 on a surface, and 3/2 in a volume.
    const ratio = aimedAt / (f32(count) + 0.5);
    threshold *= sqrt(ratio * sqrt(ratio));
    if (threshold <= tooLow || threshold >= tooHigh) threshold = 0.5 * (tooLow + tooHigh);
    threshold = min(tries < MAX_TRIES ? threshold : tooHigh, covered);
    count = countUpTo(group, threshold);
    if (tries == MAX_TRIES) break;
  }
  if (count < wanted || count > SHORT) return false;
  const list = areaOf(group, FOUND);
  listUpTo(group, threshold);
  measure(query, areaOf(group, HITS), count, list);
  sortShort(list, count, areaOf(group, SORT_ROOM));
  const last = foundAt(list, wanted - 1).squared;
  return sqrt(last) * group.scale + ERROR_MARGIN <= f64(sqrt(threshold));
}

function writeNeighbors(list: usize, count: u32, indices: usize): void {
  const distances = indices + distancesOffset;
  for (let place: u32 = 0; place < count; place++) {
    setU32(indices, place, foundAt(list, place).index);
    store<f32>(distances + 4 * place, f32(sqrt(foundAt(list, place).squared)));
  }
  for (let place = count; place < k; place++) {
    setU32(indices, place, NONE);
    store<f32>(distances + 4 * place, Infinity);
  }
}

/** Writes row `row` of the slot from the first `count` of `FOUND`. */
function writeRow(group: Group, query: Point, count: u32, slot: usize, row: u32): void {
  const list = areaOf(group, FOUND);
  while (count > 0 && foundAt(list, count - 1).squared > radius * radius) count--;
  if (excludeSelf) count = dropSelf(group, query, count, k);
  if (action == Action.Neighbors) {
    writeNeighbors(list, count, staged ? staged + 4 * k * query.index : slot + 4 * k * row);
  } else if (action == Action.MeanDistance) {
    let sum: f64 = 0;
    for (let place: u32 = 0; place < count; place++) sum += sqrt(foundAt(list, place).squared);
    store<f64>(slot + 8 * row, sum / f64(max(count, 1)));
  } else if (action == Action.Pixel) {
    if (isWideMap) store<f64>(slot + 8 * query.index, weighedMean(list, count));
    else store<f32>(slot + 4 * query.index, f32(weighedMean(list, count)));
  } else if (action == Action.Height) {
    const z = load<f64>(values + 8 * query.index);
    store<f32>(staged + 4 * query.index, f32(z - weighedMean(list, count)));
  } else {
    const sums = changetype<Moments>(areaOf(group, MOMENTS));
    clearMoments(sums);
    addMoments(sums, query, list + 12, 16, count);
    writeNormal(sums, query, slot + 16 * row);
  }
}

/** Searches for nearby queries together. The query at `start` has the slot's first row. */
export function searchGroup(group: Group, first: u32, end: u32, slot: usize, start: u32): void {
  const wanted = k + u32(excludeSelf);
  const last = foundAt(areaOf(group, FOUND), wanted - 1);
  const found = findNearest(group, queryAt(first), wanted, radius);
  let likely = found == wanted ? last.squared : 0;
  writeRow(group, queryAt(first), found, slot, first - start);
  let isGathered =
    likely > 0 && end - first >= LEAST_GROUP && wanted >= LEAST_GROUP_K && wanted <= MOST_GROUP_K;
  if (isGathered) {
    startGathering(group, first + 1, end, REACH_FACTOR * sqrt(likely));
    isGathered = group.scale > 0 && !gather(group);
  }
  for (let position = first + 1; position < end; position++) {
    const query = queryAt(position);
    const isSelected = isGathered && selectNearest(group, query, wanted, likely);
    const count = isSelected ? wanted : findNearest(group, query, wanted, radius);
    if (count == wanted) likely = 0.5 * (likely + last.squared);
    writeRow(group, query, count, slot, position - start);
  }
}

export function searchNearest(task: u32, slot: usize, scratch: usize): void {
  const group = groupIn(scratch);
  const start = u32At(cuts, task);
  const limit = u32At(cuts, task + 1);
  if (action == Action.MeanDistance) slot = staged + 8 * start;
  for (let first = start, end = start; first < limit; first = end) {
    end = groupEnd(first, limit);
    searchGroup(group, first, end, slot, start);
  }
}

/** For the first of `queries`, into row 0 of `to`. */
export function searchOne(to: usize, scratch: usize): void {
  const group = changetype<Group>(scratch);
  writeNeighbors(areaOf(group, FOUND), findNearest(group, queryAt(0), k, radius), to);
}
