import type { Points } from "../../core/cloud.js";
import type { Slice } from "../../gpu/buffers.js";
import type { AnyArray, GpuCloud } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { Output } from "../../gpu/output.js";
import { flatResult, partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import {
  checkCloudInput,
  checkFits,
  type CloudInput,
  cloudOnHost,
  cloudToDevice,
} from "../../points/gpu/cloud.js";
import { boundsOf, latticeUniforms, narrowFlags } from "../../points/unsorted/gpu.js";
import { STEPS_UP } from "../../points/unsorted/kernels/layout.js";
import { findSurface, halved, type Rasters, type Size } from "./filter.js";
import { filterParts, findParts, mayHaveParts } from "./parts.js";
import {
  type Ground,
  type GroundOptions,
  type GroundPlan,
  isOversized,
  layOut,
  noKnownGround,
  planGround,
} from "./plan.js";
import * as shaders from "./shaders.generated.js";

const CELLS_PER_COUNTER = 64;
/** A point's three steps. */
const POINT_BYTES = 12;
/** From here on an opening takes long enough to be sent by itself, lest a driver reset the GPU. */
const LARGE_CELLS = 2 ** 22;

const cellsOf = ({ width, height }: Size): number => width * height;

function rastersOf(
  job: GpuJob,
  whole: Size,
  points: { steps: Slice; count: number },
  { isPart }: { isPart: boolean },
): Rasters<Slice> {
  return {
    allocate: (size) => job.scratch(4 * cellsOf(size)),
    free: (...rasters) => job.release(...rasters),
    run(pass, size, { target, source, other, setting = 0 }) {
      const args = {
        written: target,
        source,
        other: other ?? source,
        raster: { size: [size.width, size.height], setting },
        sinking: { hasOther: other !== undefined },
      };
      job.forEach(shaders[pass], cellsOf(pass === "halve" ? halved(size) : size), args);
    },
    async count(source, size) {
      const args = {
        source,
        total: job.zeros(4),
        raster: { size: [size.width, size.height], setting: 0 },
      };
      job.forEach(shaders.countCells, Math.ceil(cellsOf(size) / CELLS_PER_COUNTER), args);
      return (await job.readWords(args.total, 1))[0];
    },
    lowestAbove(source) {
      const totals = job.zeros(4 * cellsOf(whole));
      const raster = { size: [whole.width, whole.height], setting: 0 };
      job.forEach(shaders.findLowestAbove, points.count, {
        source,
        raster,
        steps: points.steps,
        totals,
      });
      job.forEach(shaders.turnCells, cellsOf(whole), { totals });
      return totals;
    },
    read: (source, size) => job.download(source, new Int32Array(cellsOf(size))),
    async advance(done, count) {
      if (cellsOf(whole) < LARGE_CELLS) return;
      await job.flush();
      if (!isPart) job.progress((0.9 * done) / count);
    },
  };
}

const NOWHERE = { min: [0, 0, 0], max: [0, 0, 0], finite: 0 };

/** A float32 for each point, and a word of 0 or 1. */
type Results = Record<"heights" | "flags", Slice>;

/** Returns false, and does nothing, if the cloud is one part. */
async function filterInParts(
  job: GpuJob,
  input: CloudInput,
  plan: GroundPlan,
  results: Results,
): Promise<boolean> {
  const cloud = await cloudOnHost(job, input);
  const parts = findParts(cloud, plan);
  if (!parts) return false;
  const whole = { isGround: new Uint8Array(cloud.size), height: new Float32Array(cloud.size) };
  await filterParts(cloud, parts, whole, ({ positions, ...layout }) =>
    job.scoped(async () => {
      const [heights, flags] = [0, 1].map(() => job.scratch(4 * layout.size));
      await filter(
        job,
        { ...layout, source: positions },
        plan,
        { heights, flags },
        { isPart: true },
      );
      return {
        isGround: new Uint8Array(await job.readWords(flags, layout.size)),
        height: await job.download(heights, new Float32Array(layout.size)),
      };
    }),
  );
  await job.upload(whole.height, results.heights);
  await job.upload(new Uint32Array(whole.isGround), results.flags);
  return true;
}

async function filter(
  job: GpuJob,
  input: CloudInput,
  plan: GroundPlan,
  results: Results,
  { isPart }: { isPart: boolean },
): Promise<void> {
  const [{ size }, mostCells] = [input, job.context.bindingBytes / 4];
  const cloud = await cloudToDevice(job, input, 0, size);
  const bounds = await boundsOf(job, cloud);
  const searchesFirst = !isPart && bounds.finite > 0 && isOversized(bounds, plan, mostCells);
  if (searchesFirst && (await filterInParts(job, input, plan, results))) return;
  const layout = layOut(bounds.finite > 0 ? bounds : NOWHERE, plan, mostCells);
  const raster = { size: [layout.width, layout.height], setting: layout.threshold };
  const [steps, totals] = [job.scratch(POINT_BYTES * size), job.zeros(4 * cellsOf(layout))];
  const placing = {
    ...cloud.args,
    lattice: latticeUniforms(layout.lattice),
    raster,
    steps,
    totals,
  };
  job.forEach(shaders.findLowest, size, placing, cloud.constants);
  job.forEach(shaders.turnCells, cellsOf(layout), { totals });
  job.release(cloud.copy);

  const rasters = rastersOf(job, layout, { steps, count: size }, { isPart });
  const searchesNow = !isPart && !searchesFirst && (await mayHaveParts(rasters, totals, layout));
  if (searchesNow && (await filterInParts(job, input, plan, results))) return;
  const source =
    bounds.finite > 0 ? await findSurface(rasters, totals, layout, plan, bounds.finite) : totals;
  const lengths = { stepUp: plan.cellSize / STEPS_UP };
  job.forEach(shaders.classifyPoints, size, { source, raster, lengths, steps, ...results });
}

export async function ground(
  gpu: GpuCaller,
  points: Points | GpuCloud,
  options?: GroundOptions<unknown, unknown>,
): Promise<Ground<AnyArray, AnyArray>> {
  const input = checkCloudInput(gpu.context, points);
  const plan = planGround(input, options);
  return gpu.run(options, async (job) => {
    const { source, size } = input;
    checkFits(job.context, input, POINT_BYTES);
    const isGround = flatResult(job, source, "uint8", size, partOf(options?.out, "isGround"));
    const height = new Output(job, source, "float32", size, partOf(options?.out, "height"));
    const { slice: heights, commit } = height.open(0, size);
    let flags: Slice;
    if (options?.isGround && size > 0) {
      const { measureHeights } = await import("../../points/idw/gpu.js");
      const known = await measureHeights(job, input, options.isGround, heights);
      if (known.count === 0) throw noKnownGround();
      flags = known.flags;
    } else {
      flags = job.scratch(4 * size);
      await filter(job, input, plan, { heights, flags }, { isPart: false });
    }
    narrowFlags(job, flags, size, isGround.array);
    await commit();
    return { isGround: await isGround.deliver(), height: await height.deliver() };
  });
}
