import { checkCloud, type Points } from "../../core/cloud.js";
import { allocate, bytesOf, dtypeOf } from "../../core/dtype.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { boundsOf, filled, forEachChunk, runUnsorted } from "../../points/unsorted/cpu.js";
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
  const { cellSize, take, dtype, totalBytes } = plan;
  return runUnsorted(cpu, cloud, options, async (job) => {
    const layout = layOut(await boundsOf(job, cloud, 0.3), plan);
    const { first, shape, spacing, cells } = layout;
    job.set({ cellSize, take, totalBytes, isWideMap: dtype === "float64" });
    job.set({ isSingleThreaded: job.threads === 1 });
    job.set({ target: filled(job, totalBytes * cells, 0), width: shape[1], height: shape[0] });
    job.set({ firstColumn: first[0], firstRow: first[1], setting: layout.leastField });
    if (take !== Take.Mean || layout.fieldsVary)
      await forEachChunk(job, cloud, { kernel: "binPoints", share: 0.6 });
    if (take === Take.Mean) await forEachChunk(job, cloud, { kernel: "sumPoints", share: 0.8 });
    const used = options.out?.data;
    const fits =
      dtypeOf(used as unknown) === dtype &&
      used!.length === cells &&
      used!.buffer !== cloud.positions.buffer;
    const data = fits ? used! : allocate(dtype, cells);
    await job.run({
      kernel: "finishCells",
      tasks: Math.ceil(cells / CHUNK_CELLS),
      share: 1,
      slotBytes: bytesOf(dtype) * Math.min(cells, CHUNK_CELLS),
      drain: (task, slot) =>
        job.read(slot, data.subarray(task * CHUNK_CELLS, (task + 1) * CHUNK_CELLS)),
    });
    return { data, shape, spacing, meta: metaOf(points, layout, plan) };
  });
}
