// Shares the tasks of one kernel among the calling thread and the workers.
import { threads } from "#threads";
import { asBytes, type TypedArray } from "../core/dtype.js";
import { isShared } from "../core/shared.js";
import {
  claim,
  type ThreadContext,
  MAX_MOVES,
  MAX_SLOTS,
  Move,
  fillFromWords,
  perform,
  SLOT_NUMBERS,
  Word,
} from "./control-block.js";
import { aligned } from "./heap.js";
import type { Pool } from "./pool.js";
import type { Space } from "./space.js";

/**
 * Tasks that any thread may run, as `kernel(task, slot, scratch)`. Data passes through a ring of
 * slots. Workers cannot see plain arrays, so the calling thread copies those, in order of task, while
 * the workers compute. Shared arrays are copied by the thread that runs the task.
 */
export interface Dispatch<Kernel extends string> {
  /** Without a kernel, the tasks only copy their data. */
  readonly kernel?: Kernel;
  readonly tasks: number;
  /** The share of the job's remaining progress that this dispatch accounts for. */
  readonly share?: number;
  /** Runs the tasks in order, on the calling thread. */
  readonly serial?: boolean;
  readonly slotBytes?: number;
  /** Memory for each thread, which keeps its contents from task to task. */
  readonly scratchBytes?: number;
  readonly fill?: (task: number, slot: number) => void;
  /**
   * Returns where a task will leave its results, and which arrays they go to. It is called before
   * the task runs.
   */
  readonly results?: (task: number, slot: number) => Delivery[];
  readonly drain?: (task: number, slot: number) => void;
}

/**
 * A copy of results to an array. With `valueBytes`, the kernel leaves a 32-bit word for each value.
 * That is the value's index in `table`, or without one is narrowed to the value.
 */
export type Delivery = [
  address: number,
  target: TypedArray,
  valueBytes?: number,
  table?: TypedArray,
];

/** A smaller buffer is copied faster than it can be shared with the workers. */
const LEAST_SHARED_BYTES = 2 ** 20;

/** Slots and scratch memory stay within this size. If tasks are large, fewer threads run. */
const DISPATCH_BYTES = 2 ** 30;

const SLOTS_PER_THREAD = 2;

const SPINS_BEFORE_PAUSE = 5000;

export class Dispatcher<Kernel extends string> {
  /** The number of tasks whose results have been collected. */
  drained = 0;
  /** The total size of all slots, and that of all threads' scratch memory. */
  readonly slotsBytes: number;
  readonly scratchBytes: number;
  private readonly threadCount: number;
  private readonly slots: number;
  private readonly context: ThreadContext;
  /** For each slot, the results that the calling thread copies. */
  private readonly deliveries: Delivery[][] = [];
  /**
   * The number of copies recorded for the task that is being filled. It is `MAX_MOVES` between
   * tasks.
   */
  private moves = MAX_MOVES;
  private filled = 0;
  private firstTicket = 0;

  constructor(
    private readonly dispatch: Dispatch<Kernel>,
    private readonly space: Space<Kernel>,
    private readonly pool: Pool,
    mostThreads: number,
  ) {
    const [slot, scratch] = [aligned(dispatch.slotBytes ?? 0), aligned(dispatch.scratchBytes ?? 0)];
    const affordable = Math.floor(DISPATCH_BYTES / (SLOTS_PER_THREAD * slot + scratch));
    this.threadCount =
      dispatch.serial || dispatch.tasks === 1 ? 1 : Math.max(Math.min(mostThreads, affordable), 1);
    const ring = slot > 0 ? SLOTS_PER_THREAD * this.threadCount : MAX_SLOTS;
    this.slots = this.threadCount === 1 ? 1 : Math.min(ring, dispatch.tasks, MAX_SLOTS);
    this.slotsBytes = this.slots * slot;
    this.scratchBytes = this.threadCount * scratch;
    const [{ program }, { memory }] = [space.forJobs, space.heap];
    this.context = { thread: 0, program, memory, buffers: pool.buffers, copy: threads.copy };
  }

  /** Describes the dispatch in the control block, and lets the workers join. */
  start(slotBase: number, scratchBase: number): void {
    const { words, uniforms } = this.pool.control;
    const { program, kernels } = this.space.forJobs;
    this.firstTicket = words[Word.Published];
    words[Word.Kernel] = this.dispatch.kernel
      ? program.kernels.indexOf(kernels[this.dispatch.kernel])
      : -1;
    words[Word.FirstTicket] = this.firstTicket;
    words[Word.Slots] = this.slots;
    words[Word.SlotBase] = slotBase;
    words[Word.SlotBytes] = this.slotsBytes / this.slots;
    words[Word.ScratchBase] = scratchBase;
    words[Word.ScratchBytes] = this.scratchBytes / this.threadCount;
    words[Word.Failed] = words[Word.Finished] = 0;
    words.fill(0, Word.SlotDone, Word.SlotDone + this.slots);
    if (this.threadCount === 1) return;
    program.uniforms.forEach(({ value }, index) => (uniforms[index] = value));
    this.pool.admitWorkers(this.threadCount - 1, this.space);
  }

  /**
   * Defers a copy to the thread that will run the task being filled. Returns false if the caller
   * must copy.
   */
  leave([address, array, valueBytes = 0, table]: Delivery, direction: "in" | "out"): boolean {
    const { buffer, byteOffset, byteLength } = array;
    const isWorthIt =
      this.threadCount > 1 && buffer.byteLength >= LEAST_SHARED_BYTES && byteLength > 0;
    if (!isWorthIt || this.moves === MAX_MOVES || !isShared(array) || !isShared(table ?? array))
      return false;
    const at = (this.filled % this.slots) * SLOT_NUMBERS + Move.Numbers * this.moves++;
    const numbers = [
      byteLength,
      Number(direction === "out"),
      address,
      this.pool.share(buffer),
      byteOffset,
      valueBytes,
      table ? this.pool.share(table.buffer) : -1,
      table?.byteOffset ?? 0,
      0,
    ];
    this.pool.control.moves.set(numbers, at);
    return true;
  }

  private fill(task: number): void {
    const [slot, place] = [this.slotOf(task), task % this.slots];
    this.moves = this.pool.control.moves[place * SLOT_NUMBERS] = 0;
    const results = this.dispatch.results?.(task, slot) ?? [];
    this.deliveries[place] = results.filter((delivery) => !this.leave(delivery, "out"));
    this.dispatch.fill?.(task, slot);
    this.moves = MAX_MOVES;
  }

  private drain(task: number): void {
    for (const [address, target, valueBytes, table] of this.deliveries[task % this.slots]) {
      const { heap } = this.space;
      if (valueBytes)
        fillFromWords(asBytes(target), valueBytes, heap.memory.buffer, address, table);
      else threads.copy(asBytes(target), heap.view("uint8", address, target.byteLength));
    }
    this.dispatch.drain?.(task, this.slotOf(task));
  }

  /** Does the first thing that it can: fills a slot, drains one, runs a task, or waits a little. */
  advance(): void {
    const { dispatch, slots, drained } = this;
    const { words } = this.pool.control;
    const finished = Atomics.load(words, Word.Finished);
    if (this.filled < Math.min(dispatch.tasks, drained + slots)) {
      this.fill(this.filled);
      const ticket = this.firstTicket + this.filled++;
      if (this.threadCount > 1) this.publish(ticket + 1);
      else perform(this.pool.control, this.context, ticket);
    } else if (Atomics.load(words, Word.SlotDone + (drained % slots)) > drained) {
      if (words[Word.Failed]) throw new Error(`the kernel ${dispatch.kernel} failed in a worker`);
      this.drain(drained);
      this.drained++;
    } else if (!this.runUnclaimed()) {
      this.awaitChange(finished);
    }
  }

  private slotOf(task: number): number {
    const { words } = this.pool.control;
    return (words[Word.SlotBase] + (task % this.slots) * words[Word.SlotBytes]) >>> 0;
  }

  private publish(tickets: number): void {
    Atomics.store(this.pool.control.words, Word.Published, tickets);
    Atomics.notify(this.pool.control.words, Word.Published, 1);
  }

  /** Runs a task that no worker has taken, if there is one. */
  private runUnclaimed(): boolean {
    const { words } = this.pool.control;
    const ticket = Atomics.load(words, Word.Claimed);
    if (ticket === words[Word.Published]) return false;
    if (claim(words, ticket)) perform(this.pool.control, this.context, ticket);
    return true;
  }

  private awaitChange(finished: number): void {
    const { words } = this.pool.control;
    for (let spins = 0; spins < SPINS_BEFORE_PAUSE; spins++) {
      if (Atomics.load(words, Word.Finished) !== finished) return;
    }
    threads.pause(words, Word.Finished, finished);
  }

  /** Withdraws the tasks that nobody has claimed and waits for the rest, which still use memory. */
  stop(): void {
    if (this.threadCount === 1) return;
    const { words } = this.pool.control;
    const claimed =
      (Atomics.exchange(words, Word.Claimed, words[Word.Published]) - this.firstTicket) | 0;
    for (let finished; (finished = Atomics.load(words, Word.Finished)) < claimed;) {
      this.awaitChange(finished);
    }
  }
}
