import { ORIGIN } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import { placeOf } from "../../core/sorted.js";
import { RECORD_WORDS, THROAT_WORDS } from "../kernels/layout.js";
import type { PairColumns } from "../tally.js";
import { type MeasureJob, runOnBoxes } from "./boxes.js";
import type { KeyedGrid } from "./keys.js";
import { recordsPerPosition } from "./tally.js";

/** Gives `THROAT_WORDS` for each pair of keys that touch. `radii` has the bits of each pixel's distance. */
export async function throatsOnCpu(
  job: MeasureJob,
  labels: KeyedGrid,
  radii: KeyedGrid,
  { a, b }: PairColumns,
  adjacency: number,
): Promise<Uint32Array> {
  const { size, shape } = labels.grid;
  const throats = allocate("uint32", THROAT_WORDS * a.length);
  job.set({ adjacency });
  await runOnBoxes(job, labels, radii, {
    kernel: "countThroats",
    positions: { start: ORIGIN, size },
    hasMargin: true,
    share: 1,
    records: recordsPerPosition({ kind: "contacts", adjacency }, shape.length),
    pairs: 0,
    take(records) {
      for (let at = 0; at < records.length; at += RECORD_WORDS) {
        const first = placeOf(a, records[at]);
        const others = b.subarray(first, placeOf(a, records[at] + 1));
        const to = THROAT_WORDS * (first + placeOf(others, records[at + 1]));
        if ((records[at + 2] - throats[to] || records[at + 3] - throats[to + 1]) > 0) {
          throats[to] = records[at + 2];
          throats[to + 1] = records[at + 3];
        }
        for (let word = 2; word < THROAT_WORDS; word++)
          throats[to + word] += records[at + 2 + word];
      }
    },
  });
  return throats;
}
