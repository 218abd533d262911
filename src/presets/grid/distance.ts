// The command `distance`.
import { described, flag } from "../../core/declarations.js";
import { BORDER_OPTIONS, DISTANCE_OPTIONS } from "../../distance/plan.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { FACES } from "../../ops/geodesic-distance/tortuosity.js";
import { misuse } from "../../pipeline/errors.js";
import { file, firstGiven, flagOf, type Given } from "../flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import { CHUNK_FLAGS } from "../run-flags.js";
import {
  addSteps,
  ALL_GROUPS,
  GRID_INPUTS,
  output,
  OUTPUT_FLAGS,
  readBeside,
  READING_FLAGS,
  readInput,
  stepFlags,
  WRAPPING_FLAGS,
} from "./flags.js";

const SITE_FLAGS = {
  sites: flagOf(DISTANCE_OPTIONS.sites, { conflicts: ["threshold", "range"] }),
  multiLabel: DISTANCE_OPTIONS.multiLabel,
  ...BORDER_OPTIONS,
};

const { compression } = OUTPUT_FLAGS;

export const distance: Preset = {
  summary: "measure each pixel's exact distance to the background",
  description: `Measures the exact Euclidean distance from each pixel to its nearest site, in the unit of the file's spacing. Sites are the background.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the distances."),
      compression,
      nearest: file("file", "Writes the C-order index of each pixel's nearest site.", {
        conflicts: ["border", "multiLabel"],
      }),
      preview: file("png", "Writes the distances on a colour scale."),
      signed: {
        ...described(
          flag(),
          "Gives distances that are negative inside the foreground, and positive outside.",
        ),
        conflicts: ["squared", "multiLabel"],
      },
      squared: described(flag(), "Gives exact squared distances, for a whole-number spacing."),
      ...SITE_FLAGS,
      from: file(
        "file|face",
        "Measures the shortest path through the foreground from this mask, or from a face such as z-min.",
        {
          conflicts: [
            "nearest",
            "signed",
            "squared",
            ...Object.keys({ ...SITE_FLAGS, ...WRAPPING_FLAGS }),
          ],
        },
      ),
      connectivity: flagOf(CONNECTIVITY_OPTIONS.connectivity, {
        needs: ["from", "clearBorder", "keepLargest", "minSize"],
      }),
    },
    ...stepFlags(ALL_GROUPS),
    Reading: { ...READING_FLAGS, ...WRAPPING_FLAGS },
    "Beyond memory, for Zarr": CHUNK_FLAGS,
  },
  build(chain, given) {
    const { from, connectivity, signed, squared } = given as Given & { from?: string };
    const face = FACES.find((name) => name === from?.toLowerCase());
    if (!face && !firstGiven(given, ["output", "nearest", "preview"]))
      throw misuse("there is nothing to write: give -o, such as -o distance.tif");
    addSteps(readInput(chain), ALL_GROUPS);
    chain.aside(() => {
      if (from === undefined)
        chain.addFrom(
          signed ? "signedDistance" : squared ? "squaredDistanceTransform" : "distanceTransform",
          SITE_FLAGS,
        );
      else
        chain.add(
          "geodesicDistance",
          { ...(face ? { face } : { from: readBeside(chain, from, "from") }), connectivity },
          { face: "from", step: "from" },
        );
      chain.write("output", undefined, { compression }).writeFrom("preview", "preview");
    });
    chain.write("nearest", () => chain.addFrom("voronoi", SITE_FLAGS, {}, { step: "nearest" }));
  },
};
