// Runs Dijkstra's search over a map of tolls, and gives its heap room as it grows.
import { allocate, type TypedArray } from "../../core/dtype.js";
import { type TollMap, UNREACHED } from "../tolls.js";
import type { SkeletonJob } from "./thin.js";

const FIRST_CAPACITY = 256;

export async function search(
  job: SkeletonJob,
  map: TollMap,
  source: number,
  target = UNREACHED,
): Promise<Uint32Array> {
  const stored = (array: TypedArray): number => {
    const address = job.allocate(array.byteLength);
    job.write(address, array);
    return address;
  };
  const firstOffsets = map.offsets.filter((_, direction) => direction % 3 === 0);
  const arrays = {
    tolls: stored(map.tolls),
    costs: job.allocate(map.tolls.byteLength),
    rowOffsets: stored(firstOffsets),
    stepWeights: stored(map.weights),
  };
  job.set({ ...arrays, target, mapPixels: map.tolls.length, searchRows: firstOffsets.length });
  await job.run({ kernel: "resetCosts", tasks: 1 });
  job.write(arrays.costs + 4 * source, Uint32Array.of(0));

  let [heap, heapCapacity] = [job.allocate(8 * FIRST_CAPACITY), FIRST_CAPACITY];
  job.write(heap, Uint32Array.of(1, 0, source, 0));
  for (let count = 1; count > 0; [count] = job.heap.view("uint32", heap, 1)) {
    if (2 * count > heapCapacity) {
      const larger = job.allocate(8 * (heapCapacity *= 4));
      job.write(larger, job.heap.view("uint8", heap, 8 * (count + 1)));
      job.free(heap);
      heap = larger;
    }
    job.set({ heap, heapCapacity });
    await job.run({ kernel: "settlePixels", tasks: 1 });
  }
  const costs = allocate("uint32", map.tolls.length);
  job.read(arrays.costs, costs);
  job.free(heap, ...Object.values(arrays));
  return costs;
}
