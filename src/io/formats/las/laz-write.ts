// Compresses point records in chunks, on all cores.
import { viewOf } from "../../binary/bytes.js";
import { MOST_GROWTH, SLOT_BYTES, SPARE_POINTS } from "./kernels/layout.js";
import { codeChunks, codeChunkTable, type LazJob, runLaz } from "./laz-job.js";
import { CHUNK_POINTS, type RecordLayout } from "./laz-record.js";
import type { PointColumns } from "./point-columns.js";

/** For chunks of these sizes: the table's offset, which goes before them, and the two parts of the table. */
export function aroundChunks(
  job: LazJob,
  sizes: readonly number[],
  pointsOffset: number,
): Uint8Array[] {
  const table = Uint32Array.from(sizes.flatMap((size) => [CHUNK_POINTS, size]));
  const stream = codeChunkTable(job, table, new Uint8Array(8 * sizes.length + 8), {
    pointsVary: false,
  });
  const [place, opening] = [new Uint8Array(8), new Uint8Array(8)];
  const end = sizes.reduce((at, size) => at + size, pointsOffset + place.length);
  viewOf(place).setBigInt64(0, BigInt(end), true);
  viewOf(opening).setUint32(4, sizes.length, true);
  return [place, opening, stream];
}

/** All that follows the header and its records. */
export function compressPoints(
  layout: RecordLayout & { count: number; pointsOffset: number },
  columns: PointColumns,
  threads: number | undefined,
): Promise<Uint8Array[]> {
  const { count, stride, pointsOffset } = layout;
  const mostPoints = Math.min(count, CHUNK_POINTS);
  const mostBytes = MOST_GROWTH * (mostPoints + SPARE_POINTS) * stride;
  return runLaz(layout, { isWriting: true, threads }, async (job) => {
    const chunks: Uint8Array[] = [];
    await codeChunks(job, stride, columns, {
      chunks: Array.from({ length: Math.ceil(count / CHUNK_POINTS) }, (_, chunk) => ({
        first: chunk * CHUNK_POINTS,
        points: Math.min(CHUNK_POINTS, count - chunk * CHUNK_POINTS),
      })),
      isWriting: true,
      mostBytes,
      drain(chunk, slot) {
        chunks[chunk] = new Uint8Array(slot.words[SLOT_BYTES]);
        job.read(slot.packed, chunks[chunk]);
      },
    });
    const [place, ...table] = aroundChunks(
      job,
      chunks.map(({ length }) => length),
      pointsOffset,
    );
    return [place, ...chunks, ...table];
  });
}
