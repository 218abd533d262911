import { checkCloud, type Points } from "../../core/cloud.js";
import { bytesOf, dtypeOf } from "../../core/dtype.js";
import { allocateForLoop } from "../../cpu/loops.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import {
  boundsOf,
  filled,
  forEachChunk,
  runUnsorted,
  type UnsortedJob,
} from "../../points/unsorted/cpu.js";
import { CHUNK_CELLS } from "../../points/unsorted/kernels/layout.js";
import { Take } from "../../points/unsorted/kernels/take.js";
import { layOut, metaOf, planRasterize, type Raster, type RasterizeOptions } from "./plan.js";

export async function rasterize(
  cpu: CpuCaller,
  points: Points,
  options: RasterizeOptions,
): Promise<Raster> {
  const cloud = checkCloud(points);
  const plan = planRasterize(cloud, options);
  const { cellSize, take, dtype, totalBytes, filling } = plan;
  /** Scales the shares of progress, most of which goes to interpolation if there is any. */
  const part = filling ? 0.1 : 1;
  const work = async (job: UnsortedJob): Promise<Raster> => {
    const layout = layOut(await boundsOf(job, cloud, 0.3 * part), plan);
    const { axes, shape, spacing, cells } = layout;
    job.set({ cellSize, take, totalBytes, isWideMap: dtype === "float64" });
    job.set({ isSingleThreaded: job.threads === 1 });
    const target = filled(job, totalBytes * cells, 0);
    job.set({ target, width: shape[1], height: shape[0] });
    job.set({ firstColumn: axes[0].first, firstRow: axes[1].first, setting: layout.leastField });
    job.set({ shiftX: axes[0].shift, shiftY: axes[1].shift });
    if (take !== Take.Mean || layout.fieldsVary)
      await forEachChunk(job, cloud, { kernel: "binPoints", share: 0.6 * part });
    if (take === Take.Mean)
      await forEachChunk(job, cloud, { kernel: "sumPoints", share: 0.8 * part });
    const used = options.out?.data;
    const fits =
      dtypeOf(used as unknown) === dtype &&
      used!.length === cells &&
      used!.buffer !== cloud.positions.buffer;
    const data = fits ? used! : allocateForLoop(dtype, cells);
    await job.run({
      kernel: "finishCells",
      tasks: Math.ceil(cells / CHUNK_CELLS),
      share: part,
      slotBytes: bytesOf(dtype) * Math.min(cells, CHUNK_CELLS),
      results: (task, slot) => [
        [slot, data.subarray(task * CHUNK_CELLS, (task + 1) * CHUNK_CELLS)],
      ],
    });
    job.free(target);
    if (filling) {
      const { fillMap } = await import("../../points/idw/cpu.js");
      const inner = nestedIn(job, 1);
      await fillMap(inner, cloud, options.isGround, { ...filling, axes }, data as Float32Array);
    }
    return { data, shape, spacing, meta: metaOf(points, layout, plan) };
  };
  return runUnsorted(cpu, cloud, options, work, filling !== undefined);
}
