// The extremes and the histogram of a grid.
import type { HostGrid } from "../../core/grid.js";
import type { Bins } from "../../core/otsu.js";
import type { MaskRule } from "../../core/mask.js";
import { setCells, setRule, slabRange, slabsOf } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { type Extremes, joinExtremes, NO_EXTREMES } from "../extremes.js";
import type { AnyBins } from "../histograms.js";
import { EXTREMES_BYTES, WORDS_PER_STEP_BIN } from "../kernels/layout.js";
import type { FilterJob } from "./strips.js";

export async function findExtremes(
  job: FilterJob,
  grid: HostGrid,
  rule: MaskRule,
): Promise<Extremes> {
  const slabs = slabsOf(job, grid);
  let extremes = NO_EXTREMES;
  setRule(job, grid, rule);
  await job.run({
    ...slabs,
    kernel: "findExtremes",
    share: 0.1,
    slotBytes: slabs.slotBytes + EXTREMES_BYTES,
    scratchBytes: SLAB_CELLS / 8,
    drain(slab, slot) {
      const at = slot + slabs.slotBytes;
      const [found] = job.heap.view("uint32", at + 16, 1);
      const [first, end] = slabRange(grid, slab);
      const [[min], [max]] = [at, at + 8].map((place) => job.heap.view(grid.dtype, place, 1));
      const own = found > 0 ? { min, max } : NO_EXTREMES;
      extremes = joinExtremes(extremes, { ...own, coversAll: found === end - first });
    },
  });
  return extremes;
}

/** Runs a kernel that adds to `count` words after the slab in its slot, and gives their totals. */
async function addUp(
  job: FilterJob,
  grid: HostGrid,
  kernel: "countBins" | "sumSteps",
  count: number,
  share: number,
): Promise<Float64Array> {
  const slabs = slabsOf(job, grid);
  // Each slot of the ring gathers counts of its own, which are taken after its last slab.
  const ring = new Set<number>();
  const countsIn = (slot: number): Uint32Array =>
    job.heap.view("uint32", slot + slabs.slotBytes, count);
  const totals = new Float64Array(count);
  setCells(job, grid);
  await job.run({
    ...slabs,
    kernel,
    share,
    slotBytes: slabs.slotBytes + 4 * count,
    scratchBytes: 8 * SLAB_CELLS,
    fill(slab, slot) {
      if (!ring.has(slot)) countsIn(slot).fill(0);
      ring.add(slot);
      slabs.fill(slab, slot);
    },
    drain(slab, slot) {
      if (slab + ring.size < slabs.tasks) return;
      const counts = countsIn(slot);
      if (ring.size === 1) return totals.set(counts);
      for (let bin = 0; bin < counts.length; bin++) totals[bin] += counts[bin];
    },
  });
  return totals;
}

/** Three roundings move a place among 256 bins by less than this. */
const PLACE_ERROR = 2 ** -13;

function edgeMarginOf({ min, max, count, edges }: Bins): number {
  const scale = count / (max - min);
  // Beyond these scales, float32 overflows or loses digits.
  if (!edges || !(scale > 1e-30 && scale < 1e30)) return 1;
  const errors = edges.map((edge, bin) => Math.abs((edge - min) * scale - bin));
  return PLACE_ERROR + Math.max(...errors);
}

export function countHistogram(
  job: FilterJob,
  grid: HostGrid,
  bins: AnyBins,
): Promise<Float64Array> {
  if ("shift" in bins) {
    const { valueScale, origin, stepBits, first, shift, count } = bins;
    job.set({ valueScale, least: origin, stepScale: 2 ** stepBits });
    job.set({ firstStep: first, binShift: shift, bins: count });
    return addUp(job, grid, "sumSteps", WORDS_PER_STEP_BIN * count, 0.5);
  }
  const edges = bins.edges ? job.allocate(bins.edges.byteLength) : 0;
  if (bins.edges) job.write(edges, bins.edges);
  job.set({
    bins: bins.count,
    least: bins.min,
    greatest: bins.max,
    edges,
    edgeMargin: edgeMarginOf(bins),
  });
  return addUp(job, grid, "countBins", bins.count, 1);
}
