import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, checkGridBeside, type Grid } from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { CpuFlood } from "../../flood/cpu/passes.js";
import { kernels } from "../../flood/kernels.generated.js";
import { expandLabels } from "../expand-labels/cpu.js";
import { floodSeeds, type GrowOptions, planGrow } from "./plan.js";

export async function grow<T extends TypedArray>(
  cpu: CpuCaller,
  input: Grid<T>,
  options?: GrowOptions,
): Promise<Grid<T>> {
  const seeds = checkGrid(input, "seeds");
  const within = checkGridBeside(seeds, options?.within, "within");
  const along = checkGridBeside(seeds, options?.along, "along");
  const plan = planGrow({ seeds, within, along }, options);
  const [{ distance, spacing }, { signal, onProgress, out } = {}] = [plan, options];
  if (!within && !along) return expandLabels(cpu, input, { distance, signal, onProgress, out });
  checkApartFrom(out, [within?.data, along?.data]);
  const like = { ...seeds, spacing };
  const grown = await fillGrid(cpu, kernels, like, seeds.dtype, options, async (job, data) => {
    const grids = { seeds, within, along };
    if (along && distance < Infinity) {
      // The result's memory holds the pixels that are near enough, until the flood has read them.
      const near = { ...options, along: undefined, out: { data, shape: seeds.shape } };
      grids.within = checkGrid(await grow(nestedIn(job, 0.4), { ...input, spacing }, near));
    }
    // The stripes of a volume have such wide seams that small ones gain nothing.
    const flood = new CpuFlood(job, seeds, plan, { staysNear: seeds.size[0] === 1 });
    await flood.copyFromSeeds(await floodSeeds(flood, grids, plan), seeds, data, true);
  });
  return grown as Grid<T>;
}
