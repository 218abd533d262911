// The command `cluster`.
import { described, finite, positive } from "../../core/declarations.js";
import { FIT_PLANE_OPTIONS } from "../../ops/fit-plane/plan.js";
import { STEPS } from "../../pipeline/check.js";
import { TILE_WRITING } from "../../pipeline/steps/write.js";
import { misuse } from "../../pipeline/errors.js";
import type { Chain } from "../chain.js";
import { file, flagOf } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import { SCALE_FLAGS } from "../run-flags.js";
import {
  CLOUD_FLAGS,
  CLOUD_INPUTS,
  CLOUD_OUTPUT_FLAGS,
  DIMENSION_FLAGS,
  optionFlags,
  readCloudInput,
} from "./flags.js";

const CLUSTER_FLAGS = optionFlags("cluster");

const STANDING_FLAGS = {
  aboveGround: {
    ...described(finite(), "Finds the ground, and clusters what is higher above it than this."),
    sets: "height",
  },
  removePlane: {
    ...described(positive(), "Leaves out the points that are this near to the largest plane."),
    sets: "distance",
  },
  maxTilt: flagOf(FIT_PLANE_OPTIONS.maxTilt, { needs: ["removePlane"], placeholder: "degrees" }),
};

/** Whether the inputs are folders of tiles, which are all or none of them. */
function namesTiles(inputs: readonly string[], { given: { tileFormat }, paths }: Chain): boolean {
  const isFolder = (path: string): boolean => paths.isFolder(path);
  const [folder, other] = [inputs.find(isFolder), inputs.find((input) => !isFolder(input))];
  if (folder === undefined && tileFormat)
    throw misuse("--tile-format is for a folder of tiles: name a file's format by its ending");
  if (folder && other)
    throw misuse(`${other} does not go with ${folder}, a folder of tiles: leave it out`);
  return folder !== undefined;
}

export const cluster: Preset = {
  summary: "group the points of a cloud by distance, or with DBSCAN",
  description: `Groups points that lie within a radius of each other. Clusters count from 1; 0 is noise.\n${MANY_INPUTS}`,
  arguments: { "<clouds...>": `${CLOUD_INPUTS["<clouds...>"]}, or folders of LAS or LAZ tiles` },
  flags: {
    Options: {
      output: output('Writes the cloud with the attribute "cluster" added.'),
      table: file("csv", "Writes one row for each cluster."),
      boxes: flagOf(STEPS.measureClusters.options.boxes, { needs: ["table"] }),
      preview: file("png", "Writes a top view, coloured by cluster."),
      ...CLUSTER_FLAGS,
      ...STANDING_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: { ...CLOUD_FLAGS, ...DIMENSION_FLAGS },
    "Beyond memory, for tiles": { ...SCALE_FLAGS, ...TILE_WRITING },
  },
  build(chain, given, inputs) {
    const tileFormat = namesTiles(inputs, chain) ? (given.tileFormat ?? "las") : undefined;
    readCloudInput(chain);
    if (given.aboveGround !== undefined)
      chain.addFrom("aboveGround", STANDING_FLAGS, {}, { step: "aboveGround" });
    if (given.removePlane !== undefined)
      chain.addFrom("fitPlane", STANDING_FLAGS, {}, { step: "removePlane" });
    chain
      .addFrom("cluster", CLUSTER_FLAGS)
      .write("output", undefined, CLOUD_OUTPUT_FLAGS, { tileFormat });
    chain
      .writeFrom("preview", "preview")
      .write("table", () => chain.add("measureClusters", { boxes: given.boxes }));
  },
};
