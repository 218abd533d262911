// The command `thickness`.
import { BORDER_OPTIONS } from "../../distance/plan.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { file } from "../flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  addSteps,
  ALL_GROUPS,
  GRID_INPUTS,
  output,
  READING_FLAGS,
  readInput,
  stepFlags,
} from "./flags.js";

export const thickness: Preset = {
  summary: "measure the local thickness of walls, or the size of pores",
  description: `Gives each foreground pixel the diameter of the widest ball inside the foreground that covers it, in the unit of the file's spacing.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the map of thickness."),
      histogram: file("csv", "Writes how many pixels have each thickness."),
      preview: file("png", "Draws the map and the distribution."),
      ...BORDER_OPTIONS,
      ...CONNECTIVITY_OPTIONS,
    },
    ...stepFlags(ALL_GROUPS),
    Reading: READING_FLAGS,
  },
  build(chain) {
    addSteps(readInput(chain), ALL_GROUPS);
    chain
      .addFrom("thickness", BORDER_OPTIONS)
      .write("output")
      .writeFrom("preview", "preview")
      .writeFrom("histogram", "thicknessHistogram");
  },
};
