// Shares a plain loop over all points among threads, without being asynchronous. It is for the many
// short passes between kernels, which memory bounds, and which would gain nothing from SIMD.
import { threads } from "#threads";
import { allocate, type ArrayOf, type DType, type TypedArray } from "../core/dtype.js";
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
 * text, so it must use nothing but its parameters and JavaScript's globals.
 */
export type Loop<Arguments extends Argument[]> = (
  first: number,
  end: number,
  ...rest: Arguments
) => Numbers | void;

interface Work {
  readonly count: number;
  readonly rangeItems: number;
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
  { count, rangeItems, parameters, state, results, stride }: Work,
): void {
  for (let range; (range = Atomics.add(state, 0, 1)) * stride < results.length;) {
    try {
      const first = range * rangeItems;
      results.set(
        loop(first, Math.min(first + rangeItems, count), ...parameters) ?? [],
        range * stride,
      );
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

/** An array that the threads can fill, if a loop over `items` would be shared. */
export function allocateForLoop<D extends DType>(dtype: D, items: number, width = 1): ArrayOf<D> {
  return (wanted > 1 && items >= LEAST_ITEMS ? allocateShared : allocate)(dtype, items * width);
}

/** Runs the loop over `count` items, and gives the numbers of each range, in order. */
export function forRanges<Arguments extends Argument[]>(
  count: number,
  loop: Loop<Arguments>,
  ...parameters: Arguments
): Numbers[] {
  const length = Math.ceil(count / RANGE_ITEMS);
  const canShare = parameters.every((one) => typeof one !== "object" || isShared(one));
  if (wanted === 1 || count < LEAST_ITEMS || !canShare) {
    return Array.from(
      { length },
      (_, range) =>
        loop(range * RANGE_ITEMS, Math.min((range + 1) * RANGE_ITEMS, count), ...parameters) ?? [],
    );
  }
  const [state, all] = [
    allocateShared("int32", 3),
    allocateShared("float64", length * MOST_RESULTS),
  ];
  const results = Array.from({ length }, (_, at) =>
    all.subarray(at * MOST_RESULTS, (at + 1) * MOST_RESULTS),
  );
  const work: Work = {
    count,
    rangeItems: RANGE_ITEMS,
    parameters,
    state,
    results: all,
    stride: MOST_RESULTS,
  };
  startWorkers();
  for (const worker of workers) worker.postMessage({ loop: String(loop), work });
  takeRanges(loop as Loop<Argument[]>, work);
  for (let done; (done = Atomics.load(state, 1)) < length;) threads.pause(state, 1, done);
  if (state[2]) throw new Error(`the loop ${loop.name} failed on a thread`);
  return results;
}

/** The sum of the number at `place` over all ranges. */
export function totalOf(results: readonly Numbers[], place = 0): number {
  return results.reduce((sum, numbers) => sum + numbers[place], 0);
}
