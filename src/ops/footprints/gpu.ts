import type { Clusters, Points } from "../../core/cloud.js";
import type { Outlines } from "../../core/outlines.js";
import { type AnyArray, checkHandle, type GpuCloud, isHandle } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkCloudInput, cloudOnHost } from "../../points/gpu/cloud.js";
import { type FootprintsOptions, inCrsOf, planFootprints } from "./plan.js";

/** How long the host works before it lets the event loop run. */
const TURN_MILLISECONDS = 50;

async function clustersOnHost(job: GpuJob, clusters: Clusters<AnyArray>): Promise<Clusters> {
  const labels = clusters?.labels;
  if (!isHandle(labels) || labels.dtype !== "uint32") return clusters as Clusters;
  checkHandle(job.context, labels, "labels");
  const slice = { buffer: labels.buffer, offset: 0, size: 4 * labels.length };
  return { ...clusters, labels: await job.readWords(slice, labels.length) };
}

export async function footprints(
  gpu: GpuCaller,
  clusters: Clusters<AnyArray>,
  points: Points | GpuCloud,
  options: FootprintsOptions,
): Promise<Outlines<Uint32Array>> {
  const [input, radius] = [checkCloudInput(gpu.context, points), planFootprints(options)];
  return gpu.run(options, async (job) => {
    const { footprintsOf } = await import("./polygons.js");
    const [given, cloud] = [await clustersOnHost(job, clusters), await cloudOnHost(job, input)];
    let turnEnds = 0;
    const outlines = await footprintsOf(given, cloud, radius, options.out, async (done) => {
      if (performance.now() < turnEnds) return;
      job.progress(done);
      await job.yieldToEventLoop();
      turnEnds = performance.now() + TURN_MILLISECONDS;
    });
    return inCrsOf(points, outlines);
  });
}
