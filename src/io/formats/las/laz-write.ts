// Compresses point records in chunks, on all cores.
import { viewOf } from "../../binary/bytes.js";
import { MOST_GROWTH, SLOT_BYTES, SLOT_POINTS, SPARE_POINTS } from "./kernels/layout.js";
import { codeChunks, codeChunkTable, runLaz } from "./laz-job.js";
import { CHUNK_POINTS, type RecordLayout } from "./laz-record.js";

/** All that follows the header and its records. `fill` writes records into zeroed memory. */
export function compressPoints(
  layout: RecordLayout & { count: number; pointsOffset: number },
  threads: number | undefined,
  fill: (block: Uint8Array, first: number) => void,
): Promise<Uint8Array[]> {
  const { count, stride, pointsOffset } = layout;
  const mostPoints = Math.min(count, CHUNK_POINTS);
  const mostBytes = MOST_GROWTH * (mostPoints + SPARE_POINTS) * stride;
  return runLaz(layout, { isWriting: true, threads }, async (job) => {
    const chunks: Uint8Array[] = [];
    await codeChunks(job, stride, {
      count: Math.ceil(count / CHUNK_POINTS),
      mostPoints,
      mostBytes,
      roomBytes: mostBytes,
      fill(chunk, slot) {
        const points = Math.min(CHUNK_POINTS, count - chunk * CHUNK_POINTS);
        slot.words[SLOT_POINTS] = points;
        fill(slot.records(points).fill(0), chunk * CHUNK_POINTS);
      },
      drain: (_, slot) => chunks.push(slot.packed(slot.words[SLOT_BYTES]).slice()),
    });
    const table = Uint32Array.from(chunks.flatMap(({ length }) => [CHUNK_POINTS, length]));
    const stream = codeChunkTable(job, table, new Uint8Array(8 * chunks.length + 8), {
      pointsVary: false,
    });
    const [place, opening] = [new Uint8Array(8), new Uint8Array(8)];
    const end = chunks.reduce((at, { length }) => at + length, pointsOffset + place.length);
    viewOf(place).setBigInt64(0, BigInt(end), true);
    viewOf(opening).setUint32(4, chunks.length, true);
    return [place, ...chunks, opening, stream];
  });
}
