// Runs a pipeline on data beyond memory: on Zarr stores, or on a folder of tiles.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { OptionsOf } from "../core/declarations.js";
import { invalid, type OptionNamer } from "../core/errors.js";
import type { Grid } from "../core/grid.js";
import type { GridFile } from "../io/types.js";
import { truePath } from "../node/confinement.js";
import { makeTemporaryFolder } from "../node/drafts.js";
import { refuseOn, toPath } from "../node/file-source.js";
import { describeZarr } from "../node/index.js";
import { CLUSTER_OPTIONS } from "../ops/cluster/plan.js";
import { reportClusters } from "../ops/cluster/step.js";
import { sourcesOf, usesOf } from "../pipeline/check.js";
import { conditionOf } from "../pipeline/clouds.js";
import type { Environment, Workspace } from "../pipeline/environment.js";
import { misuse, titleOf } from "../pipeline/errors.js";
import type { Files } from "../pipeline/files.js";
import { isZarrName } from "../pipeline/paths.js";
import { type Outcome, StepRunner } from "../pipeline/run.js";
import type { CheckedStep, StepReport } from "../pipeline/step.js";
import { table } from "../pipeline/values.js";
import { claimFolder } from "../node/claim.js";
import { cluster } from "./cluster/calls.js";
import { combine } from "./filter/calls.js";
import { ZARR_CHOICE } from "./grid-request.js";
import { MACHINE_OPTIONS, pick } from "./options.js";
import { fingerprintOf, toJson } from "./state.js";
import { CHUNKED_STEPS, type Places, type Store, storeEngine } from "./stores.js";
import type { GridRunOptions } from "./types.js";

export { runWorker } from "./queue/worker.js";

/** What keeps a pipeline from running in chunks. */
export interface Obstacle {
  readonly step: CheckedStep;
  readonly what: (name: OptionNamer) => string;
}

function hindrance(step: CheckedStep, pathOf: Environment["pathOf"]): Obstacle["what"] | undefined {
  const { name, options, source, wraps } = step;
  const lacks = CHUNKED_STEPS[name];
  if (!lacks) return (named) => named(titleOf(step));
  const option = lacks.find(
    (one) => (one === "periodic" ? wraps || options.periodic : options[one]) ?? false,
  );
  if (option) return (named) => named(option);
  if (wraps && options.method === "local") return (named) => named("periodic");
  if (options.shapes && (source!.name === "label" || source!.source?.name === "label"))
    return (named) => named("shapes");
  const path = options.path as string | undefined;
  if (name === "read" && path !== undefined && !isZarrName(path))
    return () => `${pathOf(path)}, which is no .zarr,`;
  if (name !== "write" || step.kind === "table") return undefined;
  if (!isZarrName(path!)) return () => "an output that is no .zarr";
  const isCopy =
    source!.name === "read" || usesOf(source!).writes[0] !== step || source!.name === "write";
  return isCopy ? () => "a copy of a grid" : undefined;
}

/** The first step that has no call in chunks. */
export function obstacleOf(
  steps: readonly CheckedStep[],
  pathOf: Environment["pathOf"],
): Obstacle | undefined {
  for (const step of steps) {
    const what = hindrance(step, pathOf);
    if (what) return { step, what };
  }
  return undefined;
}

/** Files that are opened as stores and not read. The calls write their grids and tiles themselves. */
export function storeFiles(files: Files): Files {
  return {
    ...files,
    async readGrid(path, options) {
      const facts = await describeZarr(path, options);
      if (!facts) throw invalid(`${path} is no Zarr store`);
      return { ...facts, path, choice: pick(options, ZARR_CHOICE) } as unknown as GridFile;
    },
    write: async (path, output) =>
      output.kind === "grid" && !output.grid.data ? undefined : files.write(path, output),
  };
}

type Surroundings = Omit<Environment, "workspace">;

/** The grids between the steps. They lie beside the output until the run has ended, so that it can resume. */
class WorkFolder {
  private path?: string;
  private release?: () => void;

  constructor(
    private readonly beside: string | URL | undefined,
    private readonly identity: () => string,
  ) {}

  pathOf(name: string): string {
    if (this.path === undefined) {
      const digest = (): string =>
        createHash("sha256").update(this.identity()).digest("hex").slice(0, 16);
      const path = this.beside
        ? `${truePath(toPath(this.beside))}.partial-${digest()}`
        : makeTemporaryFolder(tmpdir());
      try {
        if (!existsSync(path)) mkdirSync(path);
      } catch (error) {
        refuseOn("write", path)(error);
      }
      // The claim keeps another run on this output from removing these stores as stale.
      [this.release, this.path] = [claimFolder(path), path];
    }
    return join(this.path, name);
  }

  holds(path: unknown): boolean {
    return typeof path === "string" && dirname(path) === this.path && existsSync(path);
  }

  close(isDone: boolean): void {
    this.release?.();
    if (this.path === undefined) return;
    const isWorthKeeping =
      !isDone && this.beside && existsSync(this.path) && readdirSync(this.path).length > 0;
    if (!isWorthKeeping) rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function workspaceIn(
  folder: WorkFolder,
  { pathOf }: Surroundings,
  settings: GridRunOptions,
): Workspace {
  const painted = new Set<CheckedStep>();
  let labelled = 0;
  const written = (step: CheckedStep): ReturnType<Places["pendingLabels"]> => {
    const options = (step.name === "write" ? step : usesOf(step).writes[0])?.options;
    return (
      options && {
        output: pathOf(options.path as string),
        compression: options.compression as "zstd",
      }
    );
  };
  const placesOf = (step: CheckedStep): Places => ({
    output(call) {
      // An inverted local threshold takes three calls, of which the last gives the step's grid.
      if (step.name === "threshold" && step.options.invert && call !== combine)
        return { output: folder.pathOf(`${step.number}-${call!.name}.zarr`) };
      // A step that makes a table may label a mask on its way.
      if (step.kind === "table")
        return { output: folder.pathOf(`${step.number}-${labelled++}.zarr`) };
      const isOnlyCounted = step.name === "label" && step.users.length === 0;
      return (
        written(step) ?? (isOnlyCounted ? {} : { output: folder.pathOf(`${step.number}.zarr`) })
      );
    },
    pendingLabels() {
      const labels = step.source!.name === "write" ? step.source!.source! : step.source!;
      if (labels.name !== "label" || painted.has(labels)) return undefined;
      painted.add(labels);
      return written(labels);
    },
    isDone: (output) => folder.holds(output),
    scratch: () => folder.pathOf(`${step.number}`),
  });
  return {
    engineFor: (step) =>
      storeEngine(placesOf(step), settings) as ReturnType<Workspace["engineFor"]>,
    applyRule: (pixels, rule, step) => {
      const output = (): object =>
        step.name === "write"
          ? written(step)!
          : {
              output: folder.pathOf(
                `${step.number}-${basename((pixels as unknown as Store).path)}`,
              ),
            };
      return (
        storeEngine({ ...placesOf(step), output }, settings) as ReturnType<Workspace["engineFor"]>
      ).relabel(pixels, rule);
    },
    writesWhileMeasuring: true,
    put: async (pixels) => pixels,
    toHost: async (pixels) => pixels as Grid,
    free() {},
  };
}

/** Runs the steps on stores. `use` gets the result of the last, before the grids between the steps are removed. */
export async function runOnStores<Result>(
  steps: readonly CheckedStep[],
  environment: Surroundings,
  { output, ...given }: GridRunOptions,
  use: (outcome: Outcome) => Result | Promise<Result>,
  keeps?: (step: CheckedStep) => boolean,
): Promise<Result> {
  const { pathOf, hint } = environment;
  const [inputs, outputs] = ["read", "write"].map((name) =>
    steps
      .filter((step) => step.name === name && step.kind !== "table")
      .map(({ options }) => pathOf(options.path as string | undefined)),
  );
  const described = steps.map((step) => [
    step.name,
    step.options,
    sourcesOf(step).map(({ number }) => number),
  ]);
  const identity = (): string =>
    toJson([
      fingerprintOf(inputs),
      inputs.map(truePath),
      environment.pathOf("{frame}"),
      described,
      given.chunks,
    ]);
  const folder = new WorkFolder(output ?? outputs[0] ?? given.scratch, identity);
  const workspace = workspaceIn(folder, environment, {
    onNotice: (text) => hint(text),
    unit: steps[0].options.unit as string,
    ...given,
  });
  let isDone = false;
  try {
    const result = await use(
      await new StepRunner().run(
        steps,
        { ...environment, workspace: async () => workspace },
        keeps,
      ),
    );
    isDone = true;
    return result;
  } finally {
    folder.close(isDone);
  }
}

/** The options that each step may have for a folder of tiles. */
const TILE_STEPS: Readonly<Record<string, readonly string[]>> = {
  read: ["path", "kind", "where", "box", "dimensions"],
  cluster: Object.keys(CLUSTER_OPTIONS),
  measureClusters: [],
  write: ["path", "tileFormat"],
};

async function clusterTiles(
  steps: readonly CheckedStep[],
  environment: Surroundings,
  settings: GridRunOptions,
): Promise<Required<StepReport>> {
  const { pathOf, hint, signal, onProgress } = environment;
  const [read, ...rest] = steps;
  const folder = pathOf(read.options.path as string | undefined);
  for (const step of steps) {
    const isRepeated =
      step.name !== "write" && steps.find(({ name }) => name === step.name) !== step;
    const isOneFile =
      step.name === "write" &&
      step.kind !== "table" &&
      (!step.options.tileFormat || step.source!.name !== "cluster");
    const [known, title] = [TILE_STEPS[step.name], titleOf(step)];
    const misfit =
      !known || isRepeated || isOneFile
        ? title
        : Object.keys(step.options).find((option) => !known.includes(option));
    if (misfit)
      throw misuse(
        (name) =>
          `${name(misfit)} does not go with ${folder}, a folder of tiles: leave it out, or first merge the tiles with vicinal convert`,
        step,
      );
  }
  const options = rest.find(({ name }) => name === "cluster")?.options as OptionsOf<
    typeof CLUSTER_OPTIONS
  >;
  const tables = rest.filter(({ name, kind }) => name === "write" && kind === "table");
  const output = rest.find(({ options }) => options.tileFormat)?.options as
    { path: string; tileFormat: "las" } | undefined;
  const found = await cluster(folder, {
    ...{
      ...pick(settings, [...MACHINE_OPTIONS, "queue", "scratch"]),
      ...options,
      signal,
      onProgress,
      onNotice: (text) => hint(text),
    },
    ...{
      dimensions: read.options.dimensions as 2 | 3,
      where: conditionOf(read.options),
      table: tables.length > 0,
    },
    ...{ output: output && pathOf(output.path), tileFormat: output?.tileFormat },
  });
  for (const step of tables) environment.write(step.options.path as string, table(found.table!));
  let report: StepReport = {};
  reportClusters(options, found, { hint, report: (given) => (report = given) });
  return {
    summary: report.summary!,
    details: [],
    facts: { ...report.facts, tiles: found.tiles.length },
  };
}

export async function runInChunks(
  steps: readonly CheckedStep[],
  environment: Surroundings,
  settings: GridRunOptions,
): Promise<Required<StepReport>> {
  if (steps.some(({ options }) => options.shapes)) {
    environment.hint(
      (name) =>
        `in chunks, ${name("shapes")} leaves out what needs the whole grid in memory: inscribed_radius, feret, solidity, the open surface, and an intensity's deviation and median`,
    );
  }
  const onTiles =
    steps[0].kind !== "cloud" || steps.some(({ name }) => name === "cluster")
      ? clusterTiles
      : (await import("./tiles/steps.js")).runOnTiles;
  const { facts, ...rest } = await (steps[0].kind === "cloud"
    ? onTiles(steps, environment, settings)
    : runOnStores(steps, environment, settings, (outcome) => outcome));
  return { ...rest, facts: { ...facts, chunked: true } };
}
