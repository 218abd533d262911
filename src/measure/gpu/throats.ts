import { ORIGIN } from "../../core/boxes.js";
import type { GpuJob } from "../../gpu/job.js";
import { THROAT_WORDS } from "../kernels/layout.js";
import { findThroats } from "../shaders.generated.js";
import type { PairColumns } from "../tally.js";
import { boxesOf, openBox } from "./boxes.js";
import { checkFits, type DeviceKeys, uploadRows } from "./keys.js";

/** Gives `THROAT_WORDS` for each pair of keys that touch. `radii` has the bits of each pixel's distance. */
export async function throatsOnGpu(
  job: GpuJob,
  labels: DeviceKeys,
  radii: DeviceKeys,
  { a, b }: PairColumns,
  adjacency: number,
): Promise<Uint32Array> {
  const words = THROAT_WORDS * a.length;
  checkFits(job, 4 * words, `${a.length} throats`);
  const fixed = { ...(await uploadRows(job, a, b)), throats: job.zeros(4 * words) };
  for (const round of [0, 1]) {
    for (const box of boxesOf(job, labels, { start: ORIGIN, size: labels.grid.size })) {
      const args = { ...fixed, finding: { adjacency, round } };
      await job.scoped(() => openBox(job, box, labels, radii)(findThroats, args));
    }
  }
  return job.readWords(fixed.throats, words);
}
