// Builds the tree of a mesh in WebAssembly memory.
import { buildBoxTree, sortPairs } from "../../boxes/cpu.js";
import { NODE_BYTES, TASK_LEAVES } from "../../boxes/kernels/layout.js";
import { leavesFor } from "../../boxes/tree.js";
import { faultyTriangle, type HostMesh } from "../../core/mesh.js";
import type { Heap } from "../../cpu/heap.js";
import type { Instance } from "../../cpu/space.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { LEAF_EDGES, LEAF_TRIANGLES } from "../kernels/layout.js";
import { boxOfParts, checkTreeSize, cubeAround, type MeshFacts } from "../tree.js";
import { type MeshJob, setPoints, tasksFor } from "./job.js";

export interface StoredTree extends MeshFacts {
  readonly isDouble: boolean;
  /** The addresses of its memory, which are uniforms too. */
  readonly blocks: Partial<Record<Uniform, number>>;
  readonly uniforms: { leaves: number; triangleCount: number } & Partial<
    Record<Uniform, number | boolean>
  >;
}

/** The box of the finite points, of those that `setPoints` has set. */
export async function boxOfPoints(job: MeshJob, count: number): Promise<MeshFacts["box"]> {
  const tasks = tasksFor(count);
  const parts = new Float64Array(6 * tasks);
  await job.run({
    kernel: "boundPoints",
    tasks,
    slotBytes: 48,
    drain: (task, slot) => job.read(slot, parts.subarray(6 * task, 6 * task + 6)),
  });
  return boxOfParts(parts);
}

/** Gives each triangle its key, and returns whether the mesh is closed. */
async function keyTriangles(job: MeshJob, triangles: number, vertices: number): Promise<boolean> {
  let edges = 0n;
  await job.run({
    kernel: "keyTriangles",
    tasks: tasksFor(triangles),
    share: 0.3,
    slotBytes: 16,
    drain(_, slot) {
      const [faulty] = job.heap.view("int32", slot + 8, 1);
      if (faulty >= 0) throw faultyTriangle(faulty, vertices);
      edges ^= job.heap.view("uint64", slot, 1)[0];
    },
  });
  return edges === 0n;
}

export async function buildTree(job: MeshJob, mesh: HostMesh): Promise<StoredTree> {
  const [vertexCount, triangleCount] = [mesh.size, mesh.indices.length / 3];
  checkTreeSize(triangleCount);
  const points = await setPoints(job, mesh);
  const box = await boxOfPoints(job, vertexCount);
  const { origin, exponent } = cubeAround(box);
  const [originX, originY, originZ] = origin;
  const leaves = leavesFor(triangleCount, LEAF_TRIANGLES);
  const cube = { originX, originY, originZ, scale: 2 ** -exponent, leaves, triangleCount };
  const [vertices, lattice] = [job.allocate(24 * vertexCount), job.allocate(16 * vertexCount)];
  job.set({ ...cube, vertices, lattice, vertexCount });
  await job.run({ kernel: "placeVertices", tasks: tasksFor(vertexCount) });
  job.free(points);

  const [indices, unsorted] = [await job.store(mesh.indices), job.allocate(8 * triangleCount)];
  job.set({ indices, pairs: unsorted });
  const closed = await keyTriangles(job, triangleCount, vertexCount);
  const pairs = await sortPairs(job, unsorted, triangleCount, 30);
  const corners = job.allocate(16 * triangleCount);
  const triangleBoxes = job.allocate(NODE_BYTES * (triangleCount + LEAF_TRIANGLES));
  job.set({ pairs, corners, triangleBoxes });
  const nodes = await buildBoxTree(job, leaves, "boundTriangles");
  await job.run({ kernel: "transposeBoxes", tasks: Math.ceil(leaves / 4 / TASK_LEAVES) });
  job.free(indices, pairs);
  return {
    ...{ size: triangleCount, closed, box, isDouble: mesh.dtype === "float64" },
    blocks: { vertices, lattice, corners, triangleBoxes, nodes },
    uniforms: { ...cube, isClosed: closed },
  };
}

/** The uniforms that tell an open mesh's sides. `turns` and `rim` are blocks that the caller must free. */
export interface Sides {
  readonly turns: number;
  readonly rim: number;
  readonly rimLeaves: number;
}

export const rimBytesFor = (rimLeaves: number): number =>
  2 * NODE_BYTES * rimLeaves + 16 * (LEAF_EDGES * rimLeaves + 1);

/** Turns the pieces of the open mesh whose uniforms are set, and traces its rim. */
export function findSides(
  instance: Instance<Kernel, Uniform>,
  heap: Heap,
  triangles: number,
): Sides {
  const blocks = new Set<number>();
  const allocate = (bytes: number): number => [...blocks.add(heap.allocate(bytes))].at(-1)!;
  try {
    const tableWords = 2 ** Math.ceil(Math.log2(4 * triangles));
    const [turns, table] = [allocate(4 * triangles), allocate(4 * tableWords + 24 * triangles)];
    instance.set({ turns });
    const edges = instance.kernels.turnPieces(table, tableWords);
    // Each loop has three edges or more, and adds two steps.
    const rimLeaves = leavesFor(Math.ceil((5 * edges) / 3), LEAF_EDGES);
    const [rim, room] = [allocate(rimBytesFor(rimLeaves)), LEAF_EDGES * rimLeaves];
    instance.set({ rim, rimLeaves });
    instance.kernels.traceRim(table, edges, allocate(12 * room), room);
    instance.kernels.boundRim();
    for (const kept of [turns, rim]) blocks.delete(kept);
    return { turns, rim, rimLeaves };
  } finally {
    for (const address of blocks) heap.free(address);
  }
}
