// The command `planes`.
import { file } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  CLOUD_FLAGS,
  CLOUD_INPUTS,
  CLOUD_OUTPUT_FLAGS,
  optionFlags,
  readCloudInput,
  writeCloudOutput,
} from "./flags.js";

const PLANE_FLAGS = optionFlags("fitPlanes", { maxTilt: { placeholder: "degrees" } });

export const planes: Preset = {
  summary: "find the walls, floors and other planes of a cloud",
  description: `Finds the largest plane, then the largest among the points that are left, and so on. Planes count from 1; 0 is on none.\n${MANY_INPUTS}`,
  arguments: CLOUD_INPUTS,
  flags: {
    Options: {
      output: output('Writes the cloud with the attribute "plane" added.'),
      table: file("csv", "Writes each plane's size, normal and offset."),
      preview: file("png", "Writes a top view, coloured by plane."),
      ...PLANE_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: CLOUD_FLAGS,
  },
  build: (chain) =>
    void writeCloudOutput(readCloudInput(chain).addFrom("fitPlanes", PLANE_FLAGS))
      .writeFrom("preview", "preview")
      .writeFrom("table", "measurePlanes"),
};
