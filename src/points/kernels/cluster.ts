// Clusters by union-find over positions, which all threads share. No pair is ever stored.
//
// A clique is a node so small that all its points reach each other. Its core points are united
// beforehand, and one of them represents it, so that dense clouds do not cost a visit to every pair.
import { setU32, u32At } from "../../cpu/kernels/access";
import { areaOf, ASIDE, Group, HITS, INNER_STACK } from "./group";
import { Node, nodeAt, NONE, Point, pointAt, squaredAcross } from "./records";
import { squaredBetween, squaredToPoint } from "./records";
import { counts, cuts, enough, finite, keys, parents, radius, size } from "./uniforms";

/** The representative of a clique without a core point. */
const NO_CORE: u32 = NONE - 1;

// @inline
export function isCore(position: u32): bool {
  return u32At(parents, position) != NONE;
}

/**
 * Finds the root, with path halving. Threads may race to do so, since any ancestor is a valid
 * parent.
 */
// @inline
function rootOf(position: u32): u32 {
  let parent = u32At(parents, position);
  for (let above = u32At(parents, parent); above != parent; above = u32At(parents, parent)) {
    setU32(parents, position, above);
    position = above;
    parent = u32At(parents, position);
  }
  return parent;
}

/** Unites two sets, and returns their common root. */
function unite(a: u32, b: u32): u32 {
  do {
    const aRoot = rootOf(a);
    const bRoot = rootOf(b);
    a = min(aRoot, bRoot);
    b = max(aRoot, bRoot);
  } while (a != b && atomic.cmpxchg<u32>(parents + (b << 2), b, a) != b);
  return a;
}

/** Without `counts`, every point is a core point. */
export function markCores(task: u32): void {
  for (let position = u32At(cuts, task); position < u32At(cuts, task + 1); position++) {
    setU32(parents, position, !counts || u32At(counts, position) >= enough ? position : NONE);
  }
}

/** Gives a representative to each largest clique, and `NONE` to the nodes above them. */
export function prepareCliques(_task: u32, _slot: usize, stack: usize): void {
  setU32(stack, 0, 0);
  for (let pending: u32 = 1; pending > 0;) {
    const node = nodeAt(u32At(stack, --pending));
    if (squaredAcross(node, node) > radius * radius) {
      node.representative = NONE;
      if (!node.child) continue;
      setU32(stack, pending++, node.child + 1);
      setU32(stack, pending++, node.child);
      continue;
    }
    let first = NO_CORE;
    for (let position = node.start; position < node.end; position++) {
      if (!isCore(position)) continue;
      first = min(first, position);
      setU32(parents, position, first);
    }
    node.representative = first;
  }
}

function reachesCore(group: Group, clique: Node, query: Point): bool {
  const stack = areaOf(group, INNER_STACK);
  store<Node>(stack, clique);
  for (let top = stack + 4; top > stack;) {
    const node = load<Node>((top -= 4));
    if (squaredToPoint(node, query) > radius * radius) continue;
    if (node.child) {
      store<Node>(top, nodeAt(node.child));
      store<Node>(top, nodeAt(node.child + 1), 4);
      top += 8;
      continue;
    }
    for (let position = node.start; position < node.end; position++) {
      if (squaredBetween(pointAt(position), query) <= radius * radius && isCore(position))
        return true;
    }
  }
  return false;
}

/** Unites the group's core points with the cliques that were set aside and that they reach. */
export function linkCliques(group: Group, first: u32, end: u32): void {
  if (group.aside == 0) return;
  while (!isCore(first)) first++;
  let isUnited = true;
  for (let position = first + 1; position < end && isUnited; position++) {
    isUnited = !isCore(position) || rootOf(position) == rootOf(first);
  }
  for (let place: u32 = 0; place < group.aside; place++) {
    const clique = nodeAt(u32At(areaOf(group, ASIDE), place));
    const member = clique.representative;
    for (let position = first; position < end && member != NO_CORE; position++) {
      if (!isCore(position)) continue;
      if (rootOf(position) != rootOf(member)) {
        if (reachesCore(group, clique, pointAt(position))) unite(position, member);
      } else if (isUnited) {
        break;
      }
    }
  }
}

/** Unites a core point with the earlier core points in `HITS`. */
export function linkHits(group: Group, position: u32, hits: u32): void {
  const list = areaOf(group, HITS);
  let root = rootOf(position);
  for (let hit: u32 = 0; hit < hits; hit++) {
    const other = u32At(list, hit);
    // Candidates come in order of position.
    if (other >= position) return;
    const parent = u32At(parents, other);
    if (parent != root && parent != NONE) root = unite(root, other);
  }
}

/** Gives a border point the lowest key among the core points in `HITS`. */
export function claimHits(group: Group, position: u32, hits: u32): void {
  for (let hit: u32 = 0; hit < hits; hit++) {
    const other = u32At(areaOf(group, HITS), hit);
    if (isCore(other)) setU32(keys, position, min(u32At(keys, position), u32At(keys, other)));
  }
}

export function keyClusters(): void {
  memory.fill(keys, 0xff, 4 * finite);
  for (let position: u32 = 0; position < finite; position++) {
    if (!isCore(position)) continue;
    const root = u32At(parents, u32At(parents, position));
    setU32(parents, position, root);
    setU32(keys, root, min(u32At(keys, root), pointAt(position).index));
  }
  for (let position: u32 = 0; position < finite; position++) {
    if (isCore(position)) setU32(keys, position, u32At(keys, u32At(parents, position)));
  }
}

/** Writes each index's label, and returns the number of clusters. `numbers` has a u32 per index. */
export function numberClusters(labels: usize, numbers: usize, minSize: u32, maxSize: u32): u32 {
  memory.fill(numbers, 0, 4 * size);
  for (let position: u32 = 0; position < finite; position++) {
    const key = u32At(keys, position);
    if (key != NONE) setU32(numbers, key, u32At(numbers, key) + 1);
  }
  let count: u32 = 0;
  for (let index: u32 = 0; index < size; index++) {
    const members = u32At(numbers, index);
    const stays = u32(members >= max(minSize, 1)) & u32(members <= maxSize);
    count += stays;
    setU32(numbers, index, stays * count);
  }
  for (let position: u32 = 0; position < size; position++) {
    const key = position < finite ? u32At(keys, position) : NONE;
    setU32(labels, pointAt(position).index, key == NONE ? 0 : u32At(numbers, key));
  }
  return count;
}
