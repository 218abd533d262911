import type { Box } from "../../core/boxes.js";
import { type Counting, positionsOf, Tally } from "../tally.js";
import { type MeasureJob, runOnBoxes } from "./boxes.js";
import type { KeyedGrid } from "./keys.js";

const KERNELS = {
  overlaps: "countOverlaps",
  contacts: "countContacts",
  shapes: "countShapes",
  rims: "countRims",
} as const;

export interface TallyOptions {
  /** The part of the remaining progress that the tally stands for. */
  readonly share?: number;
  /** The positions that count, if not all. */
  readonly positions?: Box;
}

export function recordsPerPosition(counting: Counting, axes: number): number {
  if (counting.kind === "overlaps") return 1;
  if (counting.kind === "shapes") return 2 ** axes + 1;
  return counting.kind === "contacts" && counting.adjacency > 1 ? (3 ** axes - 1) / 2 : axes;
}

/** The records of a grid, in order of their keys. */
export async function tallyOnCpu(
  job: MeasureJob,
  counting: Counting,
  first: KeyedGrid,
  second?: KeyedGrid,
  { share = 1, positions = positionsOf(first.grid, counting) }: TallyOptions = {},
): Promise<Uint32Array> {
  if (first.grid.cells === 0) return new Uint32Array(0);
  if (counting.kind === "contacts") job.set({ adjacency: counting.adjacency });
  if (counting.kind === "shapes") {
    const weights = job.allocate(counting.weights.byteLength);
    job.write(weights, counting.weights);
    job.set({ weights });
  }
  const tally = new Tally(counting);
  await runOnBoxes(job, first, second, {
    kernel: KERNELS[counting.kind],
    positions,
    hasMargin: counting.kind !== "overlaps",
    share,
    records: recordsPerPosition(counting, first.grid.shape.length),
    pairs: 0,
    take: (records) => tally.add(records),
  });
  return tally.merge();
}
