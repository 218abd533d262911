import type { GpuJob } from "../../gpu/job.js";
import { inPacedParts } from "../../gpu/pacing.js";
import { boundsOf, FACE_CONTACTS, GAP_WORDS, gapMetricOf, gapsOfContacts } from "../gaps.js";
import { LEAF_CELLS } from "../kernels/layout.js";
import { numberSurfaces, searchGaps } from "../shaders.generated.js";
import { buildPixelTree, storePoints } from "./pixel-tree.js";
import { type DeviceKeys, uploadRows } from "./keys.js";
import { listSurfaceCells } from "./surface-distances.js";
import { tallyOnGpu } from "./tally.js";

/** The points of the first submission. */
const FIRST_POINTS = 2 ** 18;
/** It is above every square, since a shader cannot trust an infinity. */
const NO_BOUND = 1e30;

/** Gives `GAP_WORDS` for each of `keys`, which are those of all labels, in order. */
export async function gapsOnGpu(
  job: GpuJob,
  labels: DeviceKeys,
  keys: Uint32Array,
): Promise<Uint32Array> {
  const { weights } = gapMetricOf(labels.grid);
  const gaps = gapsOfContacts(await tallyOnGpu(job, FACE_CONTACTS, labels), keys, labels.grid);
  const bounds = boundsOf(gaps, NO_BOUND);
  if (!bounds.some(Boolean)) return gaps;
  const { listed, count } = await listSurfaceCells(job, labels);
  job.forEach(numberSurfaces, count, { listed, ...(await uploadRows(job, keys)) });
  const points = storePoints(job, labels.grid.size, { listed, count, listsBalls: true });
  job.release(listed, points.pairs);
  const args = {
    ...buildPixelTree(job, points),
    bounds: await job.table(bounds),
    partners: job.scratch(4 * count),
    gaps: await job.table(gaps),
  };
  const search = (round: number, first: number, some: number): void =>
    job.forEach(searchGaps, some, { ...args, search: { weights, round, first } }, { LEAF_CELLS });
  await inPacedParts(job, count, FIRST_POINTS, (first, some) => search(0, first, some));
  for (let round = 1; round <= GAP_WORDS; round++) search(round, 0, count);
  return job.download(args.gaps, gaps);
}
