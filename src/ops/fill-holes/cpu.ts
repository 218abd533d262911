import { bytesOf, type TypedArray } from "../../core/dtype.js";
import { checkGrid, contiguousData, type Grid, type HostGrid } from "../../core/grid.js";
import { slabsInto } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { pairedSlabsOf } from "../../cpu/paired-slabs.js";
import { type CpuCaller, nestedIn, runInParallel } from "../../cpu/runtime.js";
import { chooseAtBorder } from "../../label/choices.js";
import { labelRuns } from "../../label/cpu/components.js";
import { paintComponents, paintSlabs } from "../../label/cpu/paint.js";
import { kernels } from "../../label/kernels.generated.js";
import type { MaskOrValues, PerLabelOption } from "../../label/plan.js";
import type { MeasureJob } from "../../measure/cpu/boxes.js";
import { tallyOnCpu } from "../../measure/cpu/tally.js";
import { kernels as measuring } from "../../measure/kernels.generated.js";
import { PLAIN_KEYS } from "../../measure/keys.js";
import { viewOfBox } from "../crop/plan.js";
import { keysOf } from "../measure/cpu-keys.js";
import { relabel } from "../relabel/cpu.js";
import { fillPieces, type HolePasses, needsPieces } from "./fill.js";
import { kernels as painting } from "./kernels.generated.js";
import { type FillHolesOptions, type FillHolesPlan, planFillHoles } from "./plan.js";

async function labelPieces(
  job: MeasureJob,
  grid: HostGrid,
  plan: FillHolesPlan,
  data: TypedArray,
): Promise<HolePasses> {
  const { labels, count } = await paintComponents(nestedIn(job, 0.3), grid, plan);
  const pieces = checkGrid(labels);
  return {
    count,
    readPieces: async (box) => contiguousData(viewOfBox(pieces, box)) as Uint32Array,
    readValues: async (box) => contiguousData(viewOfBox(grid, box)),
    async tallyRims() {
      const keys = await keysOf(job, grid, plan.labelRule);
      const numbered = { grid: pieces, keying: PLAIN_KEYS };
      const records = await tallyOnCpu(job, { kind: "rims" }, numbered, keys, { share: 0.7 });
      return { records, keying: keys.keying };
    },
    relabelPieces: (options) =>
      relabel(nestedIn(job, 1), labels, { ...options, out: { data, shape: grid.shape } }),
    paint: (found) =>
      runInParallel(nestedIn(job, 1), painting, (inner) => {
        const [numbers, fillings] = [found.numbers, found.values].map((list) => {
          const address = inner.allocate(list.byteLength);
          inner.write(address, list);
          return address;
        });
        inner.set({ cells: grid.cells, valueBytes: bytesOf(grid.dtype), numbers, fillings });
        const slabs = pairedSlabsOf(inner, grid, pieces);
        return inner.run({
          ...slabs,
          kernel: "paintFillings",
          share: 1,
          results: slabsInto(grid, data),
        });
      }),
  };
}

export async function fillHoles<T extends TypedArray, PerLabel extends boolean = false>(
  cpu: CpuCaller,
  input: Grid<T>,
  options?: FillHolesOptions<Grid> & PerLabelOption<PerLabel>,
): Promise<Grid<MaskOrValues<T, PerLabel>>> {
  const grid = checkGrid(input);
  const plan = planFillHoles(grid, options);
  const filled = needsPieces(plan)
    ? fillGrid(
        cpu,
        measuring,
        grid,
        plan.perLabel ? grid.dtype : "uint8",
        options,
        async (job, data) => fillPieces(await labelPieces(job, grid, plan, data), grid, plan),
      )
    : fillGrid(cpu, kernels, grid, "uint8", options, async (job, data) => {
        await labelRuns(job, grid, plan, chooseAtBorder);
        await paintSlabs(job, grid, data, { kernel: "fillSlab", scratchBytes: 4 * SLAB_CELLS });
      });
  return filled as Promise<Grid<MaskOrValues<T, PerLabel>>>;
}
