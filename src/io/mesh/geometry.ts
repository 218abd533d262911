// The loops over all of a mesh's vertices or triangles that reading and writing need. The indices are in range.
import type { Coordinates } from "../../core/cloud.js";
import { dtypeOf, type TypedArray } from "../../core/dtype.js";
import type { CpuJob } from "../../cpu/job.js";
import { allocateForLoop } from "../../cpu/loops.js";
import { Cpu } from "../../cpu/runtime.js";
import { corrupt } from "../faults.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import { STL_RECORD_BYTES, TASK_ITEMS } from "./kernels/layout.js";

export interface PlainMesh {
  positions: Coordinates;
  indices: Uint32Array;
}

type Job = CpuJob<Kernel, Uniform>;

/** With fewer triangles than this, one thread finishes before the workers could start to help. */
const MANY_TRIANGLES = 2 ** 20;

function withMesh<Result>(
  { positions, indices }: PlainMesh,
  threads: number | undefined,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const [vertexCount, triangleCount] = [positions.length / 3, indices.length / 3];
  return new Cpu(threads).run(kernels, triangleCount >= MANY_TRIANGLES, undefined, async (job) => {
    job.set({
      positions: await job.store(positions),
      indices: await job.store(indices),
      vertexCount,
      triangleCount,
    });
    job.set({ areDoubles: positions instanceof Float64Array });
    return work(job);
  });
}

/** Fills an array with what a kernel leaves in its slots, which is `each` values for each task. */
async function fill<T extends TypedArray>(
  job: Job,
  kernel: Kernel,
  array: T,
  each: number,
): Promise<T> {
  await job.run({
    kernel,
    tasks: Math.ceil(array.length / each),
    slotBytes: each * array.BYTES_PER_ELEMENT,
    results: (task, slot) => [[slot, array.subarray(task * each, (task + 1) * each)]],
  });
  return array;
}

/** Applies three rows of an affine matrix. Under one that mirrors, the triangles are reversed, so that they still face outward. */
export function movedMesh(
  mesh: PlainMesh,
  rows: readonly (readonly number[])[],
  dtype: "float32" | "float64",
  threads?: number,
): Promise<PlainMesh> {
  const [[a, b, c], [d, e, f], [g, h, i]] = rows;
  const mirrors = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
  const { positions, indices } = mesh;
  return withMesh(
    { positions, indices: mirrors ? indices : new Uint32Array() },
    threads,
    async (job) => {
      job.set({
        matrix: await job.store(Float64Array.from(rows.flat())),
        givesDoubles: dtype === "float64",
      });
      return {
        positions: await fill(
          job,
          "moveVertices",
          allocateForLoop(dtype, positions.length),
          3 * TASK_ITEMS,
        ),
        indices: mirrors
          ? await fill(
              job,
              "reverseTriangles",
              allocateForLoop("uint32", indices.length),
              3 * TASK_ITEMS,
            )
          : indices,
      };
    },
  );
}

/** The volume has a meaning only if the mesh is closed. */
export function measureMesh(
  mesh: PlainMesh,
  threads?: number,
): Promise<{ area: number; volume: number }> {
  return withMesh(mesh, threads, async (job) => {
    const tasks = Math.ceil(mesh.indices.length / 3 / TASK_ITEMS);
    const sums = await fill(job, "measureTriangles", new Float64Array(2 * tasks), 2);
    const [area, volume] = [0, 1].map((which) =>
      sums.reduce((sum, one, at) => (at % 2 === which ? sum + one : sum), 0),
    );
    return { area, volume };
  });
}

export function stlRecords(mesh: PlainMesh, threads?: number): Promise<Uint8Array> {
  const records = allocateForLoop("uint8", mesh.indices.length / 3, STL_RECORD_BYTES);
  return withMesh(mesh, threads, (job) =>
    fill(job, "packStlRecords", records, STL_RECORD_BYTES * TASK_ITEMS),
  );
}

/** Makes one vertex of equal corners. The vertices are in order of first use. */
export function welded(corners: Coordinates, threads?: number): Promise<PlainMesh> {
  const count = corners.length / 3;
  const tasks = Math.ceil(count / TASK_ITEMS);
  return new Cpu(threads).run(kernels, count >= MANY_TRIANGLES, undefined, async (job) => {
    const tableWords = 2 ** Math.ceil(Math.log2(1.25 * count + 1));
    const [table, taskVertices] = [job.allocate(4 * tableWords), job.allocate(4 * tasks)];
    job.set({ positions: await job.store(corners), indices: job.allocate(4 * count) });
    job.set({ vertexCount: count, areDoubles: corners instanceof Float64Array });
    job.set({ table, tableWords, taskVertices });
    await job.run({ kernel: "clearTable", tasks: Math.ceil(tableWords / TASK_ITEMS) });
    await job.run({ kernel: "enterCorners", tasks });
    if (job.heap.view("uint32", taskVertices, tasks).includes(1))
      throw corrupt("a corner of a triangle is not finite");
    await job.run({ kernel: "findFirstCorners", tasks });
    const [counts, starts] = [
      job.heap.view("uint32", taskVertices, tasks),
      new Uint32Array(tasks + 1),
    ];
    counts.forEach((own, task) => (starts[task + 1] = starts[task] + own));
    counts.set(starts.subarray(0, tasks));
    const positions = allocateForLoop(dtypeOf(corners), 3 * starts[tasks]) as Coordinates;
    await job.run({
      kernel: "numberVertices",
      tasks,
      slotBytes: 3 * TASK_ITEMS * corners.BYTES_PER_ELEMENT,
      results: (task, slot) => [[slot, positions.subarray(3 * starts[task], 3 * starts[task + 1])]],
    });
    const indices = await fill(job, "indexCorners", allocateForLoop("uint32", count), TASK_ITEMS);
    return { positions, indices };
  });
}
