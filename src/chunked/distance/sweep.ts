// Runs the transform along a pencil, on either engine. Both leave the same kind of squares, so the
// stages of one run may be done by both.
import { withAxis } from "../../core/boxes.js";
import type { Pencil } from "../../distance/cpu/pencil.js";
import type { GpuEngine } from "../../engine/gpu.js";
import type { Engine } from "../../engine/operations.js";
import { changesAlong } from "./cells.js";
import type { Sweep } from "./sweep-work.js";

export async function sweep(engine: Engine, pencil: Pencil, work: Sweep): Promise<void> {
  if (engine.info.backend === "gpu") {
    const { sweepOnGpu } = await import("./sweep-gpu.js");
    return sweepOnGpu((engine as GpuEngine).device, pencil, work);
  }
  const { plan, size, values } = work;
  const { block, axis, length } = pencil.layout;
  const changes = values && changesAlong(values, size, withAxis(block, axis, length), axis);
  return pencil.transform(plan.metric.weights[axis], plan.periodic[axis], changes);
}
