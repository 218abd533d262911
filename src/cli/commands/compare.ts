// The command `compare`.
import { invalid } from "../../core/errors.js";
import { formatOf } from "../../io/formats.js";
import { COMPARE_MASKS_OPTIONS } from "../../ops/compare-masks/plan.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import { picked } from "../../pipeline/step.js";
import { GRID_READING, readEither } from "../../pipeline/steps/read.js";
import {
  CLOUD_FILE_FLAGS,
  CLOUD_OUTPUT_FLAGS,
  DIMENSION_FLAGS,
  readCloudInput,
  readOther,
  writeCloudOutput,
} from "../../presets/cloud/flags.js";
import { file, firstGiven, type Given } from "../../presets/flags.js";
import {
  addSteps,
  ALL_GROUPS,
  hasSteps,
  output,
  READING_FLAGS,
  readInput,
  SPACING_FLAGS,
  stepFlags,
} from "../../presets/grid/flags.js";
import type { Preset } from "../../presets/preset.js";
import { isFolder } from "../run/chunks.js";
import { EITHER_FLAGS } from "./convert.js";

const GRID_FLAGS = {
  table: file("csv", "Writes each label's Dice, IoU and surface distances."),
  ...COMPARE_MASKS_OPTIONS,
};

const CLOUD_ONLY_FLAGS = {
  output: output('Writes the cloud A with the attribute "distance", to the nearest point of B.'),
  ...DIMENSION_FLAGS,
  ...CLOUD_OUTPUT_FLAGS,
};

/** The pipeline depends on what the first file holds. Only where its name leaves that open is it read for this. */
async function holdsGrid(path: string, given: Given): Promise<boolean> {
  const reads = formatOf(given.format ? `.${given.format as string}` : path)?.reads ?? [];
  if (given.grid || hasSteps(given, ALL_GROUPS) || isFolder(path)) return true;
  if (reads.length === 1) return reads[0] === "grid";
  const files = { ...defaultFiles, pathOf: () => path };
  const options = {
    ...picked(EITHER_FLAGS, given),
    path,
    frame: given.frame === "all" ? 0 : given.frame,
  };
  // The job itself reports a file that cannot be read.
  return readEither(files, options as never, "file").then(
    (file) => "shape" in file,
    () => true,
  );
}

export const compare: Preset = {
  summary: "score a mask against the truth, or measure the distances between two clouds",
  description:
    "For two grids of labels, prints the mean Dice score and how many objects match. The steps run on both.\n" +
    "For two clouds, prints the chamfer distance (the sum of the two mean distances) and the Hausdorff distance.",
  arguments: {
    "<a>": "the true labels, or a cloud",
    "<b>": "the labels that were found, or the cloud to compare with",
  },
  flags: {
    "For grids": GRID_FLAGS,
    "For clouds": CLOUD_ONLY_FLAGS,
    ...stepFlags(ALL_GROUPS),
    Reading: EITHER_FLAGS,
  },
  async build(chain, given, [first], [path]) {
    const isGrid = await holdsGrid(first, given);
    const misfit = firstGiven(
      given,
      Object.keys(
        isGrid
          ? { ...CLOUD_ONLY_FLAGS, ...CLOUD_FILE_FLAGS }
          : { ...GRID_FLAGS, ...GRID_READING, ...SPACING_FLAGS },
      ),
    );
    if (misfit)
      throw invalid(
        `${misfit} is for ${isGrid ? "clouds, but this is a grid: use --table" : "grids, but this reads as a cloud: leave it out, or give --grid"}`,
      );
    if (!isGrid)
      return void writeCloudOutput(
        readCloudInput(chain).add("compareClouds", { with: readOther(chain, path, "other") }),
      );
    addSteps(readInput(chain), ALL_GROUPS);
    const found = chain.aside(() => {
      addSteps(chain.addFrom("read", READING_FLAGS, { path }), ALL_GROUPS);
      return chain.name("found");
    });
    chain.addFrom("compareMasks", GRID_FLAGS, { with: found }).write("table");
  },
};
