// The flags that the commands on clouds share.
import { WRITE_CLOUD_OPTIONS } from "../../io/options.js";
import { STEPS } from "../../pipeline/check.js";
import { both } from "../../pipeline/clouds.js";
import { decodeOption } from "../../pipeline/option-text.js";
import type { Flag, Flags } from "../../pipeline/step.js";
import { ANY_READING, CLOUD_READING } from "../../pipeline/steps/read.js";
import { Chain } from "../chain.js";
import { flagOf } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";

export const CLOUD_INPUTS = {
  "<clouds...>": "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files",
};

const { dimensions, where, box, ...columns } = CLOUD_READING;

export const DIMENSION_FLAGS = { dimensions };

export const CLOUD_FILE_FLAGS = {
  // A condition that is given again narrows the selection.
  where: flagOf(where, {
    placeholder: "condition",
    parse: (text, earlier?: string) => both(earlier, where.check("where", text)),
  }),
  box: flagOf(box, { placeholder: "x:x,y:y[,z:z]" }),
  ...columns,
};

export const CLOUD_FLAGS = { ...CLOUD_FILE_FLAGS, ...ANY_READING };

export const CLOUD_OUTPUT_FLAGS = {
  ...WRITE_CLOUD_OPTIONS,
  localOrigin: flagOf(WRITE_CLOUD_OPTIONS.localOrigin, {
    placeholder: "auto|x,y,z",
    parse: (text) =>
      decodeOption(
        WRITE_CLOUD_OPTIONS.localOrigin,
        "localOrigin",
        text === "auto" ? text : text.split(","),
      ),
  }),
};

export function readCloudInput(chain: Chain, path?: string): Chain {
  return chain.addFrom("read", { ...CLOUD_FLAGS, ...DIMENSION_FLAGS }, { path, kind: "cloud" });
}

/** Reads a further cloud as the input is read, and gives its name. */
export function readOther(chain: Chain, path: string, name: string): string {
  return chain.aside(() => readCloudInput(chain, path).name(name));
}

export function writeCloudOutput(chain: Chain): Chain {
  return chain.write("output", undefined, CLOUD_OUTPUT_FLAGS);
}

/** A step's options as flags, but for those that are further inputs. */
export function optionFlags(step: string, more: Record<string, Partial<Flag>> = {}): Flags {
  const own = Object.entries(STEPS[step].options).filter(([, { kind }]) => kind !== "cloud");
  const extras: typeof more = { k: { short: "k" }, viewpoint: { placeholder: "x,y,z" }, ...more };
  return Object.fromEntries(
    own.map(([name, option]) => [name, flagOf(option, extras[name] ?? {})]),
  );
}

/** A command that runs one step on each cloud, and writes the result. */
export function stepPreset(
  step: string,
  summary: string,
  written: string,
  reading: Flags = {},
): Preset {
  const flags = optionFlags(step);
  return {
    summary,
    description: `${STEPS[step].summary}.\n${MANY_INPUTS}`,
    arguments: CLOUD_INPUTS,
    flags: {
      Options: { output: output(written, { isRequired: true }), ...flags, ...CLOUD_OUTPUT_FLAGS },
      Reading: { ...CLOUD_FLAGS, ...reading },
    },
    build: (chain) => void writeCloudOutput(readCloudInput(chain).addFrom(step, flags)),
  };
}
