// Searches for a single query, synchronously on the calling thread.
import type { Space } from "../../cpu/space.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { POINT_BYTES, SINGLE_ITEM_BYTES, SINGLE_LIST } from "../kernels/layout.js";
import type { Nearby, Neighbors, RayHit } from "../octree.js";
import type { NearestPlan, WithinOfPlan } from "../plan.js";
import { nearestUniforms, scratchBytesFor } from "./search.js";
import type { Tree } from "./tree.js";

/**
 * The initial capacity of a result list. A search that finds more is repeated with a larger one.
 */
const USUAL_ROOM = 4096;

/** Making a view costs as much as a small search, so one of each type covers the whole memory. */
interface Views {
  readonly float64: Float64Array;
  readonly int32: Int32Array;
  readonly float32: Float32Array;
}

/** For a short list in shared memory, a loop is faster than `slice`. */
function copied<T extends Int32Array | Float32Array>(from: T, first: number, to: T): T {
  for (let at = 0; at < to.length; at++) to[at] = from[first + at];
  return to;
}

export class SingleSearches {
  private views: Views | undefined;

  constructor(
    private readonly space: Space<Kernel, Uniform>,
    private readonly tree: Tree,
  ) {}

  /** Allocates scratch memory that starts with these numbers, and selects the tree. */
  private open(bytes: number, numbers: readonly number[]): number {
    const { heap, forSyncCalls } = this.space;
    const scratch = heap.allocate(bytes);
    // A view becomes empty when the memory that it covers has moved.
    if (!this.views || this.views.int32.byteLength < scratch + bytes) {
      const { buffer } = heap.memory;
      this.views = {
        float64: new Float64Array(buffer),
        int32: new Int32Array(buffer),
        float32: new Float32Array(buffer),
      };
    }
    for (let at = 0; at < numbers.length; at++) this.views.float64[scratch / 8 + at] = numbers[at];
    forSyncCalls.set({ points: this.tree.points, nodes: this.tree.nodes });
    return scratch;
  }

  nearest(point: number[], plan: NearestPlan): Neighbors {
    const { k } = plan;
    if (!point.every(Number.isFinite)) {
      return { indices: new Int32Array(k).fill(-1), distances: new Float32Array(k).fill(Infinity) };
    }
    const { heap, forSyncCalls } = this.space;
    const rowBytes = 64 * Math.ceil((POINT_BYTES + 8 * k) / 64);
    const queries = this.open(rowBytes + scratchBytesFor(k), point);
    forSyncCalls.set({ queries, distancesOffset: 4 * k, ...nearestUniforms(plan) });
    forSyncCalls.kernels.searchOne(queries + POINT_BYTES, queries + rowBytes);
    heap.free(queries);
    const first = (queries + POINT_BYTES) / 4;
    const { int32, float32 } = this.views!;
    return {
      indices: int32.slice(first, first + k),
      distances: float32.slice(first + k, first + 2 * k),
    };
  }

  /** Runs `search`, and returns the offset in `views` and the length of the list that it wrote. */
  private list(query: number[], search: (room: number, scratch: number) => number): number[] {
    for (let room = USUAL_ROOM; ;) {
      const scratch = this.open(SINGLE_LIST + SINGLE_ITEM_BYTES * (room + 1), query);
      const count = search(room, scratch);
      this.space.heap.free(scratch);
      if (count <= room) return [(scratch + SINGLE_LIST) / 4, count];
      room = count + (count % 2);
    }
  }

  within(point: number[], { radius, sorted, distances }: WithinOfPlan): Nearby {
    const { listWithin } = this.space.forSyncCalls.kernels;
    const [first, count] = this.list(point, (room, scratch) =>
      point.every(Number.isFinite) ? listWithin(radius, +sorted, room, scratch) : 0,
    );
    const { int32, float32 } = this.views!;
    const indices = copied(int32, first, new Int32Array(count));
    if (!distances) return { indices };
    return { indices, distances: copied(float32, first + count, new Float32Array(count)) };
  }

  inBox(corners: number[]): Int32Array {
    const [first, count] = this.list(corners, this.space.forSyncCalls.kernels.listInBox);
    return copied(this.views!.int32, first, new Int32Array(count));
  }

  alongRay(ray: number[], radius: number): RayHit | undefined {
    const scratch = this.open(SINGLE_LIST, ray);
    const index = this.space.forSyncCalls.kernels.pickAlongRay(radius, scratch);
    this.space.heap.free(scratch);
    const { float64 } = this.views!;
    if (index < 0) return undefined;
    return { index, distance: float64[scratch / 8], distanceToRay: float64[scratch / 8 + 1] };
  }
}
