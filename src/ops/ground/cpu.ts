import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { resultFor } from "../../cpu/results.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import type { Bounds } from "../../points/lattice.js";
import {
  boundsOf,
  filled,
  forEachChunk,
  runUnsorted,
  setLattice,
  type UnsortedJob,
} from "../../points/unsorted/cpu.js";
import type { Kernel } from "../../points/unsorted/kernels.generated.js";
import { CHUNK_CELLS, CHUNK_POINTS, STEPS_UP } from "../../points/unsorted/kernels/layout.js";
import { findSurface, halved, type Operands, type Rasters, type Size } from "./filter.js";
import { type Clouds, filterParts, findParts, mayHaveParts } from "./parts.js";
import {
  type Ground,
  type GroundOptions,
  type GroundPlan,
  isOversized,
  layOut,
  noKnownGround,
  planGround,
} from "./plan.js";

/** `floors` is a raster, or 0 for none. */
async function findLowest(
  job: UnsortedJob,
  clouds: Clouds,
  { width, height }: Size,
  floors = 0,
): Promise<number> {
  const target = filled(job, 4 * width * height, 0xff);
  job.set({ width, height, target, other: floors });
  for (const cloud of clouds)
    await forEachChunk(job, cloud, { kernel: "findLowest", share: floors ? 0.02 : 0.15 });
  return target;
}

/** A raster is an address. */
function rastersOf(job: UnsortedJob, clouds: Clouds, whole: Size): Rasters<number> {
  function run(kernel: Kernel, size: Size, operands: Operands<number>, share = 0): Promise<void> {
    const { width, height } = size;
    const taskRows = Math.ceil(CHUNK_CELLS / 2 / width);
    job.set({ width, height, taskRows, ...operands, other: operands.other ?? 0 });
    const rows = (kernel === "halve" ? halved(size) : size).height;
    return job.run({ kernel, tasks: Math.ceil(rows / taskRows), share });
  }
  return {
    allocate: ({ width, height }) => job.allocate(4 * width * height),
    free: (...rasters) => job.free(...rasters),
    run: (pass, size, operands) => run(pass, size, operands, pass === "markObjects" ? 0.04 : 0),
    async count(source, size) {
      const target = filled(job, 4, 0);
      await run("countCells", size, { target, source });
      return job.heap.view("uint32", target, 1)[0];
    },
    lowestAbove: (floors) => findLowest(job, clouds, whole, floors),
    read: async (source, { width, height }) =>
      job.heap.view("int32", source, width * height).slice(),
    advance() {},
  };
}

/** Classes one of the clouds from which a surface was found. */
export type Classifier = (cloud: HostCloud, result: Ground) => Promise<void>;

export interface Parting {
  /** Returns false, and does nothing, if the clouds are one part. */
  filterInParts?(): Promise<boolean>;
  /** Is told the size of the map before it is made. */
  reserve?(size: Size): Promise<void>;
}

/** Finds the surface of clouds that are of one type. It gives nothing if `filterInParts` has done the work. */
export async function findGround(
  job: UnsortedJob,
  clouds: Clouds,
  bounds: Bounds,
  plan: GroundPlan,
  { filterInParts, reserve }: Parting,
): Promise<Classifier | undefined> {
  const searchesFirst = filterInParts && isOversized(bounds, plan);
  if (searchesFirst && (await filterInParts())) return undefined;
  const layout = layOut(bounds, plan);
  const size = { width: layout.width, height: layout.height };
  await reserve?.(size);
  setLattice(job, layout.lattice);
  const lowest = await findLowest(job, clouds, size);
  const rasters = rastersOf(job, clouds, size);
  const searchesNow =
    filterInParts && !searchesFirst && (await mayHaveParts(rasters, lowest, size));
  if (searchesNow && (await filterInParts())) return undefined;
  const source = await findSurface(rasters, lowest, layout, plan, bounds.finite);
  job.set({ ...size, source, setting: layout.threshold, unit: plan.cellSize / STEPS_UP });
  return (cloud, { isGround, height }) =>
    forEachChunk(job, cloud, {
      kernel: "classifyPoints",
      share: 1,
      resultBytes: 5 * CHUNK_POINTS,
      deliveries: (results, first, end) => [
        [results, height.subarray(first, end)],
        [results + 4 * CHUNK_POINTS, isGround.subarray(first, end)],
      ],
    });
}

async function filter(
  job: UnsortedJob,
  cloud: HostCloud,
  plan: GroundPlan,
  result: Ground,
  { isPart }: { isPart: boolean },
): Promise<void> {
  const bounds = await boundsOf(job, cloud, 0.1);
  if (bounds.finite === 0) {
    result.isGround.fill(0);
    result.height.fill(NaN);
    return;
  }
  async function filterInParts(): Promise<boolean> {
    const parts = findParts(cloud, plan);
    if (!parts) return false;
    await filterParts(cloud, parts, result, async (part, share) => {
      const own = {
        isGround: allocate("uint8", part.size),
        height: allocate("float32", part.size),
      };
      await runUnsorted(nestedIn(job, share), part, undefined, (inner) =>
        filter(inner, part, plan, own, { isPart: true }),
      );
      return own;
    });
    return true;
  }
  const classify = await findGround(job, [cloud], bounds, plan, isPart ? {} : { filterInParts });
  await classify?.(cloud, result);
}

export async function ground(
  cpu: CpuCaller,
  points: Points,
  options?: GroundOptions,
): Promise<Ground> {
  const cloud = checkCloud(points);
  const plan = planGround(cloud, options);
  const [out, inputs] = [options?.out, [cloud.positions, options?.isGround]];
  const isGround = resultFor(cpu, "uint8", cloud.size, out, (old) => old.isGround, inputs);
  const height = resultFor(cpu, "float32", cloud.size, out, (old) => old.height, inputs);
  if (options?.isGround && cloud.size > 0) {
    const { measureHeights } = await import("../../points/idw/cpu.js");
    const count = await measureHeights(cpu, cloud, options.isGround, { isGround, height }, options);
    if (count === 0) throw noKnownGround();
    return { isGround, height };
  }
  await runUnsorted(cpu, cloud, options, (job) =>
    filter(job, cloud, plan, { isGround, height }, { isPart: false }),
  );
  return { isGround, height };
}
