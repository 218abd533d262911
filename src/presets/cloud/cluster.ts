// The command `cluster`.
import { described, finite, positive } from "../../core/declarations.js";
import { FIT_PLANE_OPTIONS } from "../../ops/fit-plane/plan.js";
import { STEPS } from "../../pipeline/check.js";
import { misuse } from "../../pipeline/errors.js";
import { file, flagOf } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  CLOUD_FLAGS,
  CLOUD_OUTPUT_FLAGS,
  DIMENSION_FLAGS,
  optionFlags,
  readCloudInput,
} from "./flags.js";
import { CLOUDS_OR_TILES, TILE_FLAGS, tileFormatFor, TILES_HEADING } from "./tiles.js";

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

const OUTLINE_FLAGS = {
  outlines: file(
    "geojson",
    "Writes each cluster's footprint, with the table's columns and its area.",
  ),
  outlineRadius: flagOf(STEPS.footprints.options.radius, {
    help: "Footprints bridge gaps of about twice this. The default is --radius.",
    isRequired: undefined,
    needs: ["outlines"],
  }),
};

export const cluster: Preset = {
  summary: "group the points of a cloud by distance, or with DBSCAN",
  description: `Groups points that lie within a radius of each other. Clusters count from 1; 0 is noise.\n${MANY_INPUTS}`,
  arguments: CLOUDS_OR_TILES,
  flags: {
    Options: {
      output: output('Writes the cloud with the attribute "cluster" added.'),
      table: file("csv", "Writes one row for each cluster."),
      boxes: flagOf(STEPS.measureClusters.options.boxes, { needs: ["table", "outlines"] }),
      ...OUTLINE_FLAGS,
      preview: file("png", "Writes a top view, coloured by cluster."),
      ...CLUSTER_FLAGS,
      ...STANDING_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: { ...CLOUD_FLAGS, ...DIMENSION_FLAGS },
    [TILES_HEADING]: TILE_FLAGS,
  },
  build(chain, given, inputs) {
    const tileFormat = tileFormatFor(inputs, chain);
    if (/\.svg$/i.test(String(given.outlines)))
      throw misuse("--outlines of a cloud are in its own coordinates: use .geojson");
    readCloudInput(chain);
    if (given.aboveGround !== undefined)
      chain.addFrom("aboveGround", STANDING_FLAGS, {}, { step: "aboveGround" });
    if (given.removePlane !== undefined)
      chain.addFrom("fitPlane", STANDING_FLAGS, {}, { step: "removePlane" });
    chain
      .addFrom("cluster", CLUSTER_FLAGS)
      .write("output", undefined, CLOUD_OUTPUT_FLAGS, { tileFormat });
    chain.writeFrom("preview", "preview");
    if (given.table === undefined && given.outlines === undefined) return;
    const table = chain.aside(() => {
      chain.add("measureClusters", { boxes: given.boxes });
      const name = given.outlines === undefined ? undefined : chain.name("table");
      return (chain.write("table"), name);
    });
    const radius = given.outlineRadius ?? given.radius;
    chain.write("outlines", () =>
      chain.add("footprints", { radius, table }, { step: "outlines", radius: "outlineRadius" }),
    );
  },
};
