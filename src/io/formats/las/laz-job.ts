// Runs the LAZ kernels. Chunks are independent of each other, so each is a task.
import { aligned } from "../../../cpu/heap.js";
import type { CpuJob } from "../../../cpu/job.js";
import { Cpu, runInParallel } from "../../../cpu/runtime.js";
import { endOf, standardDimensions } from "./dimensions.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import { MODEL_BYTES_PER_EXTRA_BYTE, MODELS_BYTES, RECORDS_OFFSET } from "./kernels/layout.js";
import type { RecordLayout } from "./laz-record.js";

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

/** The parts of a slot. They are views, and valid until the next allocation. */
export interface ChunkSlot {
  readonly words: Uint32Array;
  records(points: number): Uint8Array;
  packed(bytes: number): Uint8Array;
}

interface Chunks {
  readonly count: number;
  readonly mostPoints: number;
  readonly mostBytes: number;
  /** The extra space that a writer needs for its layers. */
  readonly roomBytes: number;
  fill(chunk: number, slot: ChunkSlot): void;
  drain(chunk: number, slot: ChunkSlot): void;
}

export function codeChunks(job: LazJob, stride: number, chunks: Chunks): Promise<void> {
  // Records are copied in vectors, which may spill over the last one.
  const packedOffset = aligned(RECORDS_OFFSET + chunks.mostPoints * stride + 16);
  const roomBytes = aligned(chunks.roomBytes);
  const slotAt = (slot: number): ChunkSlot => ({
    words: job.heap.view("uint32", slot, RECORDS_OFFSET / 4),
    records: (points) => job.heap.view("uint8", slot + RECORDS_OFFSET, points * stride),
    packed: (bytes) => job.heap.view("uint8", slot + packedOffset, bytes),
  });
  job.set({ packedOffset, roomBytes });
  return job.run({
    kernel: "codeChunk",
    tasks: chunks.count,
    slotBytes: packedOffset + chunks.mostBytes,
    scratchBytes: roomBytes + MODELS_BYTES + stride * MODEL_BYTES_PER_EXTRA_BYTE,
    fill: (chunk, slot) => chunks.fill(chunk, slotAt(slot)),
    drain: (chunk, slot) => chunks.drain(chunk, slotAt(slot)),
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
