// The commands that look at each point's neighbours.
import { STEPS } from "../../pipeline/check.js";
import { helpOf } from "../../pipeline/describe.js";
import { file } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  CLOUD_FLAGS,
  CLOUD_INPUTS,
  DIMENSION_FLAGS,
  optionFlags,
  readCloudInput,
  readOther,
  stepPreset,
} from "./flags.js";

export const normals = stepPreset(
  "normals",
  "add normals and curvature to a cloud",
  "Writes the cloud.",
);
export const denoise = stepPreset(
  "outliers",
  "remove the outliers of a cloud",
  "Writes the points that stay.",
  DIMENSION_FLAGS,
);
export const downsample = stepPreset(
  "downsample",
  "thin a cloud to one point a voxel",
  "Writes the thinned cloud.",
);

const SEARCH_FLAGS = optionFlags("neighbors");

export const neighbors: Preset = {
  summary: "list each point's nearest neighbours, or all within a radius",
  description: `Lists neighbours as rows of query,index,distance. Points are counted from 0.\n${MANY_INPUTS}`,
  arguments: CLOUD_INPUTS,
  flags: {
    Options: {
      output: output("Writes the pairs, as CSV or NPY.", { isRequired: true }),
      queries: file("cloud", helpOf(STEPS.neighbors.options.queries)),
      ...SEARCH_FLAGS,
    },
    Reading: { ...CLOUD_FLAGS, ...DIMENSION_FLAGS },
  },
  build(chain, given) {
    readCloudInput(chain);
    const queries = given.queries && readOther(chain, given.queries as string, "queries");
    chain.addFrom("neighbors", SEARCH_FLAGS, { queries }).write("output");
  },
};
