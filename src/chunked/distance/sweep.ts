// Runs the transform along a pencil, on either engine. Both leave the same kind of squares, so the
// stages of one run may be done by both.
import type { TypedArray } from "../../core/dtype.js";
import type { Engine } from "../../core/engine.js";
import type { Triple } from "../../core/grid.js";
import type { Pencil } from "../../distance/cpu/pencil.js";
import type { GpuEngine } from "../../engine/gpu.js";
import { withAxis } from "../../node/boxes.js";
import { changesAlong } from "./cells.js";
import type { PencilPlan } from "./plan.js";

export interface Sweep {
  readonly plan: PencilPlan;
  /** The sizes of the grid, and of the part of it that the pencil covers. */
  readonly whole: Triple;
  readonly size: Triple;
  /** That part's cells, where one of another value counts as a site. */
  readonly values?: TypedArray;
}

export async function sweep(engine: Engine, pencil: Pencil, work: Sweep): Promise<void> {
  if (engine.info.backend === "gpu") {
    const { sweepOnGpu } = await import("./sweep-gpu.js");
    return sweepOnGpu((engine as GpuEngine).device, pencil, work);
  }
  const { plan, size, values } = work;
  const { block, axis, length } = pencil.layout;
  const changes = values && changesAlong(values, size, withAxis(block, axis, length), axis);
  return pencil.transform(plan.metric.steps[axis], plan.periodic[axis], changes);
}
