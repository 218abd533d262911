import { forRanges } from "../cpu/loops.js";

function countPairs(first: number, end: number, indices: Int32Array): number[] {
  let count = 0;
  for (let at = first; at < end; at++) if (indices[at] >= 0) count++;
  return [count];
}

/** How many places of a search's result hold a neighbour, in each range of `forRanges`. */
export function pairsByRange(indices: Int32Array): ArrayLike<number>[] {
  return forRanges(indices.length, countPairs, indices);
}
