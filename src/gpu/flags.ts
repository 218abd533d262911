// Small passes that select 32-bit words by their value.
import type { Slice } from "./buffers.js";
import type { GpuJob } from "./job.js";
import { forEachSpan, type Paged } from "./paged.js";
import { scan } from "./scan.js";
import { flagInRange, listFlagged, maskInRange, numberFlags } from "./shaders.generated.js";

export const LARGEST_WORD = 0xffffffff;

export interface WordRange {
  readonly least?: number;
  readonly most?: number;
  /** The bits of each word that are compared. */
  readonly mask?: number;
}

function boundsOf({
  least = 0,
  most = Infinity,
  mask = LARGEST_WORD,
}: WordRange): Required<WordRange> {
  return { least: Math.min(least, LARGEST_WORD), most: Math.min(most, LARGEST_WORD), mask };
}

/** Writes a word for each value, which is 1 if the value is in the range and 0 otherwise. */
export function flagWords(job: GpuJob, values: Slice, count: number, range: WordRange): Slice {
  const flags = job.scratch(4 * count);
  job.forEach(flagInRange, count, { values, flags, range: boundsOf(range) });
  return flags;
}

/** Numbers the flags that are set from 1, in place, and writes their count to `total`. */
export function numberFlagged(job: GpuJob, flags: Slice, count: number, total: Slice): Slice {
  const ranks = job.scratch(4 * count);
  job.copy(flags, ranks);
  scan(job, ranks, count, total);
  job.forEach(numberFlags, count, { ranks, flags });
  job.release(ranks);
  return flags;
}

/** Lists the indices of the flags that are set, given the `count + 1` prefix sums of the flags. */
export function listPlaces(job: GpuJob, ranks: Slice, count: number, flagged: number): Slice {
  const places = job.scratch(4 * flagged);
  job.forEach(listFlagged, count, { ranks, places });
  return places;
}

/** Writes a byte for each value, which is 1 if the value is in the range and 0 otherwise. */
export function maskWords(
  job: GpuJob,
  values: Paged,
  count: number,
  range: Omit<WordRange, "mask">,
  mask: Paged,
): void {
  forEachSpan(job, count, (length, span) => {
    const args = {
      values: span(values, 4),
      mask: span(mask, 1),
      range: { ...boundsOf(range), length },
    };
    job.forEach(maskInRange, Math.ceil(length / 16), args);
  });
}
