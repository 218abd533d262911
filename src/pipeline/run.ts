// Runs the steps of a checked pipeline on one input. The library, the command line, the page and
// chunked runs all use this.
import { invalid, type Wording } from "../core/errors.js";
import { type Grid, showShape } from "../core/grid.js";
import type { Engine } from "../engine/operations.js";
import { unsupported } from "../io/faults.js";
import { formatOf } from "../io/formats.js";
import { sourcesOf, usesOf } from "./check.js";
import { cloudNeedsOf } from "./cloud-needs.js";
import type { Environment, Workspace } from "./environment.js";
import { inStep } from "./errors.js";
import { optionsForGrid } from "./grid-options.js";
import { InPixels, toJson } from "./option-text.js";
import { FORMATS } from "./paths.js";
import { checkSameCrs, placedOn } from "./placement.js";
import type { CheckedStep, StepReport, StepRun, Work } from "./step.js";
import {
  derived,
  type GridValue,
  hasOwnRule,
  isMask,
  type Pixels,
  sizeOf,
  type StepValue,
} from "./values.js";

export interface StepResult {
  /** Undefined once no step needs it. */
  value?: StepValue;
  readonly reports: StepReport[];
  readonly hints: [text: Wording, path?: string][];
  readonly milliseconds: number;
}

export interface Outcome extends Required<StepReport> {
  /** The time that the steps took, also where that was in an earlier run. */
  readonly milliseconds: number;
  /** The results that were asked to be kept. */
  readonly values: ReadonlyMap<CheckedStep, StepValue>;
}

export function workOf(steps: readonly CheckedStep[]): Work[] {
  const costs = steps.flatMap(({ definition, options }) => [
    definition.cost,
    options.shapes === true ? ("shapes" as const) : undefined,
  ]);
  return [...new Set(costs)].filter((cost) => cost !== undefined);
}

function pixelsOf(value: StepValue | undefined): (Pixels | undefined)[] {
  return value?.kind === "grid"
    ? [value.pixels, value.components?.pixels, value.grownFrom?.pixels]
    : [];
}

/** The writer would refuse it too, but only after the work. */
function refuseFlatOutputs(step: CheckedStep, grid: GridValue): void {
  const { shape } = grid.pixels;
  if (
    shape.length === 2 ||
    shape[0] === 1 ||
    step.name === "crop" ||
    FORMATS[step.kind] !== FORMATS.grid
  )
    return;
  const path = step.options.path as string;
  if (step.name === "write" && formatOf(path)?.name === "png") {
    throw unsupported(
      (name) =>
        `${path} would hold one image, but this grid is ${showShape(shape)}: use .tif, .nii.gz, .nrrd or .npy, or ${name("preview")} for a picture`,
    );
  }
  for (const user of step.users) if (user.source === step) refuseFlatOutputs(user, grid);
}

/** These steps, and all that lead to them. */
function neededFor(wanted: readonly CheckedStep[]): Set<CheckedStep> {
  const needed = new Set(wanted);
  for (const step of needed) for (const source of sourcesOf(step)) needed.add(source);
  return needed;
}

/** Each step's key is a text that names all the work that leads to its result. */
function keysOf(steps: readonly CheckedStep[]): Map<CheckedStep, string> {
  const keys = new Map<CheckedStep, string>();
  // Writing a result leaves it as it is.
  const keyOf = (step: CheckedStep): string =>
    step.name === "write" ? keyOf(step.source!) : keys.get(step)!;
  for (const step of steps) {
    const links = Object.entries(step.links).map(([option, linked]) => [
      option,
      linked.map((one) => [one.as, keyOf(one)]),
    ]);
    keys.set(
      step,
      `${step.source ? keyOf(step.source) : ""}${toJson([step.name, step.options, links])}`,
    );
  }
  return keys;
}

/** One pipeline's way through a runner. */
interface Pass {
  readonly steps: readonly CheckedStep[];
  readonly environment: Environment;
  readonly results: Map<CheckedStep, StepResult>;
  readonly facts: Record<string, unknown>;
  readonly keeps: (step: CheckedStep) => boolean;
}

/**
 * It uploads a grid once, and frees it after its last use. A result that one run keeps serves the next,
 * if the steps that lead to it are the same; so one runner serves one input.
 */
export class StepRunner {
  private workspace?: Workspace;
  /** By the steps that lead to them. */
  private kept = new Map<string, StepResult>();
  private readonly made = new Set<Pixels>();

  /**
   * Runs the `wanted` steps and those that lead to them, but no `write` that is not wanted. The steps
   * that do not run hold on to what an earlier run kept for them. A run that `isAside` uses what is
   * kept, and leaves it as it is.
   */
  async run(
    steps: readonly CheckedStep[],
    environment: Environment,
    keeps: Pass["keeps"] = () => false,
    wanted = steps,
    isAside = false,
  ): Promise<Outcome> {
    const pass: Pass = { steps, environment, keeps, results: new Map(), facts: {} };
    const needed = neededFor(wanted);
    const keys = this.kept.size > 0 || steps.some(keeps) ? keysOf(steps) : undefined;
    const { results, facts } = pass;
    const keptFor = (step: CheckedStep): StepResult | undefined =>
      keys && this.kept.get(keys.get(step)!);
    try {
      for (const step of steps.filter((one) => needed.has(one))) {
        const result =
          step.name === "write" && !wanted.includes(step)
            ? { value: results.get(step.source!)!.value, reports: [], hints: [], milliseconds: 0 }
            : (keptFor(step) ?? (await this.runStep(step, pass)));
        results.set(step, { ...result });
        for (const report of result.reports) Object.assign(facts, report.facts);
        for (const hint of result.hints) environment.hint(...hint);
        for (const [done, one] of results) {
          if (!keeps(done) && done.users.every((user) => results.has(user))) one.value = undefined;
        }
        this.freeAllBut(...results.values(), ...this.kept.values());
      }
      if (!isAside)
        this.kept = new Map(
          steps.filter(keeps).flatMap((step) => {
            const result = results.get(step) ?? keptFor(step);
            return result ? [[keys!.get(step)!, result]] : [];
          }),
        );
    } finally {
      this.freeAllBut(...this.kept.values());
    }
    const reports = [...results.values()].flatMap((result) => result.reports);
    return {
      facts,
      summary: reports.findLast(({ summary }) => summary)?.summary ?? "done",
      details: reports.flatMap(({ details = [] }) => details),
      milliseconds: [...results.values()].reduce((sum, result) => sum + result.milliseconds, 0),
      values: new Map(
        [...results].flatMap(([step, { value }]) => (keeps(step) ? [[step, value!]] : [])),
      ),
    };
  }

  readonly toHost = async (grid: GridValue): Promise<Grid> =>
    (grid.onHost ??= await (this.workspace?.toHost(grid.pixels) ?? (grid.pixels as Grid)));

  /** The grid as 0 and 1, if it is a mask. Its pixels last until the next step has ended. */
  async applyRule(grid: GridValue, step: CheckedStep): Promise<GridValue> {
    if (!isMask(grid.rule)) return grid;
    const { pixels } = await this.onEngine(grid);
    return derived(grid, this.own(await this.workspace!.applyRule(pixels, grid.rule, step)));
  }

  dispose(): void {
    this.kept.clear();
    this.freeAllBut();
  }

  private readonly own = (pixels: Pixels): Pixels => (this.made.add(pixels), pixels);

  private freeAllBut(...results: StepResult[]): void {
    const used = new Set(results.flatMap(({ value }) => pixelsOf(value)));
    for (const pixels of this.made) {
      if (used.has(pixels)) continue;
      this.workspace?.free(pixels);
      this.made.delete(pixels);
    }
  }

  async onEngine(grid: GridValue): Promise<GridValue> {
    const pixels = await this.workspace!.put(grid.pixels);
    if (pixels !== grid.pixels)
      [grid.onHost, grid.pixels] = [grid.pixels as Grid, this.own(pixels)];
    return grid;
  }

  private async openWorkspace({ steps, results, environment }: Pass): Promise<void> {
    const inputs = [...results.values()].flatMap(({ value }) =>
      value?.kind === "grid" || value?.kind === "cloud" ? [value] : [],
    );
    const sizes = inputs.map(sizeOf);
    const size =
      inputs[0].kind === "grid" ? Math.max(...sizes) : sizes.reduce((sum, one) => sum + one);
    this.workspace ??= await environment.workspace(workOf(steps), size);
  }

  /** The step's input and options, with every grid where the step needs it. */
  private async argumentsOf(
    step: CheckedStep,
    { results }: Pass,
  ): Promise<[StepValue, Record<string, unknown>]> {
    const { definition } = step;
    const ready = async (grid: GridValue, readsRule: boolean): Promise<GridValue> => {
      const applied = readsRule ? grid : await this.applyRule(grid, step);
      return definition.cost ? this.onEngine(applied) : applied;
    };
    let value = (step.source && results.get(step.source)!.value)!;
    if (value?.kind === "grid")
      value = await ready(value, "threshold" in definition.options && !hasOwnRule(step.options));
    else if (
      Object.values(step.options)
        .flat()
        .some((one) => one instanceof InPixels)
    ) {
      throw invalid("a cloud has no pixels: give lengths in its unit");
    }
    const options = value?.kind === "grid" ? optionsForGrid(step, value) : { ...step.options };
    for (const [option, linked] of Object.entries(step.links)) {
      const others = new Map<string, StepValue>();
      for (const link of linked) {
        let other = results.get(link)!.value!;
        if (other.kind === "cloud" && value.kind === "cloud") checkSameCrs(value, other);
        if (other.kind === "grid" && value.kind === "grid" && !definition.placesInputs)
          other = await ready(await placedOn(value, other, this.toHost), false);
        others.set(link.as!, other);
      }
      options[option] = definition.options[option].list ? others : others.get(linked[0].as!);
    }
    return [value, options];
  }

  private isOnlyMeasured(step: CheckedStep, { keeps }: Pass): boolean {
    const { writes, readers } = usesOf(step);
    const isMeasured = (reader: CheckedStep): boolean =>
      reader.name === "measure" &&
      reader.links.parents === undefined &&
      !reader.links.children &&
      !sourcesOf(reader).slice(1).includes(step);
    const isWritten = writes.length > 0 && !this.workspace?.writesWhileMeasuring;
    return !keeps(step) && !isWritten && readers.length > 0 && readers.every(isMeasured);
  }

  private async runStep(step: CheckedStep, pass: Pass): Promise<StepResult> {
    const { steps, environment, facts } = pass;
    const { signal, onProgress } = environment;
    const [reports, hints, start]: [StepReport[], StepResult["hints"], number] = [
      [],
      [],
      performance.now(),
    ];
    const long = steps.filter(({ definition }) => definition.cost);
    try {
      signal?.throwIfAborted();
      if (step.definition.cost && !this.workspace) await this.openWorkspace(pass);
      const engine = this.workspace?.engineFor(step) as StepRun["engine"];
      const [input, options] = await this.argumentsOf(step, pass);
      const value = await step.definition.run(input, options, {
        engine,
        hostEngine: engine as unknown as Engine,
        call: {
          signal,
          onProgress: (fraction) => onProgress?.((long.indexOf(step) + fraction) / long.length),
        },
        files: environment,
        expected: {
          kind: step.kind,
          isFirst: step === steps[0],
          isReference: step !== steps[0] && step.users.every(({ source }) => source !== step),
          isWritten: usesOf(step).writes.length > 0,
        },
        facts,
        series: step.definition.foldsFrames ? environment.seriesOf?.(step) : undefined,
        cloudNeeds: step.name === "read" ? cloudNeedsOf(step, pass.keeps) : {},
        isOnlyMeasured: this.isOnlyMeasured(step, pass),
        toHost: this.toHost,
        applyRule: (grid) => this.applyRule(grid, step),
        own: this.own,
        report: (report) => void reports.push(report),
        hint: (...hint) => void hints.push(hint),
      });
      if (value.kind === "grid" && step.name === "read") refuseFlatOutputs(step, value);
      if (step.definition.cost) for (const pixels of pixelsOf(value)) if (pixels) this.own(pixels);
      // A mask is written as 0 and 1, but goes on as its values and its rule.
      const passed = step.name === "write" ? pass.results.get(step.source!)!.value : value;
      return { value: passed, reports, hints, milliseconds: performance.now() - start };
    } catch (error) {
      throw inStep(error, step);
    }
  }
}
