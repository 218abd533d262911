// The boxes above the leaves. `../tree.ts` describes the tree.
import { NODE_BYTES, TASK_LEAVES } from "./layout";
import { leaves, nodes } from "./uniforms";

// @inline
export function setBox(node: u32, low: v128, high: v128): void {
  v128.store(nodes + NODE_BYTES * node, low);
  v128.store(nodes + NODE_BYTES * node, high, 16);
}

/** The leaves of a task are those from `task * TASK_LEAVES` up to this one. */
// @inline
export function endOfLeaves(task: u32): u32 {
  return min((task + 1) * TASK_LEAVES, leaves);
}

/** Bounds all nodes above the `count` nodes from `first` on, up to the one that holds them all. */
export function boundAbove(first: u32, count: u32): void {
  for (; count > 1; count >>= 1, first >>= 1) {
    for (let node = first; node < first + count; node += 2) {
      const pair = nodes + NODE_BYTES * node;
      const low = i32x4.min_u(v128.load(pair), v128.load(pair, 32));
      setBox(node >> 1, low, i32x4.max_u(v128.load(pair, 16), v128.load(pair, 48)));
    }
  }
}

export function boundSubtree(task: u32): void {
  boundAbove(leaves + task * TASK_LEAVES, min(TASK_LEAVES, leaves));
}
