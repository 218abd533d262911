// The flags that the commands on grids share: how a file is read, and the steps that declare flags.
import { flag } from "../../core/declarations.js";
import { STEPS } from "../../pipeline/check.js";
import { type Flag, FLAG_GROUPS, type Flags, picked, type Step } from "../../pipeline/step.js";
import { ANY_READING, GRID_GEOMETRY, GRID_READING } from "../../pipeline/steps/read.js";
import { GRID_WRITING } from "../../pipeline/steps/write.js";
import { Chain } from "../chain.js";
import { file, firstGiven, flagOf, type Given } from "../flags.js";

export const GRID_INPUTS = { "<inputs...>": "images, volumes, Zarr stores, or folders of slices" };

const { periodic, periodicAxes, spacing, unit } = GRID_GEOMETRY;

export const SPACING_FLAGS = { spacing: flagOf(spacing, { placeholder: "z,y,x" }), unit };
export const GRID_FILE_FLAGS = { ...GRID_READING, ...ANY_READING };
export const READING_FLAGS = { ...GRID_FILE_FLAGS, ...SPACING_FLAGS };
export const WRAPPING_FLAGS = {
  periodic,
  periodicAxes: flagOf(periodicAxes, { conflicts: ["periodic"] }),
};

export const OUTPUT_FLAGS = {
  dtype: flagOf(GRID_WRITING.dtype, { needs: ["output"] }),
  compression: flagOf(GRID_WRITING.compression, { needs: ["output"] }),
};

export function output(help: string, more?: Partial<Flag>): Flag {
  return file("file", help, { short: "o", ...more });
}

export type Group = keyof typeof FLAG_GROUPS;

export const ALL_GROUPS = Object.keys(FLAG_GROUPS) as Group[];

function declaredBy({ summary, options, flags }: Step): Flags {
  const names = Object.entries(flags!.names ?? {});
  const made = names.map(([name, sets], at): [string, Flag] => {
    const role = at === 0 ? { help: `${summary}.` } : { needs: [names[0][0]] };
    if (sets === true) return [name, { ...flag(), ...role }];
    return [
      name,
      flagOf(options[sets], {
        sets,
        isRequired: undefined,
        fallback: undefined,
        placeholder: sets.replace("minSize", "pixels"),
        ...role,
      }),
    ];
  });
  return flags!.declared ?? Object.fromEntries(made);
}

function stepsIn(groups: readonly Group[], except: readonly string[]): [string, Step][] {
  const placeOf = ({ flags }: Step): number =>
    1000 * ALL_GROUPS.indexOf(flags!.group) + flags!.order;
  return Object.entries(STEPS)
    .filter(([name, { flags }]) => flags && groups.includes(flags.group) && !except.includes(name))
    .sort(([, a], [, b]) => placeOf(a) - placeOf(b));
}

/** The flags of the steps in these groups, by heading. The steps run in this order. */
export function stepFlags(
  groups: readonly Group[],
  except: readonly string[] = [],
): Record<string, Flags> {
  const flagsIn = (group: Group): Flags =>
    Object.assign({}, ...stepsIn([group], except).map(([, step]) => declaredBy(step))) as Flags;
  return Object.fromEntries(groups.map((group) => [FLAG_GROUPS[group], flagsIn(group)]));
}

/** Whether a flag of some step in these groups was given. */
export function hasSteps(given: Given, groups: readonly Group[]): boolean {
  return stepsIn(groups, []).some(([, step]) => firstGiven(given, Object.keys(declaredBy(step))));
}

/** Adds the steps whose flags were given. `shared` has options for all of them that take such. */
export function addSteps(
  chain: Chain,
  groups: readonly Group[],
  shared: object = {},
  except: readonly string[] = [],
): void {
  const { given } = chain;
  for (const [name, step] of stepsIn(groups, except)) {
    const declared = declaredBy(step);
    const trigger = Object.keys(declared).find((flag) => given[flag] !== undefined);
    if (trigger === undefined) continue;
    const options = step.flags!.toOptions?.(given, (path, flag) => readBeside(chain, path, flag));
    const names = Object.fromEntries(
      Object.keys(options ?? {})
        .concat("step")
        .map((option) => [option, trigger]),
    );
    const common = picked(step.options, { connectivity: given.connectivity, ...shared });
    chain.addFrom(name, declared, { ...common, ...options }, { ...names, method: "threshold" });
  }
}

export function readInput(chain: Chain): Chain {
  return chain.addFrom("read", { ...READING_FLAGS, ...WRAPPING_FLAGS }, { kind: "grid" });
}

/** Reads a grid that goes with the input pixel by pixel, and is cropped as that is. Gives its name. */
export function readBeside(
  chain: Chain,
  path: string | undefined,
  name: string,
  options?: object,
  flags?: Record<string, string>,
): string {
  return chain.aside(() => {
    chain.add("read", { path, ...options }, { path: name, step: name, ...flags });
    if (chain.given.crop)
      chain.add("crop", { box: chain.given.crop }, { box: "crop", step: "crop" });
    return chain.name(name);
  });
}
