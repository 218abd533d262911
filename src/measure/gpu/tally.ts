import { type Box, cellsIn } from "../../core/boxes.js";
import type { Slice } from "../../gpu/buffers.js";
import { wordsOf } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { sortPairs } from "../../gpu/sort.js";
import { RECORD_WORDS } from "../kernels/layout.js";
import { countPairs, listRecords } from "../shaders.generated.js";
import { type Counting, type PairColumns, positionsOf, Tally } from "../tally.js";
import { boxesOf, halvesOf, openBox } from "./boxes.js";
import type { DeviceKeys } from "./keys.js";

const SLOT_BYTES = 4 * RECORD_WORDS;
/** The first table has a slot for this many positions, and each further one is `GROWTH` times as large. */
const POSITIONS_PER_SLOT = 128;
const LEAST_SLOTS = 1024;
const GROWTH = 8;

const powerOfTwoBelow = (value: number): number => 2 ** Math.floor(Math.log2(value));

/** A filled table of `pair-table.wgsl`, and the slots of its pairs in order of their keys. */
interface Sorted {
  readonly table: Slice;
  readonly pairs: Slice;
  readonly count: number;
}

/** `summary` is that of `pair-table.wgsl`. */
function sortSlots(
  job: GpuJob,
  table: Slice,
  unsorted: Slice,
  [count, , firstBits, secondBits]: Uint32Array,
): Sorted {
  if (count === 0) return { table, pairs: unsorted, count };
  const bySecond = sortPairs(job, unsorted, count, 32 - Math.clz32(secondBits));
  job.forEach(listRecords, count, { table, pairs: bySecond });
  return { table, pairs: sortPairs(job, bySecond, count, 32 - Math.clz32(firstBits)), count };
}

function readRecords(job: GpuJob, { table, pairs, count }: Sorted): Promise<Uint32Array> {
  const records = job.scratch(count * SLOT_BYTES);
  job.forEach(listRecords, count, { table, pairs, records }, { RECORDS: true });
  return job.readWords(records, count * RECORD_WORDS);
}

/**
 * Fills the arrays that `columnsFor` gives, which spares the host a pass over records. `faceAreas` are
 * for the column `area` of contacts.
 */
export function readColumns<Columns extends PairColumns & { area?: Float64Array }>(
  job: GpuJob,
  columnsFor: (count: number) => Columns,
  faceAreas: readonly number[] = [],
): (sorted: Sorted) => Promise<Columns> {
  const words = faceAreas.map((area) => wordsOf("float64", area));
  const faces = { low: words.map(([low]) => low), high: words.map(([, high]) => high) };
  return async ({ table, pairs, count }) => {
    const found = columnsFor(count);
    const areas = found.area ? [found.area] : [];
    const columns = job.scratch((16 + 8 * areas.length) * count);
    const constants = { COLUMNS: true, AREAS: areas.length > 0 };
    job.forEach(listRecords, count, { table, pairs, columns, faces }, constants);
    await job.download(columns, found.size, found.a, found.b, ...areas);
    return found;
  };
}

/** The records of a grid, in order of their keys; or what `readWhole` makes of a table that holds them all. */
export async function tallyOnGpu<Whole = Uint32Array>(
  job: GpuJob,
  counting: Counting,
  first: DeviceKeys,
  second?: DeviceKeys,
  readWhole?: (sorted: Sorted) => Promise<Whole>,
): Promise<Uint32Array | Whole> {
  if (first.grid.cells === 0) return new Uint32Array(0);
  const { kind } = counting;
  const constants = { SHAPES: kind === "shapes", [kind.toUpperCase()]: true };
  const weights = kind === "shapes" ? await job.table(counting.weights) : job.scratch(8);
  const fixed = {
    weights,
    counting: { size: first.grid.size, adjacency: kind === "contacts" ? counting.adjacency : 0 },
  };
  const mostSlots = powerOfTwoBelow(job.context.bindingBytes / SLOT_BYTES);

  /** Resolves to undefined if the box has more pairs than the largest table holds. */
  async function count(box: Box): Promise<Sorted | undefined> {
    const dispatch = openBox(job, box, first, second);
    const wanted = Math.max(
      powerOfTwoBelow(2 * cellsIn(box.size)) / POSITIONS_PER_SLOT,
      LEAST_SLOTS,
    );
    for (let slots = Math.min(wanted, mostSlots); ; slots = Math.min(GROWTH * slots, mostSlots)) {
      const [table, summary] = [job.zeros(slots * SLOT_BYTES), job.zeros(16)];
      const pairs = job.scratch(8 * slots);
      dispatch(countPairs, { ...fixed, table, summary, pairs, hashing: { slots } }, constants);
      const found = await job.readWords(summary, 4);
      if (!found[1]) return sortSlots(job, table, pairs, found);
      if (slots === mostSlots) return undefined;
      job.release(table, summary, pairs);
    }
  }

  const all = positionsOf(first.grid, counting);
  const tally = new Tally(counting);
  for (const waiting = boxesOf(job, first, all); waiting.length > 0;) {
    const box = waiting.pop()!;
    const records = await job.scoped(async () => {
      const sorted = await count(box);
      return sorted && (box === all && readWhole ? readWhole(sorted) : readRecords(job, sorted));
    });
    if (records && box === all) return records;
    if (records) tally.add(records as Uint32Array);
    else waiting.push(...halvesOf(box));
    job.checkAlive();
  }
  return tally.merge();
}
