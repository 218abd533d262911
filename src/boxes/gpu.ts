import type { Slice } from "../gpu/buffers.js";
import type { GpuJob } from "../gpu/job.js";
import { NODE_BYTES } from "./kernels/layout.js";
import { boundNodes } from "./shaders.generated.js";

/** Gives the nodes. `boundLeaves` records a pass that sets the box of each leaf. */
export function buildBoxTree(
  job: GpuJob,
  leaves: number,
  boundLeaves: (nodes: Slice) => void,
): Slice {
  const nodes = job.scratch(2 * NODE_BYTES * leaves);
  boundLeaves(nodes);
  for (let count = leaves / 2; count >= 1; count /= 2) job.forEach(boundNodes, count, { nodes });
  return nodes;
}
