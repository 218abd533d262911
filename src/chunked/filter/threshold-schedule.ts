// Finds a threshold from the whole grid's extremes, and then from its histograms. Those are always
// counted on the CPU: reading takes far longer.
import { Blocks, ORIGIN } from "../../core/boxes.js";
import { tooLarge } from "../../core/errors.js";
import { checkGrid, type HostGrid } from "../../core/grid.js";
import { Cpu, runSerially } from "../../cpu/runtime.js";
import { countHistogram, findExtremes } from "../../filter/cpu/statistics.js";
import type { FilterJob } from "../../filter/cpu/strips.js";
import { type Extremes, finiteRule, joinExtremes, NO_EXTREMES } from "../../filter/extremes.js";
import type { AnyBins } from "../../filter/histograms.js";
import { kernels } from "../../filter/kernels.generated.js";
import { checkMethod } from "../../ops/find-threshold/plan.js";
import { mostHistograms, searchThreshold } from "../../ops/find-threshold/search.js";
import { type BlockLayout, layoutOf, openZarrInput, SMALL_GRID_CELLS } from "../grid-request.js";
import type { Schedule, Stage } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { filteringBytes, type FilterRequest } from "./plan.js";

/** The records, and the stages, of the first histogram and of the second. */
const HISTOGRAMS = ["histograms", "fine-histograms"];

const packed = ({ min, max, coversAll }: Extremes): Float64Array =>
  Float64Array.of(Number(min), Number(max), Number(coversAll));

export async function thresholdSchedule(
  { request, layout: { block } }: State<FilterRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Schedule<number>> {
  const array = await openZarrInput(request, scratch);
  const whole = layoutOf(array, request.spacing);
  const method = checkMethod(request.options);
  const rounds = HISTOGRAMS.slice(0, mostHistograms(method));
  const blocks = new Blocks(whole.size, block);
  const taskBytes = filteringBytes([array], { halo: ORIGIN, dtype: whole.dtype }, block);
  const [parts, total] = ["extremes", "all-extremes"].map((kind) =>
    scratch.recordStore<{ extremes: Float64Array }>(kind),
  );
  const histograms = rounds.map((kind) => scratch.recordStore<{ counts: Uint32Array }>(kind));
  const sums = rounds.map((kind) => scratch.recordStore<{ counts: Float64Array }>(`all-${kind}`));
  const cpu = new Cpu(1);

  function extremesIn(store: typeof parts, index: number): Extremes {
    const [min, max, coversAll] = store.read(index, "extremes");
    return { min, max, coversAll: coversAll === 1 };
  }

  /** Runs the search on the histograms before a round. It gives that round's bins, or else the threshold. */
  function replay(round: number): AnyBins | number {
    const extremes = extremesIn(total, 0);
    const search = searchThreshold(method, whole, extremes);
    let step = search.next();
    for (let done = 0; done < round && !step.done; done++)
      step = search.next(sums[done].read(0, "counts"));
    if (step.value !== undefined) return step.value;
    const name = method === "otsu" ? "Otsu's method" : "the triangle method";
    throw tooLarge(
      `the integers from ${extremes.min} to ${extremes.max} span more than 2²⁰, too many for ${name} in chunks: give a threshold, or smooth first`,
    );
  }

  const replays: ReturnType<typeof replay>[] = [];
  function binsOf(round: number): AnyBins | undefined {
    const wanted = (replays[round] ??= replay(round));
    return typeof wanted === "number" ? undefined : wanted;
  }

  /** A stage that visits each block, and one that gathers their records. */
  function survey(
    name: string,
    isNeeded: () => boolean,
    visit: (job: FilterJob, grid: HostGrid, index: number) => Promise<void>,
    gather: () => void,
  ): Stage[] {
    const run: Stage["run"] = async (index, context) => {
      if (!isNeeded()) return;
      await context.reserve("a block", taskBytes, "use smaller chunks");
      const box = blocks.boxAt(blocks.placeOf(index));
      const grid = checkGrid({ data: await array.read(box), shape: box.size });
      await runSerially(cpu, kernels, (job) => visit(job, grid, index));
    };
    const runOnce = async (): Promise<void> => void (isNeeded() && gather());
    return [
      { name, weight: 1, tasks: blocks.count, run },
      { name: `all-${name}`, weight: 0.01, tasks: 1, gathers: true, frees: [name], run: runOnce },
    ];
  }

  const findAllExtremes = survey(
    "extremes",
    () => true,
    async (job, grid, index) =>
      parts.write(index, {
        extremes: packed(await findExtremes(job, grid, finiteRule(grid.dtype))),
      }),
    () => {
      let extremes = NO_EXTREMES;
      for (let index = 0; index < blocks.count; index++)
        extremes = joinExtremes(extremes, extremesIn(parts, index));
      total.write(0, { extremes: packed(extremes) });
      binsOf(0);
    },
  );
  const countAll = rounds.flatMap((name, round) =>
    survey(
      name,
      () => binsOf(round) !== undefined,
      async (job, grid, index) => {
        // One thread adds to one set of words, so each number of its histogram fits a word.
        const counts = new Uint32Array(await countHistogram(job, grid, binsOf(round)!));
        histograms[round].write(index, { counts });
      },
      () => {
        const counts = Float64Array.from(histograms[round].read(0, "counts"));
        for (let index = 1; index < blocks.count; index++) {
          histograms[round].read(index, "counts").forEach((own, at) => (counts[at] += own));
        }
        sums[round].write(0, { counts });
      },
    ),
  );

  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages: [...findAllExtremes, ...countAll],
    finish: async () => replay(rounds.length) as number,
  };
}
