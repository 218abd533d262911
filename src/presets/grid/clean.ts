// The command `clean`.
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { misuse } from "../../pipeline/errors.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  addSteps,
  GRID_INPUTS,
  hasSteps,
  output,
  READING_FLAGS,
  readInput,
  stepFlags,
  WRAPPING_FLAGS,
} from "./flags.js";

const GROUPS = ["cleanUp", "drop"] as const;

/** These would make all values one. */
const FUSING = ["closing", "dilate"];

export const clean: Preset = {
  summary: "tidy a mask or labels, and keep their values",
  description: `Cleans each value of a mask on its own. The values and their type stay as they are.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the cleaned labels.", { isRequired: true }),
      ...CONNECTIVITY_OPTIONS,
    },
    ...stepFlags(["part", ...GROUPS], FUSING),
    Reading: { ...READING_FLAGS, ...WRAPPING_FLAGS },
  },
  build(chain, given) {
    if (!hasSteps(given, ["part", ...GROUPS]))
      throw misuse("there is nothing to do: give a step, such as --min-size 30");
    addSteps(readInput(chain), ["part"]);
    const since = chain.name("before");
    addSteps(chain, GROUPS, { perLabel: true });
    chain.add("countChanges", { since }).write("output");
  },
};
