// Shares a plain loop among threads, without being asynchronous. It is for the many short passes
// between kernels, which memory bounds, and for work on polygons. Neither would gain from SIMD.
import { threads } from "#threads";
import {
  allocate,
  type ArrayOf,
  asBytes,
  type DType,
  dtypeOf,
  type TypedArray,
} from "../core/dtype.js";
import { allocateShared, isShared } from "../core/shared.js";
import type { Thread } from "./threads.js";

/** The items of one task. */
export const RANGE_ITEMS = 2 ** 16;
/** With fewer items, one thread finishes before the others have their message. */
const LEAST_ITEMS = 2 ** 20;
const MOST_RESULTS = 16;
const IDLE_MILLISECONDS = 5000;

type Argument = TypedArray | number | boolean | undefined;
type Numbers = ArrayLike<number>;

/**
 * Does the items from `first` up to `end`, and may give a few numbers. It is sent to the threads as
 * text, so it must use nothing but its parameters and JavaScript's globals. The exception is a file
 * `NAME.loop.ts`, which the build bundles into a `script`.
 */
export interface Loop<Arguments extends Argument[]> {
  (first: number, end: number, ...rest: Arguments): Numbers | void;
  readonly script?: string;
  /** An item takes about this many times as long as copying it. */
  readonly effort?: number;
}

interface Work {
  /** Where each range starts, and the last one ends. */
  readonly cuts: readonly number[];
  readonly parameters: Argument[];
  /** The next range to take, the number of finished ones, and whether one has failed. */
  readonly state: Int32Array;
  /** `stride` numbers for each range. */
  readonly results: Float64Array;
  readonly stride: number;
}

/** Runs ranges until none is left. Like a loop, it is sent as text. */
function takeRanges(
  loop: Loop<Argument[]>,
  { cuts, parameters, state, results, stride }: Work,
): void {
  for (let range; (range = Atomics.add(state, 0, 1)) * stride < results.length;) {
    try {
      results.set(loop(cuts[range], cuts[range + 1], ...parameters) ?? [], range * stride);
    } catch {
      Atomics.store(state, 2, 1);
    }
    Atomics.add(state, 1, 1);
  }
  Atomics.notify(state, 1);
}

let wanted = 1;
const workers: Thread[] = [];
let cancelStop: (() => void) | undefined;

function stopWorkers(): void {
  for (const worker of workers.splice(0)) worker.terminate();
}

function startWorkers(): void {
  const script = `const loops = {}, takeRanges = ${String(takeRanges)};
    globalThis.onmessage = ({ data }) => takeRanges(loops[data.loop] ??= (0, eval)("(" + data.loop + ")"), data.work);`;
  try {
    while (workers.length < wanted - 1) workers.push(threads.start(script));
  } catch {
    // Node's permissions forbid workers, so the calling thread does it all.
    wanted = 1;
  }
  cancelStop?.();
  cancelStop = threads.later(stopWorkers, IDLE_MILLISECONDS);
}

/**
 * From now on, long loops use this many threads, which start at once if the work has so many `items`.
 * Only a program that owns its process calls this, since they take the loops as text.
 */
export function shareLoops(threadCount: number, items: number): void {
  wanted = threadCount;
  if (items >= LEAST_ITEMS) startWorkers();
}

/** Whether a loop over so many items is shared. */
export function isWorthSharing(items: number): boolean {
  return wanted > 1 && items >= LEAST_ITEMS;
}

/** An array that the threads can fill, if a loop over `items` would be shared. */
export function allocateForLoop<D extends DType>(dtype: D, items: number, width = 1): ArrayOf<D> {
  return (isWorthSharing(items) ? allocateShared : allocate)(dtype, items * width);
}

const isPlain = (one: Argument): one is TypedArray => typeof one === "object" && !isShared(one);

function sharedCopyOf(array: TypedArray): TypedArray {
  const copy = allocateShared(dtypeOf(array), array.length);
  threads.copy(asBytes(copy), asBytes(array));
  return copy;
}

/** Plain arrays that are small beside the work go to the threads as copies, and are copied back. */
function canShare(items: number, parameters: Argument[]): boolean {
  const plainBytes = parameters.filter(isPlain).reduce((sum, one) => sum + one.byteLength, 0);
  return isWorthSharing(items) && plainBytes <= items;
}

function forCuts<Arguments extends Argument[]>(
  cuts: readonly number[],
  items: number,
  loop: Loop<Arguments>,
  given: Arguments,
): Numbers[] {
  const ranges = cuts.slice(1);
  if (ranges.length < 2 || !canShare(items * (loop.effort ?? 1), given))
    return ranges.map((end, range) => loop(cuts[range], end, ...given) ?? []);
  const work: Work = {
    cuts,
    parameters: given.map((one) => (isPlain(one) ? sharedCopyOf(one) : one)),
    state: allocateShared("int32", 3),
    results: allocateShared("float64", ranges.length * MOST_RESULTS),
    stride: MOST_RESULTS,
  };
  const { state, parameters, results } = work;
  startWorkers();
  for (const worker of workers) worker.postMessage({ loop: loop.script ?? String(loop), work });
  takeRanges(loop as Loop<Argument[]>, work);
  for (let done; (done = Atomics.load(state, 1)) < ranges.length;) threads.pause(state, 1, done);
  if (state[2]) throw new Error(`the loop ${loop.name} failed on a thread`);
  given.forEach((one, at) => {
    if (isPlain(one)) threads.copy(asBytes(one), asBytes(parameters[at] as TypedArray));
  });
  return ranges.map((_, at) => results.subarray(at * MOST_RESULTS, (at + 1) * MOST_RESULTS));
}

function evenCuts(count: number, step: number): number[] {
  return Array.from({ length: Math.ceil(count / step) + 1 }, (_, at) => Math.min(at * step, count));
}

/** Runs the loop over `count` items, and gives the numbers of each range, in order. */
export function forRanges<Arguments extends Argument[]>(
  count: number,
  loop: Loop<Arguments>,
  ...parameters: Arguments
): Numbers[] {
  return forCuts(evenCuts(count, RANGE_ITEMS), count, loop, parameters);
}

/** Runs the loop over segments, of which number `i` has the items from `starts[i]` up to `starts[i + 1]`. */
export function forSegments<Arguments extends Argument[]>(
  starts: Uint32Array,
  loop: Loop<Arguments>,
  ...parameters: Arguments
): Numbers[] {
  const [cuts, last, least] = [[0], starts.length - 1, RANGE_ITEMS / (loop.effort ?? 1)];
  for (let first = 0, end = 1; end <= last; end++)
    if (end === last || starts[end] - starts[first] >= least) cuts.push((first = end));
  return forCuts(cuts, starts[last] - starts[0], loop, parameters);
}

/**
 * Runs a loop that reads all `items`, and takes those whose keys are in its range. Each thread gets one
 * range, so a key's items are summed in the same order on any number of threads.
 */
export function forKeys<Arguments extends Argument[]>(
  keys: number,
  items: number,
  loop: Loop<Arguments>,
  ...parameters: Arguments
): void {
  const step = Math.ceil(keys / (canShare(items, parameters) ? wanted : 1));
  forCuts(evenCuts(keys, step || 1), items, loop, parameters);
}

/** The sum of the number at `place` over all ranges. */
export function totalOf(results: readonly Numbers[], place = 0): number {
  return results.reduce((sum, numbers) => sum + numbers[place], 0);
}
