import { SPAN_TRIANGLES, VOLUME_SAMPLES } from "../kernels/layout.js";
import type { SmoothingPasses } from "../smoothing.js";
import { type MeshJob, tasksFor } from "./job.js";

export interface StoredSurface {
  readonly vertexCount: number;
  readonly triangleCount: number;
  readonly partCount: number;
  readonly unsmoothed: number;
}

async function listNeighbours(job: MeshJob, surface: StoredSurface): Promise<void> {
  const { vertexCount, triangleCount } = surface;
  job.set({
    spanVertices: job.allocate(8 * Math.ceil(triangleCount / SPAN_TRIANGLES)),
    neighbourStarts: job.allocate(4 * vertexCount + 4),
    neighbours: job.allocate(12 * triangleCount),
  });
  await job.run({ kernel: "boundSpans", tasks: tasksFor(triangleCount) });
  await job.run({ kernel: "countNeighbours", tasks: tasksFor(vertexCount) });
  job.kernels.numberNeighbours();
  await job.run({ kernel: "listNeighbours", tasks: tasksFor(vertexCount) });
}

export async function smoothingPasses(
  job: MeshJob,
  surface: StoredSurface,
): Promise<SmoothingPasses> {
  const { vertexCount, triangleCount, partCount, unsmoothed } = surface;
  await listNeighbours(job, surface);
  const copies = [job.allocate(16 * vertexCount), job.allocate(16 * vertexCount)];
  const volumes = job.allocate(8 * VOLUME_SAMPLES * partCount);
  const sums = (): BigInt64Array => job.heap.view("int64", volumes, VOLUME_SAMPLES * partCount);
  job.set({ smoothed: unsmoothed, volumes, partCount });
  return {
    async sumVolumes(volumeSamples) {
      sums().fill(0n);
      job.set({ volumeSamples });
      await job.run({ kernel: "sumVolumes", tasks: tasksFor(triangleCount) });
      return sums().slice();
    },
    async relax(table) {
      const [relaxed, weights] = [copies.reverse()[0], await job.store(table)];
      job.set({ relaxed, weights });
      await job.run({ kernel: "relaxVertices", tasks: tasksFor(vertexCount), share: 0.05 });
      job.set({ smoothed: relaxed });
      job.free(weights);
    },
    async finish(shifts) {
      job.set({ shifts: await job.store(shifts) });
      await job.run({ kernel: "finishVertices", tasks: tasksFor(vertexCount) });
    },
  };
}
