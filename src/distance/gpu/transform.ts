// The exact distance transform: marks along the first axis, then an envelope along each of the others.
import type { Arguments } from "../../gpu/encoder.js";
import type { DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { scratchPaged } from "../../gpu/paged.js";
import type { DistancePlan } from "../plan.js";
import { arithmeticFor, type Finish } from "./arithmetic.js";
import { stairsFor } from "./banding.js";
import {
  cellsIn,
  constantsFor,
  type Fields,
  forEachPencils,
  mark,
  splitPencils,
  sweepEnvelopes,
  sweepFirstAxis,
  type Transform,
} from "./sweeps.js";

async function sweepAxes(transform: Transform, target: Fields): Promise<void> {
  const { job, grid, plan, arithmetic, constants } = transform;
  const [first, ...others] = [0, 1, 2]
    .slice(-grid.shape.length)
    .map((axis) => splitPencils(transform, axis));
  const scratchFields = (): Fields => ({
    values: scratchPaged(job, grid.cells * arithmetic.heightBytes),
    nearest: constants.NEAREST ? scratchPaged(job, grid.cells * 4) : undefined,
  });

  let fields: Fields | undefined;
  let marked: Arguments | undefined;
  if (first.length === 1 && others[0].length === 1 && !plan.multiLabel) {
    const [{ lines, part }] = first;
    marked = { firstAxis: lines, marks: mark(transform, lines, cellsIn(transform, part), "sites") };
  } else {
    const to = (fields = scratchFields());
    await forEachPencils(job, first, (pencils) => sweepFirstAxis(transform, pencils, to));
  }

  for (const [index, all] of others.entries()) {
    const [from, isLast] = [fields, index === others.length - 1];
    const to = (fields = isLast ? target : scratchFields());
    await forEachPencils(job, all, (pencils) => {
      const input = from && {
        heights: pencils.part.read(from.values, arithmetic.heightBytes),
        nearestSoFar: from.nearest && pencils.part.read(from.nearest, 4),
      };
      sweepEnvelopes(transform, pencils, input ?? marked!, to, { isLast });
    });
    job.release(...(from?.values.pages ?? []), ...(from?.nearest?.pages ?? []));
    if (all.length > 1) job.progress((index + 2) / grid.shape.length);
  }
}

/** Resolves to whether the results fit their type. Only squared distances can overflow. */
export async function transformDistances(
  job: GpuJob,
  grid: DeviceGrid,
  plan: DistancePlan,
  finish: Finish,
  target: Fields,
  needsNearest = target.nearest !== undefined,
): Promise<boolean> {
  if (grid.cells === 0) return true;
  const hasStairs = (axis: number): boolean =>
    !plan.periodic[axis] &&
    stairsFor(job.context, { count: 1, length: grid.size[axis], inner: 1 }) !== undefined;
  const laterAxes = grid.shape.length === 3 ? [1, 2] : [2];
  for (const maySaturate of [laterAxes.every(hasStairs), false]) {
    const arithmetic = arithmeticFor(grid.size, plan, finish, { maySaturate });
    const constants = constantsFor(grid, plan, arithmetic, { needsNearest });
    const overflowed = await job.scoped(async () => {
      const overflow =
        finish.kind === "squared" || arithmetic.mayPassCeiling ? job.zeros(4) : undefined;
      await sweepAxes({ job, grid, plan, finish, arithmetic, constants, overflow }, target);
      return overflow && (await job.readWords(overflow, 1))[0];
    });
    if (!overflowed) return true;
    if (!arithmetic.mayPassCeiling) break;
  }
  return false;
}
