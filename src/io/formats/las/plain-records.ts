// Reads and writes the point records of an uncompressed file, a block at a time, on all cores.
import { allocate } from "../../../core/dtype.js";
import type { ByteSource } from "../../binary/source.js";
import { recordBlocks, recordsPerBlock } from "../../cloud/records.js";
import type { Header } from "./header.js";
import { RECORDS_OFFSET } from "./kernels/layout.js";
import { codeChunks, runLaz } from "./laz-job.js";
import type { RecordLayout } from "./laz-record.js";
import type { PointColumns } from "./point-columns.js";

const TASK_BYTES = 2 ** 18;
/** Each block is a job, which every thread must first join. So threads get few, large blocks. */
const blockBytesFor = (threads: number | undefined): number => (threads === 1 ? 2 ** 23 : 2 ** 26);
/** With fewer points than this, one thread finishes before the workers could start to help. */
const LARGE_POINTS = 500_000;

/** Moves the points from `first` on between `columns` and the records in `block`. */
function moveBlock(
  layout: RecordLayout,
  columns: PointColumns,
  block: Uint8Array,
  first: number,
  { isWriting, threads }: { isWriting: boolean; threads: number | undefined },
): Promise<void> {
  const { stride } = layout;
  const count = block.length / stride;
  const perTask = Math.ceil(TASK_BYTES / stride);
  const chunks = Array.from({ length: Math.ceil(count / perTask) }, (_, task) => ({
    first: first + task * perTask,
    points: Math.min(perTask, count - task * perTask),
  }));
  const recordsOf = (task: number): Uint8Array =>
    block.subarray(task * perTask * stride, (task + 1) * perTask * stride);
  const isLarge = columns.positions.length >= 3 * LARGE_POINTS;
  return runLaz(layout, { isWriting, threads: isLarge ? threads : 1 }, (job) =>
    codeChunks(job, stride, columns, {
      chunks,
      isWriting,
      fill(task, slot) {
        if (!isWriting) job.write(slot.address + RECORDS_OFFSET, recordsOf(task));
      },
      drain(task, slot) {
        if (isWriting) job.read(slot.address + RECORDS_OFFSET, recordsOf(task));
      },
    }),
  );
}

export async function readPlainRecords(
  source: ByteSource,
  header: Header,
  columns: PointColumns,
  threads: number | undefined,
): Promise<void> {
  const { count, stride, pointsOffset } = header;
  let first = 0;
  const records = { offset: pointsOffset, count, stride };
  for await (const block of recordBlocks(source, records, blockBytesFor(threads))) {
    await moveBlock(header, columns, block, first, { isWriting: false, threads });
    first += block.length / stride;
  }
}

export async function* writePlainRecords(
  layout: RecordLayout & { count: number },
  columns: PointColumns,
  threads: number | undefined,
): AsyncGenerator<Uint8Array> {
  const { count, stride } = layout;
  const perBlock = recordsPerBlock(stride, blockBytesFor(threads));
  for (let first = 0; first < count; first += perBlock) {
    const block = allocate("uint8", Math.min(perBlock, count - first) * stride);
    await moveBlock(layout, columns, block, first, { isWriting: true, threads });
    yield block;
  }
}
