import type { MeshParts } from "../../core/mesh.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import { scan } from "../../gpu/scan.js";
import { SMOOTHING_BITS, SMOOTHING_REACH, VOLUME_SAMPLES, VOLUME_STEP } from "../kernels/layout.js";
import { finishVertices, listNeighbours, relaxVertices, sumVolumes } from "../shaders.generated.js";
import type { SmoothingPasses } from "../smoothing.js";

/** An invocation sums so many triangles, which keeps the atomics of one large part apart. */
const RUN_TRIANGLES = 32;

export function smoothingPasses(
  job: GpuJob,
  { vertexOffsets, triangleOffsets }: MeshParts,
  { unsmoothed, indices, positions }: Record<"unsmoothed" | "indices" | "positions", Slice>,
  steps: readonly number[],
): SmoothingPasses {
  const [vertices, triangles, count] = [
    vertexOffsets.at(-1)!,
    triangleOffsets.at(-1)!,
    vertexOffsets.length - 1,
  ];
  const lists = { neighbourEnds: job.zeros(4 * vertices), neighbours: job.scratch(12 * triangles) };
  job.forEach(listNeighbours, 3 * triangles, { indices, ...lists, listing: { writes: false } });
  scan(job, lists.neighbourEnds, vertices);
  job.forEach(listNeighbours, 3 * triangles, { indices, ...lists, listing: { writes: true } });
  const copies = [job.scratch(16 * vertices), job.scratch(16 * vertices)];
  const spacing = steps.map((step) => step / 2 ** SMOOTHING_BITS);
  let smoothed = unsmoothed;
  return {
    async sumVolumes(samples) {
      const totals = job.zeros(8 * VOLUME_SAMPLES * count);
      const args = { smoothed, indices, totals, offsets: await job.table(triangleOffsets) };
      job.forEach(
        sumVolumes,
        samples * Math.ceil(triangles / RUN_TRIANGLES),
        { ...args, parts: { spacing, count, samples } },
        { RUN_TRIANGLES, VOLUME_SAMPLES, VOLUME_STEP },
      );
      return job.download(totals, new BigInt64Array(VOLUME_SAMPLES * count));
    },
    async relax(table) {
      const [relaxed, weights] = [copies.reverse()[0], await job.table(table)];
      const args = { unsmoothed, smoothed, relaxed, weights, ...lists };
      job.forEach(relaxVertices, vertices, args, { SMOOTHING_BITS, SMOOTHING_REACH });
      smoothed = relaxed;
      job.release(weights);
      await job.flush();
    },
    async finish(table) {
      const [offsets, shifts] = [await job.table(vertexOffsets), await job.table(table)];
      const parts = { spacing, count, samples: 0 };
      job.forEach(finishVertices, vertices, { smoothed, positions, offsets, shifts, parts });
    },
  };
}
