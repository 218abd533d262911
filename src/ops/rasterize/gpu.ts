import type { Points } from "../../core/cloud.js";
import { dtypeOf } from "../../core/dtype.js";
import { type AnyGrid, type GpuCloud, isHandle } from "../../gpu/handles.js";
import { gridResult } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkCloudInput, checkFits, cloudToDevice } from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import { boundsOf } from "../../points/unsorted/gpu.js";
import { Take } from "../../points/unsorted/kernels/take.js";
import { layOut, metaOf, planRasterize, type Raster, type RasterizeOptions } from "./plan.js";
import { binPoints, finishCells } from "./shaders.generated.js";

/** The caller cannot foresee the shape, so an earlier result is used only where it has the same. */
function ifFits(out: unknown, dtype: string, shape: readonly number[]): unknown {
  const grid = out as AnyGrid | undefined;
  const usedType = isHandle(grid) ? grid.dtype : dtypeOf(grid?.data as unknown);
  return usedType === dtype && String(grid!.shape) === String(shape) ? out : undefined;
}

export async function rasterize(
  gpu: GpuCaller,
  points: Points | GpuCloud,
  options: RasterizeOptions<unknown, unknown>,
): Promise<Raster<AnyGrid>> {
  const input = checkCloudInput(gpu.context, points);
  const plan = planRasterize(input, options);
  const { cellSize, take, dtype, totalBytes, filling } = plan;
  return gpu.run(options, async (job) => {
    checkFits(job.context, input, 0);
    const cloud = await cloudToDevice(job, input, 0, input.size);
    const layout = layOut(await boundsOf(job, cloud), plan, job.context.bindingBytes);
    const { axes, shape, cells } = layout;
    const result = gridResult(job, input.source, layout, dtype, ifFits(options.out, dtype, shape));
    const isWide = dtype === "float64";
    const map = {
      first: doubleWords(...axes.map(({ first }) => first)),
      shifts: doubleWords(...axes.map(({ shift }) => shift)),
      cellSize: doubleWords(cellSize),
      width: shape[1],
      height: shape[0],
      take,
      isWide,
      totalWords: totalBytes / 4,
      leastField: layout.leastField,
      isSecondPass: false,
    };
    const args = {
      ...cloud.args,
      map,
      totals: job.zeros(totalBytes * cells),
      values: result.array.pages[0],
    };
    if (take !== Take.Mean || layout.fieldsVary)
      job.forEach(binPoints, input.size, args, cloud.constants);
    if (take === Take.Mean || isWide) {
      job.forEach(
        binPoints,
        input.size,
        { ...args, map: { ...map, isSecondPass: true } },
        cloud.constants,
      );
    }
    job.forEach(finishCells, cells, args, { DOUBLES: true });
    if (filling) {
      job.release(args.totals);
      const { fillMap } = await import("../../points/idw/gpu.js");
      const uploaded = { ...input, source: cloud.copy?.buffer ?? input.source };
      await fillMap(job, uploaded, options.isGround, { ...filling, axes }, args.values);
    }
    return Object.assign(await result.deliver(), { meta: metaOf(points, layout, plan) });
  });
}
