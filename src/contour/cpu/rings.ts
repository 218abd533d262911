import type { Pieces } from "../../label/cpu/components.js";
import { POINTS_PER_RUN } from "../kernels/layout.js";
import type { ContourJob } from "./shapes.js";

/**
 * Views of the job's memory, laid out as `kernels/uniforms.ts` describes, but without the count.
 */
export interface Rings {
  readonly rings: Uint32Array;
  readonly points: Int32Array;
}

/** The rings of the numbered pieces, in the order in which a scan of the image meets them. */
export async function traceRings(job: ContourJob, { stripes, runs }: Pieces): Promise<Rings> {
  await job.run({ kernel: "relabelStripe", tasks: stripes });
  const [followed, rings] = [job.allocate(runs), job.allocate(8 * runs + 4)];
  const points = job.allocate(8 * POINTS_PER_RUN * runs);
  job.heap.view("uint8", followed, runs).fill(0);
  job.write(rings, Uint32Array.of(0));
  job.set({ followed, rings, points });
  await job.run({ kernel: "traceStripe", tasks: stripes, serial: true, share: 0.8 });
  const [count] = job.heap.view("uint32", rings, 1);
  return {
    rings: job.heap.view("uint32", rings + 4, 2 * count),
    points: job.heap.view("int32", points, 2 * POINTS_PER_RUN * runs),
  };
}
