import { bytesOf, isFloat } from "../../core/dtype.js";
import { cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import { convolve, fillGaps, writeLevels } from "../shaders.generated.js";
import { type Gaussian, gaussianWeights, reachOf, scalingOf } from "../smoothing.js";
import { filterLines, type LinePass } from "./lines.js";

/** In the order of the constants of `write-levels.wgsl`. */
const FORMS = ["levels", "singles", "cover"] as const;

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
    const taps = { reach, finishes: axis === 2, roundsToSingle: !isFixed };
    const args = { taps, scaling, weights: await job.table(window) };
    passes.push({ shader: convolve, axis, wraps: periodic[axis], args });
  }
  const [spare, misfits] = [scratchPaged(job, 4 * cells), job.zeros(4)];
  const common = { scaling, order: orderUniforms(dtype) };
  const fieldsFor = (target: Paged): Paged[] =>
    passes.length % 2 === 0 ? [target, spare] : [spare, target];
  const write = (form: (typeof FORMS)[number], target: Paged): void =>
    forEachSpan(job, cells, (count, span) => {
      const arrays = {
        cells: span(grid.array, bytesOf(dtype)),
        field: span(fieldsFor(target)[0], 4),
      };
      const args = { ...arrays, ...common, misfits, wanted: { form: FORMS.indexOf(form), count } };
      job.forEach(writeLevels, Math.ceil(count / 4), args, cellConstants(dtype));
    });
  const hasMisfits = async (): Promise<boolean> => (await job.readWords(misfits, 1))[0] !== 0;
  const scaledPasses = passes.map((pass) => ({ ...pass, constants: { SCALED: true } }));

  if (!isFloat(dtype)) {
    // Most wide integers fit the least scale too, and levels then give the same bits sooner.
    write("levels", result);
    if (isFixed || !(await hasMisfits())) {
      return void (await filterLines(job, grid, passes, fieldsFor(result)));
    }
  }
  write("singles", result);
  await filterLines(job, grid, scaledPasses, fieldsFor(result));
  if (!isFloat(dtype) || !(await hasMisfits())) return;
  const cover = scratchPaged(job, 4 * cells);
  write("cover", cover);
  await filterLines(job, grid, scaledPasses, fieldsFor(cover));
  forEachSpan(job, cells, (count, span) => {
    const arrays = {
      cells: span(grid.array, bytesOf(dtype)),
      cover: span(cover, 4),
      field: span(result, 4),
    };
    job.forEach(fillGaps, count, { ...arrays, ...common }, cellConstants(dtype));
  });
}
