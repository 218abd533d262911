// Checks a whole pipeline before any file is read, and links each step to the results that it takes.
import * as definitions from "./steps.generated.js";
import { type Declarations, described, list, text } from "../core/declarations.js";
import { invalid, invalidOption, show } from "../core/errors.js";
import { checkKeys } from "../core/options.js";
import { inStep, PipelineError, titleOf } from "./errors.js";
import { decodeOption } from "./option-text.js";
import type { CheckedStep, Step } from "./step.js";
import { CLOUDS, GRIDS, hasOwnRule, type Kind, NOUNS, nounsOf } from "./values.js";

export const VERSION = 1;
export const MOST_STEPS = 1000;

export const STEPS = definitions as Record<string, unknown> as Record<string, Step>;

export const LINK_OPTIONS = {
  of: described(
    text(),
    "The name of the result that the step takes, in place of the one before it.",
  ),
  as: described(text(), "A name for the step's result."),
};

const isIn = (kinds: readonly Kind[], kind: Kind): boolean => kinds.includes(kind);

/** What a file holds is settled by the first step that takes only grids, or only clouds. */
function checkKind(source: CheckedStep, takes: readonly Kind[], option?: string): void {
  const settled = (["grid", "cloud"] as const).filter((kind) => takes.includes(kind));
  for (
    let step: CheckedStep | undefined = source;
    step?.kind === "file" && settled.length === 1;
    step = step.source
  ) {
    step.kind = settled[0];
  }
  if (takes.includes(source.kind) || (source.kind === "file" && settled.length > 0)) return;
  throw invalid((name) => {
    const gives = `${name(titleOf(source))} gives ${NOUNS[source.kind]}`;
    if (option) return `${name(option)} takes ${nounsOf(takes)}, but ${gives}`;
    if (source.kind !== "grey" || !takes.includes("mask"))
      return `${gives}, but this takes ${nounsOf(takes)}`;
    return `${gives}: add ${name("threshold")} otsu, or another threshold`;
  });
}

function checkStep(
  title: Pick<CheckedStep, "number" | "name">,
  definition: Step,
  given: Record<string, unknown>,
  before: CheckedStep | undefined,
  named: ReadonlyMap<string, CheckedStep>,
): CheckedStep {
  const declared: Declarations = { ...definition.options, ...LINK_OPTIONS };
  checkKeys("it", given, ["step", ...Object.keys(declared)]);
  const lookUp = (option: string, wanted: unknown): CheckedStep => {
    const found = named.get(wanted as string);
    if (found) return found;
    const known =
      named.size > 0
        ? `the names so far are ${[...named.keys()].map(show).join(", ")}`
        : 'give an earlier step "as"';
    throw invalidOption(option, `names ${show(wanted)}, which no earlier step is: ${known}`);
  };
  const [options, links]: [Record<string, unknown>, Record<string, CheckedStep[]>] = [{}, {}];
  for (const [name, option] of Object.entries(declared)) {
    if (given[name] === undefined) {
      if (option.isRequired) throw invalidOption(name, "is needed");
    } else if (option.kind === "grid" || option.kind === "cloud" || option.kind === "table") {
      links[name] = (option.list ? list(text()).check(name, given[name]) : [given[name]]).map(
        (one) => lookUp(name, one),
      );
      const takes = { grid: GRIDS, cloud: CLOUDS, table: ["table"] as const }[option.kind];
      for (const link of links[name]) checkKind(link, takes, name);
    } else {
      options[name] = decodeOption(option, name, given[name]);
    }
  }
  const { of, as, ...own } = options;
  if (named.has(as as string)) throw invalidOption("as", `${show(as)} names an earlier step too`);
  const step = {
    ...title,
    definition,
    options: own,
    as: as as string | undefined,
    links,
    users: [],
  };
  if (title.name === "read") {
    if (of !== undefined) throw invalidOption("of", "has no meaning here: give a path");
    const wraps = [own.periodic].flat().includes(true) || own.periodicAxes !== undefined;
    return { ...step, kind: (own.kind as Kind | undefined) ?? "file", wraps };
  }
  const source = of === undefined ? before! : lookUp("of", of);
  const takesGrey = "threshold" in declared && hasOwnRule(own) && isIn(definition.takes, "mask");
  checkKind(source, takesGrey ? GRIDS : definition.takes);
  const { wraps, kind } = source;
  if (wraps && !definition.isPointwise && !("periodic" in declared)) {
    throw invalid(
      (name) =>
        `${name(titleOf(title))} cannot wrap around the edges: leave out that or ${name("periodic")}`,
    );
  }
  definition.check?.({ ...links, ...own }, { kind, wraps });
  return { ...step, source, wraps, kind: definition.gives === "same" ? kind : definition.gives };
}

function stepsOf(pipeline: unknown): unknown[] {
  const { version, steps } = checkKeys(
    "a pipeline",
    (pipeline ?? null) as Record<string, unknown>,
    ["version", "steps", "$schema"],
  );
  if (version !== VERSION) {
    const wayOut = Number(version) > VERSION ? "update vicinal" : `give "version": ${VERSION}`;
    throw invalid(
      `the pipeline's version is ${show(version)}, and this release reads ${VERSION}: ${wayOut}`,
    );
  }
  if (Array.isArray(steps) && steps.length > 0 && steps.length <= MOST_STEPS) return steps;
  throw invalidOption("steps", `must be a list of 1 to ${MOST_STEPS} steps, but is ${show(steps)}`);
}

export function sourcesOf({ source, links }: CheckedStep): CheckedStep[] {
  return [...(source ? [source] : []), ...Object.values(links).flat()];
}

/** The page knows a further step, for corrections by hand. */
export function checkPipeline(pipeline: unknown, known = STEPS): CheckedStep[] {
  const [steps, named] = [[] as CheckedStep[], new Map<string, CheckedStep>()];
  let title: PipelineError["step"];
  try {
    for (const [at, given] of stepsOf(pipeline).entries()) {
      const name = (given as { step?: unknown } | null)?.step;
      title = undefined;
      if (typeof name !== "string" || !Object.hasOwn(known, name)) {
        throw invalid(
          `step ${at + 1} is ${show(name ?? given)}, which is none of ${Object.keys(STEPS).join(", ")}`,
        );
      }
      if (at === 0 && name !== "read")
        steps.push(checkStep({ number: 0, name: "read" }, STEPS.read, {}, undefined, named));
      title = { number: at + 1, name };
      const step = checkStep(
        title,
        known[name],
        given as Record<string, unknown>,
        steps.at(-1),
        named,
      );
      for (const source of sourcesOf(step)) source.users.push(step);
      if (step.as !== undefined) named.set(step.as, step);
      steps.push(step);
    }
    // Only now is it known what each file is to hold.
    for (const step of steps.filter(({ name }) => name === "read" || name === "write")) {
      title = step;
      if (step.source?.kind === "file") continue;
      step.definition.check?.(step.options, step.source ?? step);
    }
  } catch (error) {
    throw inStep(error, title, true);
  }
  return steps;
}

/** The steps that write a result, and the other steps that take it. A `write` passes it on. */
export function usesOf({ users }: CheckedStep): { writes: CheckedStep[]; readers: CheckedStep[] } {
  const uses = users.map((user) => {
    if (user.name !== "write") return { writes: [], readers: [user] };
    const { writes, readers } = usesOf(user);
    return { writes: [user, ...writes], readers };
  });
  return {
    writes: uses.flatMap(({ writes }) => writes),
    readers: uses.flatMap(({ readers }) => readers),
  };
}
