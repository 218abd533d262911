import { invalid } from "../../core/errors.js";
import type { SmoothOptions } from "../../ops/smooth/plan.js";
import type { SubtractBackgroundOptions } from "../../ops/subtract-background/plan.js";
import { checkRoom, taskRoom } from "../budget.js";
import { GRID_RUN_OPTIONS, layoutOf, openGrid } from "../grid-request.js";
import { planBlocks } from "../label/plan.js";
import { checkRun, pick } from "../options.js";
import type { Call } from "../state.js";
import { type Submission, submit } from "../submit.js";
import type { GridFacts, GridRunOptions } from "../types.js";
import { filteringBytes, type FilterOptions, planFilter } from "./plan.js";

type Writing<Options> = Omit<Options, "out" | "periodic"> &
  GridRunOptions & { output: string | URL };

const OWN_OPTIONS = { smooth: ["sigma"], subtractBackground: ["radius", "light"], otsu: [] };

async function run(
  name: keyof typeof OWN_OPTIONS,
  call: Call,
  path: string | URL,
  given: GridRunOptions | undefined,
): Promise<{ facts: GridFacts; threshold: number }> {
  const settings = checkRun(name, given, [...OWN_OPTIONS[name], ...GRID_RUN_OPTIONS]);
  if ((settings.output === undefined) !== (call === "otsu")) {
    const fault =
      call === "otsu"
        ? "writes no grid: leave out output"
        : 'needs a place for its result: give output, such as "filtered.zarr"';
    throw invalid(`${name} ${fault}`);
  }
  const { array, facts, chunks, request } = await openGrid(name, path, given, settings);
  const options = pick(given, OWN_OPTIONS[name]) as FilterOptions;
  const plan = planFilter(call, layoutOf(array, facts.spacing), options);
  const submission: Submission = {
    call,
    inputs: [array.folder],
    request: (pathTo) => request(pathTo, options),
    layout() {
      const block = planBlocks([array], chunks, settings);
      checkRoom(
        "a block with its halo",
        filteringBytes(array, plan, block),
        taskRoom(settings, 1),
        "use smaller chunks",
      );
      return { block };
    },
  };
  return { facts, threshold: await submit<number>(submission, settings) };
}

/** Writes what `smooth` gives in memory. */
export async function smooth(
  path: string | URL,
  options: Writing<SmoothOptions>,
): Promise<GridFacts> {
  return (await run("smooth", "smooth", path, options)).facts;
}

/** Writes what `subtractBackground` gives in memory. */
export async function subtractBackground(
  path: string | URL,
  options: Writing<SubtractBackgroundOptions>,
): Promise<GridFacts> {
  return (await run("subtractBackground", "subtract-background", path, options)).facts;
}

/** What `otsu` gives in memory. */
export async function otsu(
  path: string | URL,
  options?: Omit<GridRunOptions, "output">,
): Promise<number> {
  return (await run("otsu", "otsu", path, options)).threshold;
}
