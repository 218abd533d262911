// The command `convert`.
import { readdirSync } from "node:fs";
import { described, flag } from "../../core/declarations.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { misuse } from "../../pipeline/errors.js";
import { GRID_WRITING } from "../../pipeline/steps/write.js";
import { CLOUD_FILE_FLAGS, CLOUD_OUTPUT_FLAGS } from "../../presets/cloud/flags.js";
import { TILES_HEADING } from "../../presets/cloud/tiles.js";
import {
  addSteps,
  ALL_GROUPS,
  output,
  READING_FLAGS,
  stepFlags,
  WRAPPING_FLAGS,
} from "../../presets/grid/flags.js";
import { MANY_INPUTS, type Preset } from "../../presets/preset.js";
import { MACHINE_FLAGS } from "../../presets/run-flags.js";
import { isFolder } from "../run/chunks.js";

export const EITHER_FLAGS = {
  ...READING_FLAGS,
  ...CLOUD_FILE_FLAGS,
  grid: described(flag(), "Reads a file that could be either, such as a narrow NPY, as a grid."),
};

const WRITING_FLAGS = { ...GRID_WRITING, ...CLOUD_OUTPUT_FLAGS };

const holdsTiles = (path: string): boolean =>
  isFolder(path) && readdirSync(path).some((name) => /\.la[sz]$/i.test(name));

export const convert: Preset = {
  summary: "write a grid, a cloud or a mesh in another format, filter a grid, or crop any",
  description: `Keeps the values, attributes and geometry that the output's format can hold.\n${MANY_INPUTS}`,
  arguments: {
    "<files...>":
      "any files that the other commands read, or a folder of LAS or LAZ tiles to merge",
  },
  flags: {
    Options: {
      output: output("The file to write, whose ending picks the format.", { isRequired: true }),
      ...WRITING_FLAGS,
      ...CONNECTIVITY_OPTIONS,
    },
    ...stepFlags(ALL_GROUPS),
    Reading: { ...EITHER_FLAGS, ...WRAPPING_FLAGS },
    [TILES_HEADING]: { workers: MACHINE_FLAGS.workers },
  },
  build(chain, { grid, workers }, inputs) {
    const kind = grid ? "grid" : inputs.some(holdsTiles) ? "cloud" : undefined;
    if (workers !== undefined && kind !== "cloud")
      throw misuse("--workers is for a folder of tiles: leave it out");
    chain.addFrom("read", { ...EITHER_FLAGS, ...WRAPPING_FLAGS }, { kind });
    addSteps(chain, ALL_GROUPS);
    chain.write("output", undefined, WRITING_FLAGS);
  },
};
