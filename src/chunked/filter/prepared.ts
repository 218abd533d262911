// Runs the filters that come before a chunked call, through stores that last until that call has ended.
import { checkFlag } from "../../core/options.js";
import { toPath } from "../../node/file-source.js";
import type { SmoothOptions } from "../../ops/smooth/plan.js";
import type { SubtractBackgroundOptions } from "../../ops/subtract-background/plan.js";
import { checkPipeline } from "../../pipeline/check.js";
import type { Files } from "../../pipeline/files.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import type { JobFiles } from "../../pipeline/job-files.js";
import type { Outcome } from "../../pipeline/run.js";
import type { GridValue } from "../../pipeline/values.js";
import { GRID_RUN_OPTIONS, ZARR_CHOICE } from "../grid-request.js";
import { checkRun, MACHINE_OPTIONS, pick } from "../options.js";
import { runOnStores, storeFiles } from "../pipeline-run.js";
import type { Store } from "../stores.js";
import type { GridRunOptions, ZarrChoice } from "../types.js";

/** `output` or `scratch` is that of the call to come. The stores lie beside it, so that both can resume. */
export interface PreparedOptions extends GridRunOptions {
  smooth?: Pick<SmoothOptions, "sigma">;
  subtractBackground?: Pick<SubtractBackgroundOptions, "radius" | "light">;
  /** Also finds Otsu's threshold of the filtered grid. */
  otsu?: boolean;
}

export interface Prepared {
  /** The filtered grid, or the input if there is no filter. */
  path: string | URL;
  threshold?: number;
  /** For the call to come: the choice within `path`, and its part of the progress. */
  options: ZarrChoice & Pick<GridRunOptions, "onProgress">;
}

const STEPS = ["smooth", "subtractBackground", "otsu"] as const;

/** Calls `use` with the grid after the given steps, in the order of `PreparedOptions`. */
export async function prepared<Result>(
  input: string | URL,
  given: PreparedOptions,
  use: (grid: Prepared) => Promise<Result>,
): Promise<Result> {
  const { onProgress } = checkRun("prepared", given, [...STEPS, ...GRID_RUN_OPTIONS]);
  const { smooth, subtractBackground, spacing, unit } = given;
  const choice = pick(given, ZARR_CHOICE);
  const filters = [
    smooth && { step: "smooth", ...smooth },
    subtractBackground && { step: "subtractBackground", ...subtractBackground },
    checkFlag("otsu", given.otsu) && { step: "threshold", method: "otsu" },
  ].filter(Boolean);
  const share = filters.length / (filters.length + 1);
  const [path, files] = [toPath(input), storeFiles(defaultFiles)];
  const steps = checkPipeline({
    version: 1,
    steps: [{ step: "read", kind: "grid", ...choice, spacing, unit }, ...filters],
  });
  const environment = {
    ...(files as Files & JobFiles),
    pathOf: () => path,
    readGrid: (_: unknown, options: object) => files.readGrid(path, options),
    hint() {},
    signal: given.signal,
    onProgress: (fraction: number) => onProgress?.(share * fraction),
  };
  const settings = pick(given, [...MACHINE_OPTIONS, "queue", "chunks", "output", "scratch"]);
  const finish = ({ facts, values }: Outcome): Promise<Result> => {
    const store = (values.get(steps.at(-1)!) as GridValue).pixels as unknown as Store;
    const cleared = Object.fromEntries(ZARR_CHOICE.map((name) => [name, undefined]));
    return use({
      path: store.path === path ? input : store.path,
      threshold: facts.threshold as number | undefined,
      options: {
        ...cleared,
        ...store.choice,
        onProgress: (fraction) => onProgress?.(share + (1 - share) * fraction),
      },
    });
  };
  return runOnStores(steps, environment, settings, finish, (step) => step === steps.at(-1));
}
