// Runs the pipelines of `ground`, `rasterize` and `convert` on a folder of tiles.
import { readGrid } from "../../node/index.js";
import { CLASS_OPTIONS, GROUND_OPTIONS } from "../../ops/ground/plan.js";
import { reportGround } from "../../ops/ground/step.js";
import { mapValue, pixelsLike } from "../../pipeline/map-value.js";
import { RASTERIZE_OPTIONS } from "../../ops/rasterize/plan.js";
import { usesOf } from "../../pipeline/check.js";
import { conditionOf } from "../../pipeline/clouds.js";
import type { Environment } from "../../pipeline/environment.js";
import { inStep, misuse, titleOf } from "../../pipeline/errors.js";
import type { CheckedStep, StepReport, StepRun } from "../../pipeline/step.js";
import { GRID_WRITING } from "../../pipeline/steps/write.js";
import { counted } from "../../pipeline/text.js";
import { MACHINE_OPTIONS, pick, type RunOptions } from "../options.js";
import { ground, merge, rasterize } from "./calls.js";
import type { MapOptions } from "./map.js";

type Surroundings = Omit<Environment, "workspace">;

/** The options that each step may have, by the step before it and its own name. */
const FOLLOWERS: Readonly<Record<string, readonly string[]>> = {
  "read ground": Object.keys({ ...GROUND_OPTIONS, ...CLASS_OPTIONS }),
  "read rasterize": [...Object.keys(RASTERIZE_OPTIONS), "attribute"],
  "read write": ["path", "lasVersion"],
  "ground write": ["path", "tileFormat", "lasVersion"],
  "ground terrain": ["cellSize", "maxDistance"],
  "map write": ["path", ...Object.keys(GRID_WRITING)],
  "map preview": [],
  "preview write": ["path"],
};

const isMap = ({ name }: CheckedStep): boolean => name === "rasterize" || name === "terrain";
const makerOf = (step: CheckedStep): CheckedStep =>
  step.name === "write" ? makerOf(step.source!) : step;

function checkSteps(steps: readonly CheckedStep[], folder: string): void {
  const seen = new Set<string>();
  for (const step of steps) {
    const maker = step.source && makerOf(step.source);
    const before = maker && (isMap(maker) ? "map" : maker.name);
    const isLike = step.users.every((user) => user.links.like?.includes(step));
    const reading =
      step === steps[0] ? ["path", "kind", "where", "box"] : isLike ? ["path", "kind"] : undefined;
    const known = maker ? FOLLOWERS[`${before} ${step.name}`] : reading;
    // The tiles go into one call, which writes one cloud and makes one map.
    const role = before === "read" ? before : before === "ground" ? step.name : String(step.number);
    const isOneFile = before === "ground" && step.name === "write" && !step.options.tileFormat;
    const misfit =
      !known || seen.has(role) || isOneFile
        ? titleOf(step)
        : Object.keys(step.options).find((option) => !known.includes(option));
    seen.add(role);
    if (misfit)
      throw misuse(
        (name) =>
          `${name(misfit)} does not go with ${folder}, a folder of tiles: leave it out, or first merge the tiles with vicinal convert`,
        step,
      );
  }
}

async function mapOptionsOf(
  { options, links }: CheckedStep,
  { pathOf }: Surroundings,
): Promise<MapOptions> {
  const path = links.like && pathOf(links.like[0].options.path as string);
  const like = path ? { path, stored: await readGrid(path) } : undefined;
  return {
    ...pick(options, Object.keys(RASTERIZE_OPTIONS)),
    ...pixelsLike(like, options.cellSize as number),
  } as MapOptions;
}

function writeMap(
  step: CheckedStep,
  map: ReturnType<typeof mapValue>,
  environment: Surroundings,
): void {
  const { writes, readers } = usesOf(step);
  for (const {
    options: { path, ...options },
  } of writes)
    environment.write(path as string, {
      kind: "grid",
      grid: { ...map.pixels, meta: map.meta } as never,
      options,
    });
  for (const { options } of readers.flatMap((preview) => usesOf(preview).writes))
    environment.write(options.path as string, { kind: "picture", image: map.draw() });
}

export async function runOnTiles(
  steps: readonly CheckedStep[],
  environment: Surroundings,
  settings: RunOptions,
): Promise<Required<StepReport>> {
  const { pathOf, hint, signal, onProgress } = environment;
  const [read, folder] = [steps[0], pathOf(steps[0].options.path as string | undefined)];
  checkSteps(steps, folder);
  const outcome = { summary: "", details: [], facts: {} };
  const run: Pick<StepRun, "hint" | "report"> = {
    hint,
    report: ({ summary, facts }) =>
      Object.assign(outcome, { summary, facts: { ...outcome.facts, ...facts } }),
  };
  const [main, mapping] = [read.users[0], steps.find(isMap)];
  if (!main) throw misuse(`${folder} is a folder of tiles, and no step takes it`);
  const pathOfWrite = (step: CheckedStep | undefined): string | undefined =>
    step && pathOf(step.options.path as string);
  const [written] =
    main.name === "write" ? [main] : main.name === "ground" ? usesOf(main).writes : [];
  const [output, mapPath] = [written, mapping && usesOf(mapping).writes[0]].map(pathOfWrite);
  const machine = {
    ...pick(settings, [...MACHINE_OPTIONS, "queue"]),
    signal,
    onProgress,
    onNotice: (text: string) => hint(text),
  };
  const scratch =
    settings.scratch ??
    (output === undefined && mapPath !== undefined ? `${mapPath}.partial` : undefined);
  const cloud = {
    ...pick(read.options, ["where", "box"]),
    ...pick(written?.options, ["tileFormat", "lasVersion"]),
  };
  try {
    const options = mapping && (await mapOptionsOf(mapping, environment));
    if (main.name === "write") {
      const { points } = await merge(folder, { ...machine, ...cloud, output: output! });
      run.report({ facts: { points }, summary: counted(points, "point") });
    } else if (main.name === "rasterize") {
      const [where, of] = [conditionOf(read.options), main.options.attribute as string | undefined];
      const map = await rasterize(folder, { ...machine, ...options!, scratch, where, of });
      run.report({ facts: { points: map.points, tiles: map.tiles.length } });
      writeMap(
        main,
        mapValue(map, folder, options!.take === "idw" || !!options!.fill, run),
        environment,
      );
    } else {
      const found = await ground(folder, {
        ...machine,
        ...cloud,
        ...main.options,
        output,
        scratch,
        terrain: options,
      });
      if (found.terrain)
        writeMap(mapping!, mapValue(found.terrain, folder, true, run), environment);
      run.report({ facts: { tiles: found.tiles.length } });
      reportGround(found.points, found.ground, run);
    }
  } catch (error) {
    throw inStep(error, main);
  }
  return outcome;
}
