// Region tables, reduced on the GPU from runs: no label image is painted.
import { allocate, bytesOf, isBigInt, isFloat } from "../../core/dtype.js";
import type { LabelPlan } from "../../core/label-calls.js";
import type { MaskRule, Value } from "../../core/mask.js";
import type { RegionTable } from "../../core/table.js";
import { type Block, cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { sumIntensities, sumMoments } from "../shaders.generated.js";
import { type Components, findComponents, forEachTile, partOfBlock } from "./components.js";
import { blocksOf, findLargeComponents, numberBlocks } from "./labelling.js";
import { INTENSITY_WORDS, momentWords, type Records, TableBuilder, valuesOf } from "./records.js";

/** Visits the components' records, as many at a time as one binding holds. */
async function readRecords(
  job: GpuJob,
  block: Block,
  components: Components,
  intensity: DeviceGrid | undefined,
  visit: (records: Records, first: number) => void,
): Promise<void> {
  const cells =
    intensity && partOfBlock(job, intensity, block).read(intensity.array, bytesOf(intensity.dtype));
  const step = Math.floor(job.context.bindingBytes / (4 * momentWords(block)));
  for (let first = 0; first < components.count; first += step) {
    const count = Math.min(step, components.count - first);
    const records = { firstLabel: first + 1, count };
    const moments = job.zeros(4 * count * momentWords(block));
    forEachTile(job, sumMoments, components, { totals: moments, records });
    const totals = intensity && job.zeros(4 * count * INTENSITY_WORDS);
    for (const SECOND of intensity ? [false, true] : []) {
      const { dtype } = intensity!;
      const constants = {
        ...cellConstants(dtype),
        SIGNED: !isFloat(dtype) && dtype[0] !== "u",
        SECOND,
      };
      forEachTile(job, sumIntensities, components, { cells, totals, records }, constants);
    }
    const words = await job.readWords(moments, count * momentWords(block));
    const intensities = totals && (await job.readWords(totals, count * INTENSITY_WORDS));
    job.release(moments, totals);
    visit({ block, count, moments: words, intensities }, first);
  }
}

async function forEachRecords(
  job: GpuJob,
  grid: DeviceGrid,
  blocks: readonly Block[],
  plan: LabelPlan,
  intensity: DeviceGrid | undefined,
  visit: (records: Records, first: number, blockIndex: number) => void,
): Promise<void> {
  for (const [index, block] of blocks.entries()) {
    await job.scoped(async () => {
      const components = await findComponents(job, grid, block, plan);
      await readRecords(job, block, components, intensity, (records, first) =>
        visit(records, first, index),
      );
    });
    job.progress((blocks.length + index + 1) / (2 * blocks.length));
  }
}

async function gatherRegions(
  job: GpuJob,
  grid: DeviceGrid,
  plan: LabelPlan,
  intensity: DeviceGrid | undefined,
): Promise<TableBuilder> {
  const blocks = blocksOf(job, grid, plan, intensity?.dtype);
  if (blocks.length === 1) {
    const components = await findLargeComponents(job, grid, blocks[0], plan);
    const builder = new TableBuilder(grid, components.count, intensity?.dtype);
    await readRecords(job, blocks[0], components, intensity, (records, first) =>
      builder.add(records, (record) => first + record + 1),
    );
    return builder;
  }
  const { numbers, count } = await numberBlocks(job, grid, blocks, plan, { kind: "labels" });
  const builder = new TableBuilder(grid, count, intensity?.dtype);
  await forEachRecords(job, grid, blocks, plan, intensity, (records, first, block) =>
    builder.add(records, (record) => numbers[block][first + record]),
  );
  return builder;
}

export async function tabulateComponents(
  job: GpuJob,
  grid: DeviceGrid,
  plan: LabelPlan,
  intensity: DeviceGrid | undefined,
): Promise<RegionTable> {
  const table = (await gatherRegions(job, grid, plan, intensity)).finish();
  if (!plan.rule.byValue) table.value.fill((isBigInt(grid.dtype) ? 1n : 1) as never);
  return table;
}

/** A label's region is the union of the components that hold its value. */
export async function tabulateValues(
  job: GpuJob,
  grid: DeviceGrid,
  rule: MaskRule,
  intensity: DeviceGrid | undefined,
): Promise<RegionTable> {
  const plan: LabelPlan = { rule, reach: 3, periodic: [false, false, false], minSize: 0 };
  const blocks = blocksOf(job, grid, plan, intensity?.dtype);
  const parts: Records[] = [];
  await forEachRecords(job, grid, blocks, plan, intensity, (records) => parts.push(records));

  const values = parts.map((records) => valuesOf(records, grid.dtype));
  const all = allocate(
    grid.dtype,
    parts.reduce((sum, { count }) => sum + count, 0),
  );
  values.reduce((at, part) => (all.set(part as never, at), at + part.length), 0);
  all.sort();
  const ids = all.filter((id: Value, at: number) => at === 0 || id !== all[at - 1]);
  const labelOf = (id: Value): number => {
    let [low, high] = [0, ids.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };

  const builder = new TableBuilder(grid, ids.length, intensity?.dtype);
  parts.forEach((records, part) => builder.add(records, (record) => labelOf(values[part][record])));
  return { ...builder.finish(), label: ids };
}
