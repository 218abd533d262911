// The command `measure`.
import { file } from "../flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import { CHUNK_FLAGS } from "../run-flags.js";
import { addSteps, GRID_INPUTS, readBeside, READING_FLAGS, readInput, stepFlags } from "./flags.js";
import { addTables, readIntensities, TABLE_FLAGS } from "./tables.js";

const GROUPS = ["part", "cleanUp", "drop"] as const;

export const measure: Preset = {
  summary: "measure labels that were made elsewhere",
  description: `Measures each value of a label image or volume but 0, connected or not.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      ...TABLE_FLAGS,
      parents: file("labels", "Adds the label of this file that covers most of each.", {
        needs: ["table"],
      }),
    },
    ...stepFlags(GROUPS),
    Reading: READING_FLAGS,
    "Beyond memory, for Zarr": CHUNK_FLAGS,
  },
  build(chain, given, inputs) {
    readInput(chain);
    const intensity = readIntensities(chain, inputs);
    const parents = given.parents && readBeside(chain, given.parents as string, "parents");
    addSteps(chain, GROUPS);
    addTables(chain, { intensity, parents }, true);
  },
};
