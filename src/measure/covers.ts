// Finds the balls of a distance transform that lie inside a neighbour's ball, and so need not be
// painted. A ball consists of the cells whose squared distance from its centre is below the
// centre's value.
import type { Triple } from "../core/grid.js";
import { COVER_WORDS } from "./kernels/layout.js";

const LARGEST_SQUARE = 0xffffffff;

/**
 * Row `r + 1` is for the offsets whose squares are below `(r + 1) << shift`, and row 0 for none. It
 * holds the least square that the row before lacks. Then, for each step with the bits z, y and x, it
 * holds the highest square of those offsets from a centre that step away.
 */
export interface Covers {
  readonly table: Uint32Array;
  readonly shift: number;
}

/** How many offsets are tallied between two calls of `pause`. */
const OFFSETS_PER_PAUSE = 2 ** 18;

/** A wide ball has millions of offsets, so `pause` is awaited now and then. */
export async function coversOf(
  weights: Triple,
  size: Triple,
  peak: number,
  mostRows: number,
  pause: () => Promise<unknown>,
): Promise<Covers> {
  let shift = 0;
  while ((peak >>> shift) + 2 > mostRows) shift++;
  const table = new Uint32Array(((peak >>> shift) + 2) * COVER_WORDS);
  for (let at = 0; at < table.length; at += COVER_WORDS) table[at] = LARGEST_SQUARE;
  const [weightZ, weightY, weightX] = weights;
  const width = Math.min(size[2], Math.sqrt(peak / weightX));
  const tallyRow = (z: number, y: number): void => {
    for (let x = 0; x < size[2]; x++) {
      const square = weightZ * z * z + weightY * y * y + weightX * x * x;
      if (square >= peak) break;
      const row = ((square >>> shift) + 1) * COVER_WORDS;
      table[row] = Math.min(table[row], square);
      for (let step = 1; step < COVER_WORDS; step++) {
        const more =
          (step & 4 ? weightZ * (2 * z + 1) : 0) +
          (step & 2 ? weightY * (2 * y + 1) : 0) +
          (step & 1 ? weightX * (2 * x + 1) : 0);
        table[row + step] = Math.max(table[row + step], Math.min(square + more, LARGEST_SQUARE));
      }
    }
  };
  for (let z = 0, tallied = 0; z < size[0] && weightZ * z * z < peak; z++) {
    for (let y = 0; y < size[1] && weightZ * z * z + weightY * y * y < peak; y++) {
      tallyRow(z, y);
      if ((tallied += width) < OFFSETS_PER_PAUSE) continue;
      tallied = 0;
      await pause();
    }
  }
  for (let at = COVER_WORDS; at < table.length; at++) {
    if (at % COVER_WORDS > 0) table[at] = Math.max(table[at], table[at - COVER_WORDS]);
  }
  return { table, shift };
}
