// The control block: shared memory through which the calling thread hands tasks to the workers.
//
// Each task has a ticket, taken from a counter that is never reset. A thread owns a task once it
// has advanced `Word.Claimed` past the task's ticket. A dispatch ends only when all its claimed
// tasks are done, so the words that describe it do not change while any thread owns one of its
// tasks.

/** Indices into `ControlBlock.words`. Those that threads write often have a cache line each. */
export const enum Word {
  Published = 0,
  Claimed = 16,
  Finished = 32,
  /** Workers with this number or a higher one take no tasks. A negative value tells all to exit. */
  Workers = 48,
  /** The number of `WorkerUpdate` messages that each worker has been sent. */
  Updates,
  Failed,
  Space,
  Pages,
  Kernel,
  FirstTicket,
  Slots,
  SlotBase,
  SlotBytes,
  ScratchBase,
  ScratchBytes,
  /** One word per slot: the number of its last finished task, plus 1. */
  SlotDone = 64,
}

export const MAX_SLOTS = 512;
const MAX_UNIFORMS = 128;
const WORDS = Word.SlotDone + MAX_SLOTS;
/** The largest number of copies that a task can make between its slot and shared buffers. */
export const MAX_MOVES = 24;
const MOVES_OFFSET = 4 * WORDS + 8 * MAX_UNIFORMS;

/** The fields of one copy between a slot and a shared buffer. A `Bytes` of 0 ends a slot's list. */
export const enum Move {
  Bytes,
  /** This is 1 for a copy to the buffer after the kernel, and 0 for a copy from it beforehand. */
  IsOut,
  Address,
  Buffer,
  Offset,
  /** If this is not 0, the slot holds a 32-bit word for each value, and a value has this many bytes. */
  ValueBytes,
  /** The buffer in which those words are indices, or -1 if they are narrowed to the values. */
  Table,
  TableOffset,
  Numbers,
}

export const SLOT_NUMBERS = Move.Numbers * MAX_MOVES + 1;
export const CONTROL_BLOCK_BYTES = MOVES_OFFSET + 8 * SLOT_NUMBERS * MAX_SLOTS;
export const PAGE_BYTES = 65536;

export interface ControlBlock {
  readonly words: Int32Array;
  /** The values of the space's uniforms, in order of export. */
  readonly uniforms: Float64Array;
  /** The copies that the tasks must make, as `SLOT_NUMBERS` numbers for each slot. */
  readonly moves: Float64Array;
}

/** Everything that one thread needs to run tasks. */
export interface ThreadContext {
  /** The calling thread is number 0. */
  readonly thread: number;
  readonly program: Program;
  readonly memory: WebAssembly.Memory;
  /** The caller's shared buffers. A move refers to one by its index in this list. */
  readonly buffers: readonly ArrayBufferLike[];
  copy(target: Uint8Array, source: Uint8Array): void;
}

export type KernelFunction = (...parameters: number[]) => number;

/** A kernel module instantiated on one thread. Its exported globals are the uniforms. */
export interface Program {
  readonly exports: WebAssembly.Exports;
  readonly kernels: KernelFunction[];
  readonly uniforms: WebAssembly.Global[];
}

export function controlBlockOn(buffer: ArrayBufferLike): ControlBlock {
  return {
    words: new Int32Array(buffer, 0, WORDS),
    uniforms: new Float64Array(buffer, 4 * WORDS, MAX_UNIFORMS),
    moves: new Float64Array(buffer, MOVES_OFFSET),
  };
}

export function programOf({ exports }: WebAssembly.Instance): Program {
  const values = Object.values(exports);
  return {
    exports,
    kernels: values.filter((value) => typeof value === "function") as KernelFunction[],
    uniforms: values.filter((value) => value instanceof WebAssembly.Global),
  };
}

export function claim(words: Int32Array, ticket: number): boolean {
  return Atomics.compareExchange(words, Word.Claimed, ticket, ticket + 1) === ticket;
}

function gather<T extends Uint8Array | Uint16Array | Uint32Array | BigUint64Array>(
  to: T,
  table: T,
  indices: Uint32Array,
): void {
  const zero = typeof table[0] === "bigint" ? 0n : 0;
  for (let at = 0; at < to.length; at++)
    to[at] = indices[at] < table.length ? table[indices[at]] : zero;
}

/**
 * Fills `target` with values of this many bytes, one for each word at `address`. The words are indices
 * into `table`, where one beyond its buffer gives 0, or without a table are narrowed.
 */
export function fillFromWords(
  target: Uint8Array,
  bytes: number,
  memory: ArrayBufferLike,
  address: number,
  table?: Pick<Uint8Array, "buffer" | "byteOffset">,
): void {
  const Type = [Uint8Array, Uint16Array, Uint32Array, BigUint64Array][
    Math.log2(bytes)
  ] as Uint32ArrayConstructor;
  const to = new Type(target.buffer, target.byteOffset, target.length / bytes);
  const words = new Uint32Array(memory, address, to.length);
  if (!table) return to.set(words);
  const length = Math.floor((table.buffer.byteLength - table.byteOffset) / bytes);
  gather(to, new Type(table.buffer, table.byteOffset, length), words);
}

function move({ moves }: ControlBlock, context: ThreadContext, slot: number, isOut: number): void {
  for (let at = slot * SLOT_NUMBERS; moves[at + Move.Bytes] > 0; at += Move.Numbers) {
    if (moves[at + Move.IsOut] !== isOut) continue;
    const bytes = moves[at + Move.Bytes];
    const [{ buffer }, address] = [context.memory, moves[at + Move.Address]];
    const outer = new Uint8Array(
      context.buffers[moves[at + Move.Buffer]],
      moves[at + Move.Offset],
      bytes,
    );
    if (moves[at + Move.ValueBytes]) {
      const table = context.buffers[moves[at + Move.Table]];
      const byteOffset = moves[at + Move.TableOffset];
      fillFromWords(
        outer,
        moves[at + Move.ValueBytes],
        buffer,
        address,
        table && { buffer: table, byteOffset },
      );
    } else if (isOut) context.copy(outer, new Uint8Array(buffer, address, bytes));
    else context.copy(new Uint8Array(buffer, address, bytes), outer);
  }
}

/** Runs a claimed task as `kernel(task, slot, scratch)`, between the copies for its slot. */
export function perform(control: ControlBlock, context: ThreadContext, ticket: number): void {
  const { words } = control;
  const { program, thread } = context;
  const task = (ticket - words[Word.FirstTicket]) | 0;
  const slot = task % words[Word.Slots];
  try {
    move(control, context, slot, 0);
    program.kernels[words[Word.Kernel]]?.(
      task,
      words[Word.SlotBase] + slot * words[Word.SlotBytes],
      words[Word.ScratchBase] + thread * words[Word.ScratchBytes],
    );
    move(control, context, slot, 1);
  } catch (error) {
    Atomics.store(words, Word.Failed, 1);
    if (thread === 0) throw error;
  } finally {
    Atomics.store(words, Word.SlotDone + slot, task + 1);
    Atomics.add(words, Word.Finished, 1);
  }
}
