// Builds a tree in WebAssembly memory. Queries are also put in a tree, so that nearby ones are
// searched together.
import type { HostCloud } from "../../core/cloud.js";
import { allocate, bytesOf } from "../../core/dtype.js";
import type { Heap } from "../../cpu/heap.js";
import type { CpuJob } from "../../cpu/job.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import {
  CHUNK_POINTS,
  NODE_BYTES,
  NODE_CHILD,
  NODE_END,
  NODE_START,
  POINT_BYTES,
  POINT_INDEX,
} from "../kernels/layout.js";

export type PointJob = CpuJob<Kernel, Uniform>;

export interface Tree extends Pick<HostCloud, "dtype" | "size" | "dimensions"> {
  /** The number of finite points, which come first in the tree's order. */
  readonly finite: number;
  /** The addresses of the records in `kernels/records.ts`. */
  readonly points: number;
  readonly nodes: number;
  readonly bytes: number;
}

/**
 * Typical clouds need a node for every 10 points. A cloud that needs more than this allows is built
 * again with more space.
 */
const POINTS_PER_NODE = 7;
/** A subtree of this many points fits a core's own cache. */
const GRAIN_POINTS = 16_384;

/** Splits large nodes a level at a time, and then each small one to its leaves. */
async function grow(job: PointJob, nodes: number, share: number): Promise<void> {
  const fieldOf = (node: number, field: number): number =>
    job.heap.view("uint32", nodes + node * NODE_BYTES, 16)[field];
  const isLarge = (node: number): boolean =>
    fieldOf(node, NODE_END) - fieldOf(node, NODE_START) > GRAIN_POINTS;
  const growAll = async (list: number[], share: number): Promise<void> => {
    const frontier = job.allocate(4 * list.length);
    job.write(frontier, Uint32Array.from(list));
    job.set({ frontier, grain: GRAIN_POINTS });
    await job.run({ kernel: "growNode", tasks: list.length, share });
    job.free(frontier);
  };
  const small: number[] = [];
  for (let level = [0]; level.length > 0;) {
    for (const node of level) if (!isLarge(node)) small.push(node);
    const large = level.filter(isLarge);
    await growAll(large, 0);
    const children = large.map((node) => fieldOf(node, NODE_CHILD));
    level = children.flatMap((child) => (child ? [child, child + 1] : []));
  }
  await growAll(small, share);
}

/**
 * The tree's memory is freed with the job, unless the caller passes it to `job.keep`. `flattening`
 * has the kernels' uniforms for a tree in x and y.
 */
export async function buildTree(
  job: PointJob,
  cloud: HostCloud,
  share: number,
  flattening = { values: 0, chosen: 0 },
): Promise<Tree> {
  const { dtype, size, stride, dimensions, positions } = cloud;
  const chunks = Math.ceil(size / CHUNK_POINTS);
  const points = job.allocate(size * POINT_BYTES + 4 * POINT_BYTES);
  for (let nodeCapacity = Math.ceil(size / POINTS_PER_NODE) + 8; ; nodeCapacity *= 4) {
    const nodes = job.allocate(nodeCapacity * NODE_BYTES);
    const [chunkBoxes, nodeCount] = [job.allocate(chunks * NODE_BYTES), job.allocate(4)];
    job.set({ points, nodes, size, stride, dimensions, isFloat64: dtype === "float64" });
    job.set({ chunkBoxes, nodeCount, nodeCapacity, ...flattening });
    const numbers = CHUNK_POINTS * stride;
    await job.run({
      kernel: "loadPoints",
      tasks: chunks,
      slotBytes: Math.min(numbers, positions.length) * bytesOf(dtype),
      fill: (chunk, slot) =>
        job.feed(slot, positions.subarray(chunk * numbers, (chunk + 1) * numbers)),
    });
    const finite = job.kernels.makeRoot();
    if (finite > 0) await grow(job, nodes, share);
    const fits = job.heap.view("uint32", nodeCount, 1)[0] <= nodeCapacity;
    job.free(chunkBoxes, nodeCount);
    const bytes = size * POINT_BYTES + nodeCapacity * NODE_BYTES;
    if (fits) return { dtype, size, dimensions, finite, points, nodes, bytes };
    job.free(nodes);
  }
}

/** A function from a position to its point's index. Valid until the next allocation. */
export function indexReader(heap: Heap, { points, size }: Tree): (position: number) => number {
  const words = heap.view("int32", points, (POINT_BYTES / 4) * size);
  return (position) => words[(POINT_BYTES / 4) * position + POINT_INDEX];
}

/** Returns the tree's points in their original order. */
export function cloudOf(heap: Heap, tree: Tree): HostCloud {
  const { dtype, size, dimensions } = tree;
  const positions = allocate(dtype, size * dimensions);
  const records = heap.view("float64", tree.points, 4 * size);
  const indexAt = indexReader(heap, tree);
  for (let position = 0; position < size; position++) {
    for (let axis = 0; axis < dimensions; axis++) {
      positions[indexAt(position) * dimensions + axis] = records[4 * position + axis];
    }
  }
  return { dtype, size, dimensions, stride: dimensions, positions };
}
