// Filters block by block, each read with its halo. Otsu's method first needs the whole
// grid's extremes. Those and the histogram are always counted on the CPU: reading takes far longer.
import { Blocks, type Box, packedView, triple } from "../../core/boxes.js";
import { tooLarge } from "../../core/errors.js";
import { checkGrid, type HostGrid } from "../../core/grid.js";
import { type Bins, binsFor, otsuOfCounts } from "../../core/otsu.js";
import { Cpu } from "../../cpu/runtime.js";
import { countHistogram, findExtremes } from "../../filter/cpu/statistics.js";
import { type Extremes, finiteRule, joinExtremes, NO_EXTREMES } from "../../filter/extremes.js";
import { kernels } from "../../filter/kernels.generated.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openZarrInput,
  resultWriter,
  SMALL_GRID_CELLS,
} from "../grid-request.js";
import type { Pipeline, Stage, TaskContext } from "../pipeline.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { filteringBytes, type FilterOptions, planFilter, withHalo } from "./plan.js";

const packed = ({ min, max, coversAll }: Extremes): Float64Array =>
  Float64Array.of(Number(min), Number(max), Number(coversAll));

/** Gives Otsu's threshold, or nothing for a filter. */
export async function filterPipeline(
  { call, request, layout: { block } }: State<GridRequest<FilterOptions>, BlockLayout>,
  scratch: Scratch,
): Promise<Pipeline<number | undefined>> {
  const array = await openZarrInput(request, scratch);
  const whole = layoutOf(array, request.spacing);
  const plan = planFilter(call, whole, request.options);
  const blocks = new Blocks(whole.size, block);
  const taskBytes = filteringBytes(array, plan, block);
  const writer = resultWriter(request, scratch, whole.shape, block, plan.dtype);
  const [parts, total] = ["extremes", "all-extremes"].map((kind) =>
    scratch.recordStore<{ extremes: Float64Array }>(kind),
  );
  const histograms = scratch.recordStore<{ counts: Uint32Array }>("histograms");
  const cpu = new Cpu(1);

  function extremesIn(store: typeof parts, index: number): Extremes {
    const [min, max, coversAll] = store.read(index, "extremes");
    return { min, max, coversAll: coversAll === 1 };
  }

  function bins(): Bins {
    const { min, max } = extremesIn(total, 0);
    const found = binsFor(whole, Number(min), Number(max));
    if (found) return found;
    throw tooLarge(
      `the integers from ${min} to ${max} span more than 2²⁰, too many for Otsu's method in chunks: give a threshold, or smooth first`,
    );
  }

  function forBlocks(
    name: string,
    weight: number,
    halo: typeof plan.halo,
    work: (index: number, grid: HostGrid, box: Box, context: TaskContext) => Promise<void>,
  ): Stage {
    return {
      name,
      weight,
      tasks: blocks.count,
      async run(index, context) {
        await context.reserve("a block with its halo", taskBytes, "use smaller chunks");
        const box = withHalo(blocks.boxAt(blocks.placeOf(index)), halo, whole.size);
        const shape = box.size.slice(-whole.shape.length);
        await work(
          index,
          checkGrid({ data: await array.read(box), shape, spacing: whole.spacing }),
          box,
          context,
        );
      },
    };
  }

  const survey: Stage[] = [
    forBlocks("extremes", 1, [0, 0, 0], async (index, grid) => {
      const found = await cpu.run(kernels, false, {}, (job) =>
        findExtremes(job, grid, finiteRule(grid.dtype)),
      );
      parts.write(index, { extremes: packed(found) });
    }),
    {
      name: "all-extremes",
      tasks: 1,
      weight: 0.01,
      gathers: true,
      frees: ["extremes"],
      async run() {
        let extremes = NO_EXTREMES;
        for (let index = 0; index < blocks.count; index++)
          extremes = joinExtremes(extremes, extremesIn(parts, index));
        total.write(0, { extremes: packed(extremes) });
        bins();
      },
    },
  ];
  const count = forBlocks("histograms", 1, plan.halo, async (index, grid) => {
    const counts = await cpu.run(kernels, false, {}, (job) => countHistogram(job, grid, bins()));
    histograms.write(index, { counts: new Uint32Array(counts) });
  });
  const filter = forBlocks(
    "filter",
    3,
    plan.halo,
    async (index, { data, shape, spacing }, padded, context) => {
      const [engine, grid] = [await context.engine(), { data, shape, spacing }];
      const result = await (call === "smooth"
        ? engine.smooth(grid, request.options)
        : engine.subtractBackground(grid, request.options));
      const { start, size } = blocks.boxAt(blocks.placeOf(index));
      const corner = triple((axis) => start[axis] - padded.start[axis]);
      await writer.writeChunk(
        blocks.placeOf(index),
        packedView(result.data, padded.size, corner),
        size,
      );
    },
  );

  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages: call === "otsu" ? [...survey, count] : [filter],
    async finish() {
      if (call !== "otsu") return void (await writer.writeMetadata());
      const counts = new Float64Array(bins().count);
      for (let index = 0; index < blocks.count; index++) {
        histograms.read(index, "counts").forEach((own, bin) => (counts[bin] += own));
      }
      return otsuOfCounts(whole.dtype, bins(), counts);
    },
  };
}
