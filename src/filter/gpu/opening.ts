import { bytesOf } from "../../core/dtype.js";
import { cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import type { Opening } from "../opening.js";
import { subtractKeys, takeMinima, writeKeys } from "../shaders.generated.js";
import { filterLines, type LinePass } from "./lines.js";

/** Past this, reading every cell of a window costs more than a further pass that triples it. */
const LONGEST_PLAIN_REACH = 40;

function passesAlong(reach: number, axis: number, wraps: boolean): LinePass[] {
  const passes: LinePass[] = [];
  for (let covered = 0; covered < reach;) {
    const missing = reach - covered;
    const taps =
      covered === 0
        ? { reach: Math.min(missing, LONGEST_PLAIN_REACH), gap: 1 }
        : { reach: 1, gap: Math.min(missing, 2 * covered + 1) };
    passes.push({ shader: takeMinima, axis, wraps, args: { taps } });
    covered += taps.reach * taps.gap;
  }
  return passes;
}

/** Writes how far each cell lies from the grid's opening. */
export async function subtractOpening(
  job: GpuJob,
  grid: DeviceGrid,
  { reaches, periodic, isClosing }: Opening,
  result: Paged,
): Promise<void> {
  const { dtype, cells } = grid;
  const cellBytes = bytesOf(dtype);
  const keyBytes = Math.max(cellBytes, 4);
  const [order, constants] = [orderUniforms(dtype, isClosing), cellConstants(dtype)];
  let fields = [scratchPaged(job, keyBytes * cells), scratchPaged(job, keyBytes * cells)];
  const passes = reaches.flatMap((reach, axis) => passesAlong(reach, axis, periodic[axis]));
  for (const reversed of [false, true]) {
    forEachSpan(job, cells, (count, span) => {
      const arrays = { cells: span(grid.array, cellBytes), keys: span(fields[0], keyBytes) };
      job.forEach(writeKeys, count, { ...arrays, order, wanted: { reversed } }, constants);
    });
    fields = await filterLines(job, grid, passes, fields, keyBytes);
    job.progress(0.5);
  }
  forEachSpan(job, cells, (count, span) => {
    const arrays = {
      cells: span(grid.array, cellBytes),
      keys: span(fields[0], keyBytes),
      apart: span(result, cellBytes),
    };
    job.forEach(
      subtractKeys,
      Math.ceil((count * cellBytes) / keyBytes),
      { ...arrays, order },
      constants,
    );
  });
}
