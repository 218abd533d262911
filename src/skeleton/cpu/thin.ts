// Thins on rows of bits, 128 pixels at a time, and only in the tiles where something can change.
import type { HostGrid } from "../../core/grid.js";
import { fillOnThreads } from "../../cpu/arrays.js";
import type { CpuJob } from "../../cpu/job.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { nestedIn, runInParallel } from "../../cpu/runtime.js";
import { sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels as transforming } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import type { DistancePlan } from "../../distance/plan.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { LEVEL_BITS, TILE_SIDE, VECTOR_PIXELS } from "../kernels/layout.js";
import { FIRST_LEVEL, LAST_LEVEL, rowSubfields, stepsOf, type Thinned } from "../rounds.js";

export type SkeletonJob = CpuJob<Kernel, Uniform>;

const TASKS_PER_THREAD = 4;
const VECTOR_BYTES = VECTOR_PIXELS / 8;

function zeros(job: SkeletonJob, bytes: number): number {
  const address = job.allocate(bytes);
  fillOnThreads(job.heap.view("int32", address, Math.ceil(bytes / 4)), 0);
  return address;
}

/** Packs the foreground and its levels, and returns how many bits the highest level has. */
async function packLevels(
  job: SkeletonJob,
  { size }: HostGrid,
  plan: DistancePlan,
  rowBytes: number,
): Promise<number> {
  const [depth, height, width] = size;
  const sliceBytes = (height + 1) * rowBytes;
  const margin = (depth > 1 ? sliceBytes : 0) + rowBytes + VECTOR_BYTES;
  const planeBytes = depth * sliceBytes + margin;
  // The frame limits the distances.
  const highest = stepsOf(plan).map((step, axis) =>
    plan.border[axis] ? (step * (size[axis] + 1)) / 2 + 1 : LAST_LEVEL,
  );
  const mostBits = 32 - Math.clz32(Math.min(...highest, LAST_LEVEL));
  const remaining = zeros(job, margin + (2 + mostBits) * planeBytes) + margin;
  const usedLevelBits = zeros(job, LEVEL_BITS);
  const rowsPerTask = Math.ceil(SLAB_CELLS / width);
  job.set({ depth, height, width, rowBytes, sliceBytes, planeBytes });
  job.set({ remaining, usedLevelBits, rowsPerTask });
  await job.run({ kernel: "packLevels", tasks: Math.ceil((depth * height) / rowsPerTask) });
  return job.heap.view("uint8", usedLevelBits, mostBits).lastIndexOf(1) + 1;
}

async function runRounds(job: SkeletonJob, { size }: HostGrid, across: number): Promise<void> {
  const [deep, down] = size.map((side) => Math.ceil(side / TILE_SIDE));
  const tileRowBytes = across + 2;
  const tileSliceBytes = (down + 2) * tileRowBytes;
  const tileBytes = (deep + 2) * tileSliceBytes;
  const states = [zeros(job, tileBytes), zeros(job, tileBytes)];
  const firstTile = tileSliceBytes + tileRowBytes + 1;
  const isUnfinished = job.allocate(1);
  const bandsPerTask = Math.ceil((deep * down) / (TASKS_PER_THREAD * job.threads));
  const tasks = Math.ceil((deep * down) / bandsPerTask);
  job.set({ tileRowBytes, tileSliceBytes, bandsPerTask, isUnfinished });
  // In the first round every tile waits.
  job.heap.view("uint8", states[1], tileBytes).fill(1);
  for (let level = FIRST_LEVEL; ; level++, states.reverse()) {
    job.set({ level, tileStates: states[0] + firstTile, earlierStates: states[1] + firstTile });
    job.write(isUnfinished, Uint8Array.of(0));
    await job.run({ kernel: "markCandidates", tasks, share: 0.05 });
    if (job.heap.view("uint8", isUnfinished, 1)[0] === 0) return;
    for (const [sliceParity, rowParity] of rowSubfields(size)) {
      job.set({ sliceParity, rowParity });
      await job.run({ kernel: "removeCandidates", tasks });
    }
  }
}

/** `plan` is a `levelPlan`, and the radii are in its unit. */
export async function thin(job: SkeletonJob, grid: HostGrid, plan: DistancePlan): Promise<Thinned> {
  const distances = job.allocate(4 * grid.cells);
  const distancesOf = (): Float32Array => job.heap.view("float32", distances, grid.cells);
  await runInParallel(nestedIn(job, 0.25), transforming, (inner) =>
    transform(inner, grid, plan, sinkInto(distancesOf(), Output.Distance)),
  );
  const across = Math.ceil((grid.size[2] + 1) / VECTOR_PIXELS);
  job.set({ distances });
  job.set({ levelBits: await packLevels(job, grid, plan, across * VECTOR_BYTES) });
  await runRounds(job, grid, across);

  const pixels = new Uint32Array(job.kernels.countRemaining(0, 0, 0));
  const listed = job.allocate(pixels.byteLength);
  job.set({ listed });
  await job.run({ kernel: "listRemaining", tasks: 1 });
  job.read(listed, pixels);
  const [all, radii] = [distancesOf(), new Float32Array(pixels.length)];
  for (let at = 0; at < pixels.length; at++) radii[at] = all[pixels[at]];
  return { pixels, radii };
}
