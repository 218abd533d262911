// The command `convert`.
import { described, flag } from "../../core/declarations.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { GRID_WRITING } from "../../pipeline/steps/write.js";
import { CLOUD_FILE_FLAGS, CLOUD_OUTPUT_FLAGS } from "../../presets/cloud/flags.js";
import {
  addSteps,
  ALL_GROUPS,
  output,
  READING_FLAGS,
  stepFlags,
  WRAPPING_FLAGS,
} from "../../presets/grid/flags.js";
import { MANY_INPUTS, type Preset } from "../../presets/preset.js";

export const EITHER_FLAGS = {
  ...READING_FLAGS,
  ...CLOUD_FILE_FLAGS,
  grid: described(flag(), "Reads a file that could be either, such as a narrow NPY, as a grid."),
};

const WRITING_FLAGS = { ...GRID_WRITING, ...CLOUD_OUTPUT_FLAGS };

export const convert: Preset = {
  summary: "write a grid or a cloud in another format, filter a grid, or crop either",
  description: `Keeps the values, attributes and geometry that the output's format can hold.\n${MANY_INPUTS}`,
  arguments: { "<files...>": "any files that the other commands read" },
  flags: {
    Options: {
      output: output("The file to write, whose ending picks the format.", { isRequired: true }),
      ...WRITING_FLAGS,
      ...CONNECTIVITY_OPTIONS,
    },
    ...stepFlags(ALL_GROUPS),
    Reading: { ...EITHER_FLAGS, ...WRAPPING_FLAGS },
  },
  build(chain, { grid }) {
    chain.addFrom("read", { ...EITHER_FLAGS, ...WRAPPING_FLAGS }, grid ? { kind: "grid" } : {});
    addSteps(chain, ALL_GROUPS);
    chain.write("output", undefined, WRITING_FLAGS);
  },
};
