// Runs the filters that come before a chunked call, through stores that last until that call has ended.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkFlag } from "../../core/options.js";
import { truePath } from "../../node/confinement.js";
import { makeTemporaryFolder } from "../../node/drafts.js";
import { refuseOn } from "../../node/file-source.js";
import type { SmoothOptions } from "../../ops/smooth/plan.js";
import type { SubtractBackgroundOptions } from "../../ops/subtract-background/plan.js";
import { claimFolder } from "../claim.js";
import { GRID_RUN_OPTIONS, openInput, ZARR_CHOICE } from "../grid-request.js";
import { checkRun, MACHINE_OPTIONS, pick } from "../options.js";
import { fingerprintOf, toJson } from "../state.js";
import type { GridRunOptions, ZarrChoice } from "../types.js";
import { otsu, smooth, subtractBackground } from "./calls.js";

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
  const { output, scratch, onProgress } = checkRun("prepared", given, [
    ...STEPS,
    ...GRID_RUN_OPTIONS,
  ]);
  checkFlag("otsu", given.otsu);
  const steps = STEPS.filter((step) => given[step]);
  const progressOf = (step: number) => (fraction: number) =>
    onProgress?.((step + fraction) / (steps.length + 1));
  const grid: Prepared = { path: input, options: pick(given, ZARR_CHOICE) };
  if (steps.length === 0) return use({ ...grid, options: { ...grid.options, onProgress } });

  const { array } = await openInput("prepared", input, given);
  const asked = toJson([
    fingerprintOf([array.folder]),
    truePath(array.folder),
    pick(given, [...STEPS, ...GRID_RUN_OPTIONS]),
  ]);
  const beside = output ?? scratch;
  const folder = beside
    ? `${truePath(beside)}.partial-${createHash("sha256").update(asked).digest("hex").slice(0, 16)}`
    : makeTemporaryFolder(tmpdir());
  let isDone = false;
  let release: (() => void) | undefined;
  try {
    try {
      if (!existsSync(folder)) mkdirSync(folder);
    } catch (error) {
      refuseOn("write", folder)(error);
    }
    // The claim keeps another run on this output from removing these stores as stale.
    release = claimFolder(folder);
    for (const [at, step] of steps.entries()) {
      const shared = pick(given, [...MACHINE_OPTIONS, "queue", "chunks", "spacing"]);
      const options = { ...shared, ...grid.options, onProgress: progressOf(at) };
      const store = join(folder, `${step}.zarr`);
      if (step === "otsu") {
        grid.threshold = await otsu(grid.path, { ...options, scratch: join(folder, step) });
        continue;
      }
      if (!existsSync(store)) {
        await (step === "smooth"
          ? smooth(grid.path, { ...options, ...given.smooth!, output: store })
          : subtractBackground(grid.path, {
              ...options,
              ...given.subtractBackground!,
              output: store,
            }));
      }
      grid.path = store;
      grid.options = { channel: undefined, frame: undefined, axes: undefined };
    }
    const result = await use({
      ...grid,
      options: { ...grid.options, onProgress: progressOf(steps.length) },
    });
    isDone = true;
    return result;
  } finally {
    release?.();
    const isWorthKeeping =
      !isDone && beside && existsSync(folder) && readdirSync(folder).length > 0;
    if (!isWorthKeeping) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
