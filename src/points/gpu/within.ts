// `within`: counts first, so that the result has its exact size before any of it is allocated.
import { type Slice, subslice } from "../../gpu/buffers.js";
import { LARGEST_WORD } from "../../gpu/flags.js";
import type { GpuJob } from "../../gpu/job.js";
import { ifFits, Output } from "../../gpu/output.js";
import { scan } from "../../gpu/scan.js";
import { checkPairs, type WithinPlan } from "../plan.js";
import { clipCounts, listWithin, sortLists } from "../shaders.generated.js";
import { ROW_BYTES, searchOf } from "./neighbors.js";
import { batchesOf, type QueryInput, type Rows } from "./queries.js";
import {
  countNeighbors,
  findNeighbors,
  forEachQuery,
  type Notes,
  rowArguments,
  type Search,
} from "./search.js";
import type { Tree } from "./tree.js";
import { TUNING } from "./tuning.js";

/** Rows, and the pairs that their lists take up. */
export interface Lists extends Rows {
  readonly firstPair: number;
  readonly pairs: number;
}

interface Counted extends Lists {
  /** An unused word, followed by the lists' offsets. */
  readonly offsets: Slice;
  readonly highestCount: number;
}

const LISTS_PER_INVOCATION = 64;

/** Cuts rows, given their `offsets`, into parts of at most `mostPairs`; a row is never cut. */
export function cutLists(first: number, offsets: Uint32Array, mostPairs: number): Lists[] {
  const parts: Lists[] = [];
  for (let start = 0, end = 1; end < offsets.length; end++) {
    if (end + 1 < offsets.length && offsets[end + 1] - offsets[start] <= mostPairs) continue;
    const pairs = offsets[end] - offsets[start];
    parts.push({ first: first + start, count: end - start, firstPair: offsets[start], pairs });
    start = end;
  }
  return parts;
}

async function countLists(
  job: GpuJob,
  search: Search,
  { first, count, firstPair }: Omit<Lists, "pairs">,
  limit: number,
  counts: Output,
  offsets: Slice,
  notes: Notes | undefined,
): Promise<Counted> {
  const window = counts.open(first, count);
  const totals = job.zeros(12);
  if (firstPair > 0) await job.upload(Uint32Array.of(firstPair), offsets);
  else job.clear(subslice(offsets, 0, 4));
  await countNeighbors(job, search, window.slice, Infinity, notes);
  const lists = { count, limit: Math.min(limit, LARGEST_WORD) };
  const args = { counts: window.slice, lengths: offsets, totals, lists };
  job.forEach(clipCounts, Math.ceil(count / LISTS_PER_INVOCATION), args);
  scan(job, offsets, count + 2);
  const [low, high, highestCount] = await job.readWords(totals, 3);
  await window.commit();
  return { first, count, firstPair, pairs: high * 2 ** 32 + low, offsets, highestCount };
}

async function fillLists(
  job: GpuJob,
  search: Search,
  batch: Counted,
  { first, count, firstPair, pairs }: Lists,
  plan: WithinPlan,
  outputs: readonly Output[],
  notes: Notes = { notes: search.tree.points, noting: { room: 0 } },
): Promise<void> {
  const windows = outputs.map((output) => output.open(firstPair, pairs));
  const mean = pairs / count;
  const isCut = batch.highestCount > plan.limit;
  const to = {
    // A list length that all but the few longest lists stay within.
    k: Math.min(Math.ceil(mean + 3 * Math.sqrt(mean)), batch.highestCount, plan.limit),
    indices: windows[0].slice,
    distances: windows.at(1)?.slice ?? (plan.sorted || isCut ? job.scratch(4 * pairs) : undefined),
    lists: { offsets: batch.offsets, firstOffset: 1 + first - batch.first, firstPair },
  };
  const longest = TUNING.listLengths.at(-1)!;
  const areShort = to.k <= longest && batch.highestCount <= TUNING.longestHeap;
  if (isCut || (plan.sorted && areShort)) {
    await findNeighbors(job, search, {
      ...to,
      k: mean <= longest ? Math.min(to.k, longest) : to.k,
    });
  } else {
    const args = rowArguments(search, to);
    const constants = { DISTANCES: to.distances !== undefined, ENTRIES: plan.sorted };
    await forEachQuery(job, listWithin, search, {
      args: { ...args, ...notes },
      constants,
      k: mean / 4,
    });
    if (plan.sorted)
      await forEachQuery(job, sortLists, search, { args, k: mean, queriesPerGroup: 1 });
  }
  for (const window of windows) await window.commit();
}

/** Sorted lists are mostly found by another pass, which has no use for notes. Queries in several parts get none. */
function notesFor(job: GpuJob, search: Search | null, { sorted }: WithinPlan): Notes | undefined {
  const bytes = 8 * TUNING.notes * (search?.queries.size ?? Infinity);
  if (sorted || !bytes || bytes > job.context.bindingBytes) return undefined;
  return { notes: job.scratch(bytes), noting: { room: TUNING.notes } };
}

export async function within(
  job: GpuJob,
  tree: Tree,
  input: QueryInput,
  plan: WithinPlan,
  out: unknown,
): Promise<unknown> {
  const outputFor = (part: string, dtype: "uint32" | "int32" | "float32", length: number): Output =>
    new Output(job, input.source, dtype, length, ifFits(out, part, dtype, length));
  const counts = outputFor("counts", "uint32", input.size);
  const offsets = outputFor("offsets", "uint32", input.size + 1);
  const batches = batchesOf(job, input, ROW_BYTES);
  const only = batches.length === 1 ? await searchOf(job, tree, input, batches[0], plan) : null;
  const withSearch = <T>(rows: Rows, work: (search: Search) => Promise<T>): Promise<T> =>
    job.scoped(async () =>
      work(rows.count === input.size ? only! : await searchOf(job, tree, input, rows, plan)),
    );

  const notes = notesFor(job, only, plan);
  const counted: Counted[] = [];
  let total = 0;
  for (const rows of batches) {
    const scanned = job.scratch(4 * rows.count + 8);
    const lists = { ...rows, firstPair: total };
    const batch = await withSearch(rows, (search) =>
      countLists(job, search, lists, plan.limit, counts, scanned, notes),
    );
    counted.push(batch);
    total += batch.pairs;
  }
  checkPairs(total, plan.distances ? 8 : 4, "use a smaller radius, or a limit");

  const outputs = [outputFor("indices", "int32", total)];
  if (plan.distances) outputs.push(outputFor("distances", "float32", total));
  if (input.size === 0) await offsets.write(0, 1, job.zeros(4));
  const mostPairs = job.context.bindingBytes / 4;
  for (const batch of counted) {
    const { first, count } = batch;
    await offsets.write(first, count + 1, subslice(batch.offsets, 4, 4 * count + 4));
    const parts =
      batch.pairs <= mostPairs
        ? [batch]
        : cutLists(first, await job.readWords(batch.offsets, count + 1, 1), mostPairs);
    for (const part of parts.filter(({ pairs }) => pairs > 0)) {
      await withSearch(part, (search) =>
        fillLists(job, search, batch, part, plan, outputs, search === only ? notes : undefined),
      );
      job.progress((part.firstPair + part.pairs) / total);
    }
  }
  return {
    offsets: await offsets.deliver(),
    indices: await outputs[0].deliver(),
    ...(plan.distances && { distances: await outputs[1].deliver() }),
    counts: await counts.deliver(),
  };
}
