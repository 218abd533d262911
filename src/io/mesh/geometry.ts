// The loops over all of a mesh's vertices or triangles that reading and writing need. The indices are in range.
import type { Coordinates } from "../../core/cloud.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import type { CpuJob } from "../../cpu/job.js";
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
const MANY_TRIANGLES = 2 ** 21;

function store(job: Job, array: TypedArray): number {
  const address = job.allocate(array.byteLength);
  job.write(address, array);
  return address;
}

function withMesh<Result>(
  { positions, indices }: PlainMesh,
  threads: number | undefined,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const [vertexCount, triangleCount] = [positions.length / 3, indices.length / 3];
  return new Cpu(threads).run(kernels, triangleCount >= MANY_TRIANGLES, undefined, (job) => {
    job.set({
      positions: store(job, positions),
      indices: store(job, indices),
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
        matrix: store(job, Float64Array.from(rows.flat())),
        givesDoubles: dtype === "float64",
      });
      return {
        positions: await fill(
          job,
          "moveVertices",
          allocate(dtype, positions.length),
          3 * TASK_ITEMS,
        ),
        indices: mirrors
          ? await fill(job, "reverseTriangles", allocate("uint32", indices.length), 3 * TASK_ITEMS)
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

export function stlRecords(mesh: PlainMesh, threads?: number): Promise<Uint8Array[]> {
  const triangles = mesh.indices.length / 3;
  return withMesh(mesh, threads, async (job) => {
    const blocks = Array.from({ length: Math.ceil(triangles / TASK_ITEMS) }, (_, task) =>
      allocate("uint8", STL_RECORD_BYTES * Math.min(TASK_ITEMS, triangles - task * TASK_ITEMS)),
    );
    await job.run({
      kernel: "packStlRecords",
      tasks: blocks.length,
      slotBytes: STL_RECORD_BYTES * TASK_ITEMS,
      results: (task, slot) => [[slot, blocks[task]]],
    });
    return blocks;
  });
}

/** Makes one vertex of equal corners. */
export function welded(corners: Coordinates): Promise<PlainMesh> {
  const count = corners.length / 3;
  return new Cpu(1).run(kernels, false, undefined, async (job) => {
    const [positions, indices] = [store(job, corners), job.allocate(4 * count)];
    const tableWords = 2 ** Math.ceil(Math.log2(1.25 * count + 1));
    job.set({
      positions,
      indices,
      vertexCount: count,
      areDoubles: corners instanceof Float64Array,
    });
    const vertices = job.kernels.weldVertices(job.allocate(4 * tableWords), tableWords);
    if (vertices < 0) throw corrupt("a corner of a triangle is not finite");
    const mesh = { positions: corners.slice(0, 3 * vertices), indices: allocate("uint32", count) };
    job.read(positions, mesh.positions);
    job.read(indices, mesh.indices);
    return mesh;
  });
}
