// Finds the chunks of a LAZ file, and unpacks them on all cores.
import { tooLarge } from "../../../core/errors.js";
import { viewOf } from "../../binary/bytes.js";
import { corrupt, cutShort } from "../../faults.js";
import { checkRange, readRange, readUpTo, type ByteSource } from "../../binary/source.js";
import type { Header } from "./header.js";
import { SLOT_BYTES, SLOT_DAMAGED } from "./kernels/layout.js";
import { codeChunks, codeChunkTable, runLaz } from "./laz-job.js";
import { chunkPointsOf, refuseWaveforms, VARYING_CHUNKS } from "./laz-record.js";
import type { PointColumns } from "./point-columns.js";

/** The compressed points are held in one array. */
const MAX_LAZ_BYTES = 1_900_000_000;

/** No valid file has more points for each compressed byte, even if all its points are equal. */
const MOST_POINTS_A_BYTE = 500;

/** The size of the chunk table's offset, which comes before the first chunk. */
export const PLACE_BYTES = 8;

interface Chunk {
  readonly first: number;
  readonly points: number;
  /** The offset from the start of the first chunk. */
  readonly start: number;
  readonly bytes: number;
}

/** A writer that could not seek has stored the chunk table's offset at the very end of the file. */
async function findChunkTable(source: ByteSource, header: Header): Promise<number> {
  const offsetAt = async (at: number): Promise<number> =>
    Number(viewOf(await readRange(source, at, PLACE_BYTES)).getBigInt64(0, true));
  const table = await offsetAt(header.pointsOffset);
  return table === -1 ? offsetAt(source.size - PLACE_BYTES) : table;
}

export async function readChunkTable(source: ByteSource, header: Header): Promise<Chunk[]> {
  const chunkPoints = chunkPointsOf(header);
  const place = await findChunkTable(source, header);
  const count = viewOf(await readRange(source, place, 8)).getUint32(4, true);
  if (count > source.size) throw corrupt(`it lists ${count} chunks`);
  const stream = await readUpTo(source, place + 8, 16 * count + 8);
  const table = new Uint32Array(2 * count).fill(chunkPoints);
  await runLaz(header, { isWriting: false, threads: 1 }, async (job) =>
    codeChunkTable(job, table, stream, { pointsVary: chunkPoints === VARYING_CHUNKS }),
  );
  const chunks: Chunk[] = [];
  let [left, start] = [header.count, 0];
  for (let at = 0; at < table.length && left > 0; start += table[at + 1], at += 2) {
    const points = Math.min(table[at], left);
    if (points > 0)
      chunks.push({ first: header.count - left, points, start, bytes: table[at + 1] });
    left -= points;
  }
  if (left > 0 || header.pointsOffset + PLACE_BYTES + start > place) {
    throw corrupt("its table of chunks does not fit its points");
  }
  return chunks;
}

/**
 * Checks the file before any memory is allocated for its points. Returns a function that unpacks
 * the points into columns.
 */
export async function openLaz(
  source: ByteSource,
  header: Header,
  threads: number | undefined,
): Promise<(columns: PointColumns) => Promise<void>> {
  refuseWaveforms(header.pointFormat, "read: unpack it to LAS");
  if (source.size > MAX_LAZ_BYTES) {
    throw tooLarge(`the limit for LAZ is ${MAX_LAZ_BYTES} bytes: unpack it to LAS, or tile it`);
  }
  const least = Math.ceil(header.count / MOST_POINTS_A_BYTE);
  if (least > source.size) throw cutShort(least, source.size);
  if (header.count === 0) return async () => {};
  checkRange(source, header.pointsOffset, header.stride);
  const chunks = await readChunkTable(source, header);
  const { start, bytes } = chunks.at(-1)!;
  const packed = await readRange(source, header.pointsOffset + PLACE_BYTES, start + bytes);
  return (columns) =>
    runLaz(header, { isWriting: false, threads }, (job) =>
      codeChunks(job, header.stride, columns, {
        chunks,
        isWriting: false,
        mostBytes: chunks.reduce((most, { bytes }) => Math.max(most, bytes), header.stride),
        fill(chunk, slot) {
          const { start, bytes } = chunks[chunk];
          slot.words[SLOT_BYTES] = bytes;
          job.write(slot.packed, packed.subarray(start, start + bytes));
        },
        drain(_, slot) {
          if (slot.words[SLOT_DAMAGED]) throw corrupt("the compressed points are damaged");
        },
      }),
    );
}
