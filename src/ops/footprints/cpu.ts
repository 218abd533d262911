import { checkCloud, type Clusters, type Points } from "../../core/cloud.js";
import type { Outlines } from "../../core/outlines.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { runUnsorted } from "../../points/unsorted/cpu.js";
import { type FootprintsOptions, inCrsOf, planFootprints } from "./plan.js";

export async function footprints(
  cpu: CpuCaller,
  clusters: Clusters,
  points: Points,
  options: FootprintsOptions,
): Promise<Outlines<Uint32Array>> {
  const [cloud, radius] = [checkCloud(points), planFootprints(options)];
  return runUnsorted(cpu, cloud, options, async (job) => {
    const { footprintsOf } = await import("./polygons.js");
    const pause = (done: number): Promise<void> => job.yieldToEventLoop(done);
    return inCrsOf(points, await footprintsOf(clusters, cloud, radius, options.out, pause));
  });
}
