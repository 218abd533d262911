// Runs the passes that walk a tree, one invocation per query.
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import { LARGEST_WORD } from "../../gpu/flags.js";
import type { GpuJob } from "../../gpu/job.js";
import { inPacedParts } from "../../gpu/pacing.js";
import type { Constants, Shader } from "../../gpu/shader.js";
import {
  countWithin,
  findNearest,
  gatherNearest,
  selectNearest,
  settleNearest,
} from "../shaders.generated.js";
import { doubleWords } from "./frame.js";
import { cutRows, type Rows } from "./queries.js";
import type { Records } from "./records.js";
import { type Tree, treeArguments } from "./tree.js";
import { TUNING } from "./tuning.js";

export interface Search {
  readonly tree: Tree;
  readonly queries: Records;
  /** The range of records to use as queries. The default is all of them. */
  readonly slots?: Rows;
  /** The index of the query whose results come first. Without it, results are in order of slot. */
  readonly firstIndex?: number;
  /** One radius for all queries, or a buffer with each row's squared radius as a float64. */
  readonly radius: number | Slice;
  readonly excludeSelf?: boolean;
}

/**
 * The buffers that receive the neighbours, either `k` in each row or in lists of about that length.
 */
export interface Neighborhoods {
  readonly k: number;
  readonly indices: Slice;
  readonly distances?: Slice;
  readonly lists?: { readonly offsets: Slice; readonly firstOffset: number; firstPair: number };
  readonly epsilon?: number;
  /** Distances are divided by 2^shift before they are written. */
  readonly shift?: number;
}

interface Pass {
  readonly args: Arguments;
  readonly constants?: Constants;
  /**
   * The number of neighbours that a query finds, as a measure of its cost. Without it, a query may
   * test every point.
   */
  readonly k?: number;
  readonly queriesPerGroup?: number;
}

/** A walk costs about as much as finding this many neighbours. */
const WALK_COST = 8;
/**
 * With this many queries, float32 nearly always leaves some undecided, so the exact pass is
 * compiled along with the first.
 */
const MANY_QUERIES = 2 ** 16;

function slotsOf({ slots, queries }: Search): Rows {
  return slots ?? { first: 0, count: queries.size };
}

function finestBit({ tree, queries }: Search): number {
  return Math.min(tree.bits.bottom, queries.bits.bottom);
}

function variantFor({ tree, queries }: Search, constants?: Constants): Constants {
  return { ...constants, FULL: tree.full, FULL_QUERIES: queries.full, LANES: TUNING.lanes };
}

/**
 * An optional array that is absent is bound to the points, which avoids compiling further variants.
 */
export async function forEachQuery(
  job: GpuJob,
  shader: Shader,
  search: Search,
  { args, constants, k, queriesPerGroup = TUNING.lanes }: Pass,
  slots = slotsOf(search),
): Promise<void> {
  if (slots.count === 0) return;
  const { tree, queries, firstIndex, radius, excludeSelf = false } = search;
  const hasRadii = typeof radius !== "number";
  const exactBits = 24 + 2 * (finestBit(search) - tree.frame.exponent);
  const uniforms = {
    size: queries.size,
    firstRow: firstIndex ?? slotsOf(search).first,
    bySlot: firstIndex === undefined,
    areOwn: queries.points === tree.points,
    excludeSelf,
    exactBelow: 2 ** (exactBits < -76 ? -126 : Math.min(exactBits, 118)),
    squaredRadius: doubleWords(hasRadii ? 0 : radius * radius),
    hasRadii,
  };
  const allArgs = { ...treeArguments(tree), ...args, queries: queries.points };
  const variant = variantFor(search, constants);
  const groups = Math.ceil(slots.count / queriesPerGroup);
  const bands = Math.min(groups, TUNING.bands);
  const bandGroups = Math.ceil(groups / bands);
  const safeQueries =
    k === undefined ? TUNING.firstTests / tree.size : TUNING.firstNeighbors / (WALK_COST + k);
  const range = { ...uniforms, first: slots.first, end: slots.first + slots.count, bandGroups };
  const squaredRadii = hasRadii ? radius : tree.points;
  const firstGroups = safeQueries / queriesPerGroup / bands;
  await inPacedParts(job, bandGroups, firstGroups, (partStart, partGroups) => {
    const part = { search: { ...range, partStart, partGroups }, squaredRadii };
    job.dispatch(shader, bands * partGroups, { ...allArgs, ...part }, variant);
  });
}

/** The arguments of `notes.wgsl`. */
export interface Notes {
  readonly notes: Slice;
  readonly noting: { readonly room: number };
}

/** Counts each query's neighbours. A count may stop early once it reaches `enough`. */
export function countNeighbors(
  job: GpuJob,
  search: Search,
  counts: Slice,
  enough = Infinity,
  notes?: Notes,
): Promise<void> {
  const counting = { enough: Math.min(enough, LARGEST_WORD) };
  const [args, constants] = [{ counts, counting, ...notes }, { NOTES: notes !== undefined }];
  return forEachQuery(job, countWithin, search, { args, constants });
}

/** Returns the uniforms of `rows.wgsl`, and the arrays that they describe. */
export function rowArguments({ tree }: Search, to: Neighborhoods): Arguments {
  const { indices, distances, lists, epsilon = 0, shift = 0 } = to;
  const { offsets = tree.points, firstOffset = 0, firstPair = 0 } = lists ?? {};
  // This is slightly less than epsilon allows, which leaves a margin for the rounding of distances.
  const shrink = Math.min(Math.max((1 + epsilon) ** -2 * (1 + 2 ** -16), 2 ** -24), 1);
  const rows = { k: lists ? 0 : to.k, firstOffset, firstPair, shift, shrink };
  return { indices, distances, offsets, rows };
}

/** Fills rows that are too long for the registers, for as many queries at a time as have room for candidates. */
async function findLongRows(
  job: GpuJob,
  search: Search,
  k: number,
  args: Arguments,
): Promise<void> {
  const words = Math.min(Math.ceil(TUNING.candidateRoom * (k + 1)), TUNING.heldLengths.at(-1)!);
  const HELD = TUNING.heldLengths.find((length) => length >= words)!;
  const all = slotsOf(search);
  const size = Math.max(search.tree.size, search.queries.size);
  const bytes = Math.max(size * TUNING.candidateBytes, TUNING.leastCandidateBytes);
  const most = Math.floor(Math.min(bytes, job.context.bindingBytes) / (4 * words));
  const candidates = job.scratch(4 * words * Math.min(most, all.count));
  const pass = { args: { ...args, candidates, room: { words } }, k: words };
  const selection = { ...pass, constants: { HELD }, queriesPerGroup: 1 };
  for (const { first, count } of cutRows(all.count, most)) {
    // A pass leaves its last part unsubmitted. Without this wait, many such parts would add up to
    // one long submission.
    if (first > 0) await job.settle();
    const slots = { first: all.first + first, count };
    await forEachQuery(job, gatherNearest, search, pass, slots);
    await forEachQuery(job, selectNearest, search, selection, slots);
  }
  job.release(candidates);
}

/** Fills each row with its query's nearest points, in exact order. */
export async function findNeighbors(job: GpuJob, search: Search, to: Neighborhoods): Promise<void> {
  const { k } = to;
  const PLACES = TUNING.listLengths.find((length) => length >= k);
  const unsure = job.scratch(8 + 4 * slotsOf(search).count);
  const args = { ...rowArguments(search, to), unsure };
  job.clear({ ...unsure, size: 8 });
  const ahead =
    slotsOf(search).count >= MANY_QUERIES
      ? job.context.compiledPasses.get(settleNearest, variantFor(search))
      : undefined;
  if (PLACES === undefined) {
    await findLongRows(job, search, k, args);
  } else {
    const QUADS = k % 4 === 0 && !to.lists;
    const TIES = search.tree.bits.top - finestBit(search) <= TUNING.latticeBits;
    const TAGGED = !TIES && PLACES >= TUNING.leastTagged;
    const SPAN = Math.max(TUNING.windowPerPlace * PLACES, TUNING.leastWindow);
    const constants = { PLACES, QUADS, TIES, TAGGED, SPAN, DEPTH: TUNING.stackDepth };
    await forEachQuery(job, findNearest, search, { args, constants, k });
  }
  const [searched, ordered] = await job.readWords(unsure, 2);
  await ahead?.ready;
  const count = searched + ordered;
  const pass = {
    args: { ...args, settling: { searched } },
    k: (k * (8 * searched + ordered)) / count,
  };
  await forEachQuery(job, settleNearest, search, pass, { first: 0, count });
  job.release(unsure);
}
