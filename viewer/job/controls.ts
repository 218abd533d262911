// A control is a flag of a command. Its kind, range, choices, default and help are those of the flag.
import { described, positive, required } from "#internal/core/declarations.js";
import type { OptionNamer } from "#internal/core/errors.js";
import type { Flags } from "#internal/pipeline/step.js";
import { capitalised } from "#internal/pipeline/text.js";
import { cluster } from "#internal/presets/cloud/cluster.js";
import { optionFlags } from "#internal/presets/cloud/flags.js";
import { flagFor } from "#internal/presets/flags.js";
import { stepFlags } from "#internal/presets/grid/flags.js";
import { label } from "#internal/presets/grid/label.js";

function merged(groups: Readonly<Record<string, Flags>>): Flags {
  return Object.fromEntries(Object.values(groups).flatMap((flags) => Object.entries(flags)));
}

export const [GRID_FLAGS, CLOUD_FLAGS] = [merged(label.flags), merged(cluster.flags)];

function named(flags: Flags, ...names: string[]): Flags {
  return Object.fromEntries(names.map((name) => [name, flags[name]]));
}

/** The page has one file, so it leaves out the flags that name another. */
function ofSteps(...args: Parameters<typeof stepFlags>): Flags {
  const flags = Object.entries(merged(stepFlags(...args)));
  return Object.fromEntries(flags.filter(([, { kind }]) => kind !== "text"));
}

/** `index.html` says where each group goes. */
export const CONTROLS = {
  threshold: { threshold: required(GRID_FLAGS.threshold) },
  local: named(GRID_FLAGS, "localSigma", "localOffset"),
  objects: named(GRID_FLAGS, "connectivity", "minSize"),
  filters: ofSteps(["filter"]),
  cleanUp: { ...ofSteps(["cleanUp"]), ...named(GRID_FLAGS, "split", "prominence") },
  drop: { ...ofSteps(["drop"], ["removeSmall"]), ...named(GRID_FLAGS, "maxSize") },
  columns: named(GRID_FLAGS, "shapes"),
  radius: named(CLOUD_FLAGS, "radius"),
  clusters: named(CLOUD_FLAGS, "minPoints", "minSize"),
  ground: { aboveGround: required(CLOUD_FLAGS.aboveGround) },
  plane: { removePlane: required(CLOUD_FLAGS.removePlane), ...named(CLOUD_FLAGS, "maxTilt") },
} satisfies Record<string, Flags>;

export type Group = keyof typeof CONTROLS;

/** These apply to the comparison with a second scan, and with a mesh. */
export const CHANGE_CONTROLS = {
  changeRadius: optionFlags("change").radius,
  maxDepth: optionFlags("change").maxDepth,
};
export const DEVIATION_CONTROLS = {
  tolerance: described(positive(), "The points that lie farther than this from the mesh fail."),
};

/** These apply only when the objects are followed over time. */
export const TRACK_CONTROLS = named(GRID_FLAGS, "maxDistance");

/** The fields of the panel that says how a file is read. */
export const READING_CONTROLS = {
  ...named(GRID_FLAGS, "format", "axes", "spacing", "unit", "missingSlices"),
  ...named(CLOUD_FLAGS, "columns", "decimal"),
};

/** For the flags whose own names would not do as titles. */
const TITLES: Record<string, string> = {
  aboveGround: "Up to a height of",
  changeRadius: "Cylinder radius",
  decimal: "Decimal mark",
  frame: "Time point",
  invert: "Foreground",
  maxDepth: "Largest change",
  maxDistance: "Largest jump",
  maxSize: "Maximum size",
  maxTilt: "Maximum tilt",
  minPoints: "DBSCAN points",
  minSize: "Minimum size",
  removePlane: "Up to a distance of",
  shapes: "Shape columns",
  smooth: "Smoothing",
  split: "Split touching objects",
  subtractBackground: "Background radius",
};

export function titleOf(name: string): string {
  return TITLES[name] ?? capitalised(flagFor(name).slice(2).replaceAll("-", " "));
}

const OFFERED = [
  ...Object.keys({ ...merged(CONTROLS), ...READING_CONTROLS, ...TITLES }),
  "channel",
  "series",
  "tolerance",
  "coordinates",
];

/** How a message refers to a flag: by its control, or as it is typed if only the command line has it. */
export function nameOf(name: string): string {
  if (name === "aboveGround") return "“Take out” the ground, up to a height of";
  if (name === "global") return "“From any start” under “Align”";
  return OFFERED.includes(name) ? `“${titleOf(name)}”` : flagFor(name);
}

/** Names the flags of one step, where a control of the same name belongs to another step. */
export function namerFor(step: string | undefined, name: OptionNamer): OptionNamer {
  return (flag) => {
    if (step === "align" && flag !== "global") return flagFor(flag);
    return name(step === "change" && flag === "radius" ? "changeRadius" : flag);
  };
}

/** Whether several channels in this format are red, green, blue and alpha. */
export function isPicture(format = ""): boolean {
  return ["png", "jpeg", "bmp"].includes(format);
}
