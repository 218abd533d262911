// From a pipeline file back to the flags of the commands.
import { checkPipeline, STEPS } from "#internal/pipeline/check.js";
import { toJson } from "#internal/pipeline/option-text.js";
import type { CheckedStep } from "#internal/pipeline/step.js";
import type { Given } from "#internal/presets/flags.js";

export function stepsIn(text: string): CheckedStep[] {
  return checkPipeline(JSON.parse(text));
}

/** For the steps whose flags do not have the names of their options. */
const FLAGS_OF_STEP: Record<string, (options: Given) => Given> = {
  threshold: ({ method, value, sigma, offset, invert }) => ({
    ...{ threshold: method ?? value, invert },
    ...{ localSigma: sigma, localOffset: offset },
  }),
  split: (options) => ({ ...options, split: true }),
  aboveGround: ({ height }) => ({ aboveGround: height }),
  align: ({ global }) => ({ alignment: global ? "global" : "near" }),
  change: ({ radius, maxDepth }) => ({ changeRadius: radius, maxDepth }),
  compareClouds: ({ tolerance }) => ({ tolerance: (tolerance as number[] | undefined)?.[1] }),
  fitPlane: ({ distance, maxTilt }) => ({ removePlane: distance, maxTilt }),
};

function flagsOfStep({ name, options }: CheckedStep): Given {
  const names = Object.entries(STEPS[name].flags?.names ?? {});
  if (names.length === 0) return FLAGS_OF_STEP[name]?.(options) ?? options;
  return Object.fromEntries(names.map(([flag, sets]) => [flag, sets === true || options[sets]]));
}

/** A guess at the flags that give these steps. `lacking` tells whether it was right. */
export function flagsOf(steps: readonly CheckedStep[]): Given {
  const flags = steps.flatMap((step) => Object.entries(flagsOfStep(step)));
  return Object.fromEntries(flags.filter(([, value]) => value !== undefined));
}

/** A text that names all the work that leads to a step's result, whatever the file and its reading. */
function workOf({ name, options, source, links }: CheckedStep): string {
  if (name === "read") return toJson(options.path ?? "input");
  if (name === "write") return workOf(source!);
  const others = Object.entries(links).map(([option, linked]) => [option, linked.map(workOf)]);
  return workOf(source!) + toJson([name, Object.entries(options).sort(), others.sort()]);
}

/** The page draws its own pictures, and offers the outlines of any image. */
const ALWAYS_AT_HAND = ["preview", "outlines"];

/** The first step of `wanted` whose result `offered` does not make. */
export function lacking(
  wanted: readonly CheckedStep[],
  offered: readonly CheckedStep[],
): CheckedStep | undefined {
  const made = new Set(offered.map(workOf));
  return wanted.find((step) => !ALWAYS_AT_HAND.includes(step.name) && !made.has(workOf(step)));
}
