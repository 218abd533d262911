// The distance calls on the CPU.
import * as calls from "../../core/distance-calls.js";
import type { ArrayOf, DType, TypedArray } from "../../core/dtype.js";
import { checkGrid, contiguousData, type Grid, gridLike, type HostGrid } from "../../core/grid.js";
import { invertRule, maskRule } from "../../core/mask.js";
import { type CallOptions, resultArray } from "../../core/options.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { Cpu } from "../../cpu/runtime.js";
import { kernels } from "../kernels.generated.js";
import { Output } from "../kernels/output-kind.js";
import { checkSize, type DistanceJob, type Sink, transform } from "./transform.js";

function checkInput(input: Grid, name?: string): HostGrid {
  const grid = checkGrid(input, name);
  checkSize(grid);
  return grid;
}

/** Runs `work` unless the grid is empty. */
function run(
  cpu: Cpu,
  grid: HostGrid,
  options: CallOptions | undefined,
  work: (job: DistanceJob) => Promise<unknown>,
): Promise<void> {
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    if (grid.cells > 0) await work(job);
  });
}

/** A call whose result is one grid, which `work` fills. */
async function intoGrid<D extends DType>(
  cpu: Cpu,
  grid: HostGrid,
  { spacing }: calls.DistancePlan,
  options: CallOptions<Grid> | undefined,
  dtype: D,
  work: (job: DistanceJob, data: ArrayOf<D>) => Promise<unknown>,
): Promise<Grid<ArrayOf<D>>> {
  const data = resultArray(dtype, grid.cells, options?.out, (out) => out.data, [grid.data]);
  await run(cpu, grid, options, (job) => work(job, data));
  return gridLike({ shape: grid.shape, spacing }, data);
}

function sinkInto(job: DistanceJob, data: TypedArray, output: Output, share = 1): Sink {
  return { output, share, drain: (slot, first, end) => job.read(slot, data.subarray(first, end)) };
}

export async function distanceTransform(
  cpu: Cpu,
  input: Grid,
  options?: calls.DistanceOptions,
): Promise<Grid<Float32Array>> {
  const grid = checkInput(input);
  const plan = calls.planDistance(grid, options);
  return intoGrid(cpu, grid, plan, options, "float32", (job, data) =>
    transform(job, grid, plan, sinkInto(job, data, Output.Distance)),
  );
}

export async function squaredDistanceTransform(
  cpu: Cpu,
  input: Grid,
  options?: calls.DistanceOptions<Grid<Uint32Array>>,
): Promise<Grid<Uint32Array>> {
  const grid = checkInput(input);
  const plan = calls.planSquaredDistance(grid, options);
  return intoGrid(cpu, grid, plan, options, "uint32", async (job, data) => {
    // Float32 is exact for distances below 4,096 steps, and says so when it meets a longer one.
    for (const precise of [false, true]) {
      const sink = { ...sinkInto(job, data, Output.Squared), precise };
      if (!(await transform(job, grid, plan, sink))) return;
    }
    throw calls.squaredDistanceOverflow();
  });
}

export async function voronoi(
  cpu: Cpu,
  input: Grid,
  options?: calls.VoronoiOptions,
): Promise<calls.Voronoi> {
  const grid = checkInput(input);
  const plan = calls.planVoronoi(grid, options);
  const [out, inputs] = [options?.out, [grid.data]];
  const nearest = resultArray("int32", grid.cells, out, (old) => old.nearest?.data, inputs);
  const distance = resultArray("float32", grid.cells, out, (old) => old.distance?.data, inputs);
  await run(cpu, grid, options, (job) =>
    transform(job, grid, plan, {
      output: Output.Voronoi,
      share: 1,
      drain(slot, first, end, sites) {
        job.read(slot, distance.subarray(first, end));
        job.read(sites, nearest.subarray(first, end));
      },
    }),
  );
  const layout = { shape: grid.shape, spacing: plan.spacing };
  return { nearest: gridLike(layout, nearest), distance: gridLike(layout, distance) };
}

export async function signedDistance(
  cpu: Cpu,
  input: Grid,
  options?: calls.SignedDistanceOptions,
): Promise<Grid<Float32Array>> {
  const grid = checkInput(input);
  const { inside, outside } = calls.planSignedDistance(grid, options);
  return intoGrid(cpu, grid, inside, options, "float32", async (job, data) => {
    await transform(job, grid, inside, sinkInto(job, data, Output.Distance, 0.5));
    await transform(job, grid, outside, {
      ...sinkInto(job, data, Output.Difference),
      fill: (slot, first, end) => job.write(slot, data.subarray(first, end)),
    });
  });
}

export async function expandLabels<T extends TypedArray>(
  cpu: Cpu,
  input: Grid<T>,
  options: calls.ExpandLabelsOptions,
): Promise<Grid<T>> {
  const grid = checkInput(input, "labels");
  const plan = calls.planExpandLabels(grid, options);
  const grown = await intoGrid(cpu, grid, plan, options, grid.dtype, (job, data) => {
    const values = contiguousData(grid);
    return transform(job, grid, plan, {
      output: Output.NearSite,
      share: 1,
      drain(slot, first, end) {
        const sites = job.heap.view("int32", slot, end - first);
        for (let cell = first; cell < end; cell++) {
          const site = sites[cell - first];
          data[cell] = values[site < 0 ? cell : site];
        }
      },
    });
  });
  return grown as Grid<T>;
}

export async function morphology(
  cpu: Cpu,
  call: calls.Morphology,
  input: Grid,
  options: calls.MorphologyOptions,
): Promise<Grid<Uint8Array>> {
  const grid = checkInput(input);
  const plan = calls.planMorphology(call, grid, options);
  return intoGrid(cpu, grid, plan, options, "uint8", async (job, data) => {
    let [source, rule] = [grid, plan.rule];
    for (const [done, step] of plan.steps.entries()) {
      const grows = step === "dilate";
      const share = 1 / (plan.steps.length - done);
      const sink = sinkInto(job, data, grows ? Output.Near : Output.NotNear, share);
      await transform(job, source, { ...plan, rule: grows ? invertRule(rule) : rule }, sink);
      [source, rule] = [checkGrid({ data, shape: grid.shape }), maskRule("uint8", {})];
    }
  });
}
