// All searches by radius. A group of queries scans its candidates, and `action` says what to do
// with the points found.
import { setU32, u32At } from "../../cpu/kernels/access";
import { Action } from "./action";
import { claimHits, isCore, linkCliques, linkHits } from "./cluster";
import { foundAt, measure, sort } from "./found";
import {
  startGathering,
  areaOf,
  ASIDE,
  countWithin,
  FOUND,
  gather,
  Group,
  groupEnd,
} from "./group";
import { groupIn, HITS, MOMENTS, selectWithin, SORT_ROOM, TALLIES } from "./group";
import { addCopies, addMoments, clearMoments, Moments, writeNormal } from "./normal";
import { nodeAt, pointAt, queryAt, squaredBetween } from "./records";
import { action, counts, cuts, distancesOffset, enough, excludeSelf, listStarts } from "./uniforms";
import { radii, radius, sorted, staged, stagedStarts } from "./uniforms";
import { dropSelf, findNearest } from "./walk";

/** The slot of the running task, and the position of its first query. */
let slot: usize = 0;
let taskStart: u32 = 0;

// @inline
function radiusOf(position: u32): f64 {
  return radii ? load<f64>(radii + (queryAt(position).index << 3)) : radius;
}

// @inline
function momentsOf(group: Group, member: u32): Moments {
  return changetype<Moments>(areaOf(group, MOMENTS) + member * offsetof<Moments>());
}

// @inline
function listOf(position: u32): usize {
  if (staged) return staged + 4 * u32At(stagedStarts, queryAt(position).index);
  return slot + 4 * (u32At(listStarts, position) - u32At(listStarts, taskStart));
}

// @inline
function listLength(position: u32): u32 {
  return u32At(listStarts, position + 1) - u32At(listStarts, position);
}

/** Whether a query needs to scan the group's candidates at all. */
// @inline
function scans(position: u32): bool {
  if (action == Action.List) return listLength(position) == u32At(counts, position);
  if (action == Action.Link) return isCore(position);
  return action != Action.Claim || !isCore(position);
}

/** Appends the positions in `HITS` to a list. Returns how many. */
function appendHits(group: Group, position: u32, hits: u32, to: usize): u32 {
  const self = excludeSelf ? position : -1;
  let kept: u32 = 0;
  for (let hit: u32 = 0; hit < hits; hit++) {
    const other = u32At(areaOf(group, HITS), hit);
    if (other != self) setU32(to, kept++, other);
  }
  return kept;
}

/** Turns a list of positions into indices and distances, or finds the nearest if it has a limit. */
function finishList(group: Group, position: u32): void {
  const query = queryAt(position);
  const indices = listOf(position);
  const length = listLength(position);
  const list = areaOf(group, FOUND);
  if (length == 0) return;
  if (!scans(position)) {
    const found = findNearest(group, query, length + u32(excludeSelf), radiusOf(position));
    if (excludeSelf) dropSelf(group, query, found, length);
  } else if (sorted || distancesOffset) {
    measure(query, indices, length, list);
    if (sorted) sort(list, length, areaOf(group, SORT_ROOM));
  } else {
    for (let at = indices; at < indices + 4 * length; at += 4) {
      store<u32>(at, pointAt(load<u32>(at)).index);
    }
    return;
  }
  for (let place: u32 = 0; place < length; place++) {
    const found = foundAt(list, place);
    setU32(indices, place, found.index);
    if (distancesOffset)
      store<f32>(indices + distancesOffset + 4 * place, f32(sqrt(found.squared)));
  }
}

/** Returns whether every query has counted enough. */
function countCandidates(group: Group, first: u32, end: u32): bool {
  let whole: u32 = 0;
  for (let place: u32 = 0; place < group.aside; place++) {
    const node = nodeAt(u32At(areaOf(group, ASIDE), place));
    whole += node.end - node.start;
  }
  const tallies = areaOf(group, TALLIES);
  let isEnough = true;
  for (let position = first; position < end; position++) {
    let tally = u32At(tallies, position - first) + whole;
    if (tally < enough) tally += countWithin(group, queryAt(position), radiusOf(position));
    setU32(tallies, position - first, tally);
    isEnough = isEnough && tally >= enough;
  }
  return isEnough;
}

function addCopiesAside(group: Group, sums: Moments, position: u32): void {
  for (let place: u32 = 0; place < group.aside; place++) {
    const node = nodeAt(u32At(areaOf(group, ASIDE), place));
    const point = pointAt(node.start);
    if (squaredBetween(point, queryAt(position)) > radiusOf(position) * radiusOf(position))
      continue;
    addCopies(sums, queryAt(position), point, f64(node.end - node.start));
  }
}

function useCandidates(group: Group, first: u32, end: u32): void {
  if (action == Action.Link) linkCliques(group, first, end);
  const tallies = areaOf(group, TALLIES);
  for (let position = first; position < end; position++) {
    if (!scans(position)) continue;
    const query = queryAt(position);
    const member = position - first;
    const hits = selectWithin(group, query, radiusOf(position));
    if (action == Action.List) {
      const listed = u32At(tallies, member);
      const added = appendHits(group, position, hits, listOf(position) + 4 * listed);
      setU32(tallies, member, listed + added);
    } else if (action == Action.Link) {
      linkHits(group, position, hits);
    } else if (action == Action.Claim) {
      claimHits(group, position, hits);
    } else {
      addMoments(momentsOf(group, member), query, areaOf(group, HITS), 4, hits);
      addCopiesAside(group, momentsOf(group, member), position);
    }
  }
}

/** Returns false, having changed nothing, if the queries lie too far apart to share candidates. */
function scanGroup(group: Group, first: u32, end: u32): bool {
  let least: f64 = Infinity;
  let most: f64 = -1;
  for (let position = first; position < end; position++) {
    setU32(areaOf(group, TALLIES), position - first, 0);
    if (action == Action.Normal) clearMoments(momentsOf(group, position - first));
    if (!scans(position)) continue;
    least = min(least, radiusOf(position));
    most = max(most, radiusOf(position));
  }
  if (most < 0) return true;
  startGathering(group, first, end, most);
  if (action == Action.Count) group.wholeSquared = least * least;
  group.findsCopies = action == Action.Normal;
  if (action == Action.Link) {
    group.findsCliques = true;
    group.before = end;
  }
  let hasMore = gather(group);
  const isScattered = group.scale > 0 && least * group.scale < 0.4;
  if (hasMore && isScattered && end - first > 1) return false;
  while (true) {
    if (action != Action.Count) useCandidates(group, first, end);
    else if (countCandidates(group, first, end)) return true;
    if (!hasMore) return true;
    hasMore = gather(group);
  }
}

function searchGroup(group: Group, first: u32, end: u32): void {
  const isScanned = scanGroup(group, first, end);
  for (let position = first; position < end; position++) {
    if (!isScanned) {
      searchGroup(group, position, position + 1);
    } else if (action == Action.Count) {
      setU32(counts, position, u32At(areaOf(group, TALLIES), position - first) - u32(excludeSelf));
    } else if (action == Action.List) {
      finishList(group, position);
    } else if (action == Action.Normal) {
      const to = slot + 16 * (position - taskStart);
      writeNormal(momentsOf(group, position - first), queryAt(position), to);
    }
  }
}

export function searchRadius(task: u32, taskSlot: usize, scratch: usize): void {
  const group = groupIn(scratch);
  const limit = u32At(cuts, task + 1);
  slot = taskSlot;
  taskStart = u32At(cuts, task);
  for (let first = taskStart, end = first; first < limit; first = end) {
    end = groupEnd(first, limit);
    searchGroup(group, first, end);
  }
}
