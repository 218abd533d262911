// Searches whose lists differ in length: they count first, and then fill a result of the right size.
import { allocate } from "../../core/dtype.js";
import { aligned } from "../../cpu/heap.js";
import { Action } from "../kernels/action.js";
import { GROUP_BYTES } from "../kernels/layout.js";
import type { IndexLists, NeighborLists } from "../octree.js";
import { checkPairs, type WithinPlan } from "../plan.js";
import { bitsOf, scatter } from "./scatter.js";
import { countByPosition, countsByIndex, cutTasks, scratchBytesFor, spanRoom } from "./search.js";
import { stageResult } from "./staging.js";
import { indexReader, type PointJob, type Tree } from "./tree.js";

/**
 * Writes the exclusive prefix sums of the counts, each capped at `limit`, and returns the total.
 */
function sumCounts(counts: Uint32Array, limit: number, sums: Uint32Array): number {
  let total = (sums[0] = 0);
  for (let at = 0; at < counts.length; at++) sums[at + 1] = total += Math.min(counts[at], limit);
  return total;
}

function largestStep(sums: Uint32Array, places: ArrayLike<number> | undefined): number {
  let largest = 0;
  for (let at = 1; at < (places ?? sums).length; at++) {
    const step = places ? sums[places[at]] - sums[places[at - 1]] : sums[at] - sums[at - 1];
    if (step > largest) largest = step;
  }
  return largest;
}

/** Gives the array for a part of a result whose size follows from the data. */
export type ArrayFor = <D extends "int32" | "uint32" | "float32">(
  part: keyof NeighborLists,
  dtype: D,
  length: number,
) => ReturnType<typeof allocate<D>>;

export async function findWithin(
  job: PointJob,
  queries: Tree,
  plan: WithinPlan,
  arrayFor: ArrayFor,
): Promise<NeighborLists> {
  const counted = await countByPosition(job, queries, plan, 0.25);
  const counts = arrayFor("counts", "uint32", queries.size);
  const offsets = arrayFor("offsets", "uint32", queries.size + 1);
  countsByIndex(job, queries, counted, counts);
  const pairs = sumCounts(counts, plan.limit, offsets);
  checkPairs(pairs, plan.distances ? 8 : 4, "use a smaller radius, or a limit");
  const indices = arrayFor("indices", "int32", pairs);
  const distances = plan.distances ? arrayFor("distances", "float32", pairs) : undefined;

  const starts = allocate("uint32", queries.finite + 1);
  sumCounts(job.heap.view("uint32", counted, queries.finite), plan.limit, starts);
  const listStarts = job.allocate(starts.byteLength);
  job.write(listStarts, starts);
  const cuts = cutTasks(job, queries.finite, starts);
  const listBytes = aligned(4 * largestStep(starts, cuts));
  const staging = stageResult(job, indices, distances, offsets);
  const distancesOffset = staging?.distancesOffset ?? (distances ? listBytes : 0);
  const room = spanRoom(queries);
  job.set({ action: Action.List, listStarts, sorted: plan.sorted, distancesOffset });
  await job.run({
    kernel: "searchRadius",
    tasks: pairs > 0 ? cuts.length - 1 : 0,
    share: 1,
    slotBytes: staging ? 0 : listBytes + distancesOffset,
    scratchBytes: scratchBytesFor(largestStep(starts, undefined)),
    drain(task, slot) {
      if (staging) return;
      const indexAt = indexReader(job.heap, queries);
      const spans = room.subarray(0, 2 * (cuts[task + 1] - cuts[task]));
      for (let at = 0, position = cuts[task]; at < spans.length; at += 2, position++) {
        spans[at] = offsets[indexAt(position)];
        spans[at + 1] = offsets[indexAt(position) + 1];
      }
      const listsAt = (address: number): Int32Array =>
        job.heap.view("int32", address, listBytes / 4);
      scatter(indices, listsAt(slot), spans);
      if (distances) scatter(bitsOf(distances), listsAt(slot + listBytes), spans);
    },
  });
  await staging?.read();
  return { offsets, indices, ...(distances && { distances }), counts };
}

/** `corners` has 6 numbers per box. */
export async function findInBoxes(
  job: PointJob,
  corners: Float64Array,
  arrayFor: ArrayFor,
): Promise<IndexLists> {
  const count = corners.length / 6;
  const [boxes, counts] = [job.allocate(corners.byteLength), job.allocate(4 * count)];
  const dispatch = { kernel: "searchBoxes", scratchBytes: GROUP_BYTES } as const;
  job.write(boxes, corners);
  job.set({ boxes, counts, action: Action.Count });
  await job.run({ ...dispatch, tasks: cutTasks(job, count).length - 1, share: 0.3 });
  const offsets = arrayFor("offsets", "uint32", count + 1);
  const pairs = sumCounts(job.heap.view("uint32", counts, count), Infinity, offsets);
  checkPairs(pairs, 4, "ask for fewer boxes at a time");
  const indices = arrayFor("indices", "int32", pairs);
  const cuts = cutTasks(job, count, offsets);
  job.set({ action: Action.List });
  await job.run({
    ...dispatch,
    tasks: cuts.length - 1,
    share: 1,
    slotBytes: 4 * largestStep(offsets, cuts),
    drain(task, slot) {
      job.read(slot, indices.subarray(offsets[cuts[task]], offsets[cuts[task + 1]]));
      for (let box = cuts[task]; box < cuts[task + 1]; box++) {
        indices.subarray(offsets[box], offsets[box + 1]).sort();
      }
    },
  });
  return { offsets, indices };
}
