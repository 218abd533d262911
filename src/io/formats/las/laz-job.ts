// Runs the kernels of LAS and LAZ. Chunks are independent of each other, so each is a task.
import type { TypedArray } from "../../../core/dtype.js";
import { aligned } from "../../../cpu/heap.js";
import type { CpuJob } from "../../../cpu/job.js";
import { Cpu, runInParallel } from "../../../cpu/runtime.js";
import { endOf, standardDimensions } from "./dimensions.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import {
  MODEL_BYTES_PER_EXTRA_BYTE,
  MODELS_BYTES,
  RECORDS_OFFSET,
  SLOT_POINTS,
} from "./kernels/layout.js";
import type { RecordLayout } from "./laz-record.js";
import { layOutColumns, type PointColumns } from "./point-columns.js";

export type LazJob = CpuJob<Kernel, Uniform>;

/** The context of each return number, in a row for each number of returns, as the format lists them. */
const LEGACY_CONTEXTS = "fedcba98 e0136aa9 d1247bba c3458ccb b6789ddc aabcdeed 9abcdefe 89abcdef";
const EXTENDED_CONTEXTS =
  "0123453445555555 1013333333333333 2124444444433333 3345444444444444 " +
  "4344544444444444 5344454444444444 3344445444444444 4344444544444444 " +
  "4344444454444444 5344444445444444 5344444444544444 5334444444455444 " +
  "5334444444455544 5334444444445554 5334444444444555 5334444444444455";

function returnContextsOf(pointFormat: number): Uint8Array {
  const rows = (pointFormat < 6 ? LEGACY_CONTEXTS : EXTENDED_CONTEXTS).split(" ");
  return Uint8Array.from(rows.map((row) => row.padEnd(16, "0")).join(""), (digit) =>
    parseInt(digit, 16),
  );
}

export function runLaz<Result>(
  { pointFormat, stride }: RecordLayout,
  { isWriting, threads }: { isWriting: boolean; threads: number | undefined },
  work: (job: LazJob) => Promise<Result>,
): Promise<Result> {
  return runInParallel(new Cpu(threads), kernels, (job) => {
    const returnContexts = job.allocate(256);
    job.write(returnContexts, returnContextsOf(pointFormat));
    const standardBytes = endOf(standardDimensions(pointFormat));
    job.set({ isWriting, pointFormat, stride, standardBytes, returnContexts });
    return work(job);
  });
}

export interface ChunkSlot {
  readonly address: number;
  /** A view of the words that open the slot, valid until the next allocation. */
  readonly words: Uint32Array;
  /** The address of the compressed chunk. */
  readonly packed: number;
}

interface ChunkWork {
  readonly chunks: readonly { readonly first: number; readonly points: number }[];
  readonly isWriting: boolean;
  /** The most bytes of a compressed chunk. Without it, the slots hold plain records. */
  readonly mostBytes?: number;
  fill?(chunk: number, slot: ChunkSlot): void;
  drain(chunk: number, slot: ChunkSlot): void;
}

/** Turns the columns into chunks, or the chunks into columns. The caller moves the chunks' bytes. */
export function codeChunks(
  job: LazJob,
  stride: number,
  columns: PointColumns,
  work: ChunkWork,
): Promise<void> {
  const { chunks, isWriting, mostBytes = 0 } = work;
  const isCompressed = work.mostBytes !== undefined;
  const mostPoints = chunks.reduce((most, { points }) => Math.max(most, points), 0);
  // Records are copied in vectors, which may spill over the last one.
  const recordsEnd = aligned(RECORDS_OFFSET + mostPoints * stride + 16);
  const laidOut = layOutColumns(job, columns, mostPoints, recordsEnd);
  const packedOffset = laidOut.end;
  // A writer's layers wait in the scratch memory until their sizes are known.
  const roomBytes = isWriting ? aligned(mostBytes) : 0;
  const slotAt = (address: number): ChunkSlot => ({
    address,
    words: job.heap.view("uint32", address, RECORDS_OFFSET / 4),
    packed: address + packedOffset,
  });
  const partsOf = (chunk: number, slot: number): [number, TypedArray][] =>
    laidOut.partsOf(slot, chunks[chunk].first, chunks[chunk].points);
  job.set({ packedOffset, roomBytes });
  return job.run({
    kernel: isCompressed ? "codeChunk" : "moveColumns",
    tasks: chunks.length,
    slotBytes: packedOffset + mostBytes,
    scratchBytes: isCompressed ? roomBytes + MODELS_BYTES + stride * MODEL_BYTES_PER_EXTRA_BYTE : 0,
    results: isWriting ? undefined : partsOf,
    fill(chunk, address) {
      const slot = slotAt(address);
      slot.words[SLOT_POINTS] = chunks[chunk].points;
      if (isWriting) for (const part of partsOf(chunk, address)) job.feed(...part);
      work.fill?.(chunk, slot);
    },
    drain: (chunk, address) => work.drain(chunk, slotAt(address)),
  });
}

/** Fills `stream` from `table`, or `table` from `stream`. Returns the stream's part that was used. */
export function codeChunkTable(
  job: LazJob,
  table: Uint32Array,
  stream: Uint8Array,
  { pointsVary }: { pointsVary: boolean },
): Uint8Array {
  const [tableAt, streamAt, scratch] = [table.byteLength, stream.length, MODELS_BYTES].map(
    (bytes) => job.allocate(bytes),
  );
  job.write(tableAt, table);
  job.write(streamAt, stream);
  const chunks = table.length / 2;
  const used = job.kernels.codeChunkTable(
    tableAt,
    chunks,
    +pointsVary,
    streamAt,
    stream.length,
    scratch,
  );
  job.read(tableAt, table);
  job.read(streamAt, stream);
  job.free(tableAt, streamAt, scratch);
  return stream.subarray(0, used);
}
