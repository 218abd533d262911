import { bytesOf, isFloat } from "../../core/dtype.js";
import { cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import { convolve, fillGaps, writeLevels } from "../shaders.generated.js";
import { type Gaussian, gaussianWeights, reachOf, scalingOf } from "../smoothing.js";
import { filterLines, type LinePass } from "./lines.js";

export async function smoothCells(
  job: GpuJob,
  grid: DeviceGrid,
  { sigmas, periodic }: Gaussian,
  result: Paged,
): Promise<void> {
  const { dtype, cells } = grid;
  const { isFixed, ...scaling } = scalingOf(dtype);
  const passes: LinePass[] = [];
  for (const [axis, sigma] of sigmas.entries()) {
    // The pass along x always runs, since it also turns the levels into values.
    if (reachOf(sigma) === 0 && axis < 2) continue;
    const side = gaussianWeights(sigma, grid.size[axis], periodic[axis]);
    const reach = side.length - 1;
    const window = new Uint32Array(2 * reach + 16).map(
      (_, tap) => side[Math.abs(tap - reach)] ?? 0,
    );
    passes.push({
      shader: convolve,
      axis,
      wraps: periodic[axis],
      args: { taps: { reach, finishes: axis === 2 }, scaling, weights: await job.table(window) },
      constants: { SCALED: !isFixed },
    });
  }
  const [spare, gapFlag] = [scratchPaged(job, 4 * cells), job.zeros(4)];
  const common = { scaling, order: orderUniforms(dtype) };
  const smoothInto = async (target: Paged, cover: boolean): Promise<void> => {
    const fields = passes.length % 2 === 0 ? [target, spare] : [spare, target];
    forEachSpan(job, cells, (count, span) => {
      const arrays = { cells: span(grid.array, bytesOf(dtype)), field: span(fields[0], 4) };
      const args = { ...arrays, ...common, gapFlag, wanted: { cover, count } };
      job.forEach(writeLevels, Math.ceil(count / 4), args, cellConstants(dtype));
    });
    await filterLines(job, grid, passes, fields);
  };
  await smoothInto(result, false);
  if (!isFloat(dtype) || (await job.readWords(gapFlag, 1))[0] === 0) return;
  const cover = scratchPaged(job, 4 * cells);
  await smoothInto(cover, true);
  forEachSpan(job, cells, (count, span) => {
    const arrays = {
      cells: span(grid.array, bytesOf(dtype)),
      cover: span(cover, 4),
      field: span(result, 4),
    };
    job.forEach(fillGaps, count, { ...arrays, ...common }, cellConstants(dtype));
  });
}
