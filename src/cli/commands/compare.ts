// The command `compare`.
import { described, flag } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { formatOf } from "../../io/formats.js";
import { COMPARE_MASKS_OPTIONS } from "../../ops/compare-masks/plan.js";
import { MATCH_OBJECTS_OPTIONS } from "../../ops/match-objects/plan.js";
import { helpOf } from "../../pipeline/describe.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import { decodeOption } from "../../pipeline/option-text.js";
import { picked } from "../../pipeline/step.js";
import { GRID_READING, readEither } from "../../pipeline/steps/read.js";
import { addComparison } from "../../presets/cloud/comparison.js";
import {
  CLOUD_FILE_FLAGS,
  CLOUD_OUTPUT_FLAGS,
  DIMENSION_FLAGS,
} from "../../presets/cloud/flags.js";
import type { Chain } from "../../presets/chain.js";
import { file, firstGiven, flagOf, type Given } from "../../presets/flags.js";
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
import { holdsMap } from "../maps.js";
import { pairedPaths } from "../pairs.js";
import { isFolder } from "../run/chunks.js";
import { EITHER_FLAGS } from "./convert.js";

const { tolerance: maskTolerance, ...MASK_FLAGS } = COMPARE_MASKS_OPTIONS;

const GRID_FLAGS = {
  table: file(
    "csv",
    "Writes each label's Dice, IoU, surface distances, precision, recall and volumes.",
  ),
  ...MASK_FLAGS,
};

const TOLERANCE_FLAGS = {
  tolerance: flagOf(maskTolerance, {
    help: `For grids: ${helpOf(maskTolerance)} For a mesh: the distances that pass, such as -0.2:0.2, or 0.2 for the same.`,
    placeholder: "length|min:max",
    parse: (text) => (text.includes(":") ? text : decodeOption(maskTolerance, "tolerance", text)),
  }),
};

const { minIou, instances, dilation, minSize } = MATCH_OBJECTS_OPTIONS;

const OBJECT_FLAGS = {
  objects: described(
    flag(),
    "Matches the components of each class, and gives the table a row for each. It adds the panoptic quality and the lesion-wise Dice.",
  ),
  instances: flagOf(instances, { needs: ["objects"] }),
  minIou: flagOf(minIou, { needs: ["objects"] }),
  lesionDilation: flagOf(dilation, { sets: "dilation", needs: ["objects"] }),
  lesionMinSize: flagOf(minSize, { sets: "minSize", needs: ["objects"], placeholder: "pixels" }),
};

const CLOUD_ONLY_FLAGS = {
  output: output(
    'Writes the cloud A with the attribute "distance", to the nearest point of B. For maps it writes B minus A.',
  ),
  preview: file(
    "png",
    "Draws the distances to a mesh on it, with what is out of tolerance marked. For maps it draws fill in red, and cut in blue.",
  ),
  ...DIMENSION_FLAGS,
  ...CLOUD_OUTPUT_FLAGS,
};

const MAP_FLAGS = {
  maps: described(
    flag(),
    "Compares two maps of heights, as is done anyway where they have fractional values.",
  ),
};

/** The pipeline depends on what the first file holds. Only where its name leaves that open is it read for this. */
async function holdsGrid(path: string, given: Given): Promise<boolean> {
  const reads = formatOf(given.format ? `.${given.format as string}` : path)?.reads ?? [];
  if (given.grid || hasSteps(given, ALL_GROUPS) || isFolder(path)) return true;
  if (reads.length === 1 || reads.includes("mesh")) return reads[0] === "grid";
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

/** Reads the second grid as the first one is read, and gives its name. */
function addSecond(chain: Chain, path: string, name: string): string {
  return chain.aside(() => {
    addSteps(chain.addFrom("read", READING_FLAGS, { path }), ALL_GROUPS);
    return chain.name(name);
  });
}

export const compare: Preset = {
  summary:
    "score a mask against the truth, or measure how maps, clouds or a cloud and a mesh differ",
  description:
    "For two grids of labels, prints the mean Dice score and how many objects match. The steps run on both.\n" +
    "For two maps, prints the volumes of cut and fill from the first to the second.\n" +
    "For two clouds, prints the chamfer distance (the sum of the two mean distances) and the Hausdorff distance.\n" +
    "For a cloud and a mesh, prints the signed distances. The status is 1 if one is outside --tolerance.",
  arguments: {
    "<inputs...>":
      "A and B: the true labels and those that were found, two maps, two clouds, or a cloud and a mesh. With --with, any number of A, or their folder",
  },
  flags: {
    Options: {
      with: file(
        "path",
        "The partner of each input: a path in which {name} stands for the input's name, or a folder.",
      ),
      ...TOLERANCE_FLAGS,
    },
    "For grids": { ...GRID_FLAGS, ...OBJECT_FLAGS },
    "For maps": MAP_FLAGS,
    "For clouds": CLOUD_ONLY_FLAGS,
    ...stepFlags(ALL_GROUPS),
    Reading: EITHER_FLAGS,
  },
  sortPaths: (paths, given) => pairedPaths(paths, given.with as string | undefined),
  async build(chain, given, [first], [path]) {
    const isGrid = given.maps === true || (await holdsGrid(first, given));
    const forLabels = firstGiven(
      given,
      Object.keys({ ...GRID_FLAGS, ...OBJECT_FLAGS, ...TOLERANCE_FLAGS }),
    );
    const mayBeMaps = isGrid && !forLabels && !hasSteps(given, ALL_GROUPS);
    if (given.maps || (mayBeMaps && (await holdsMap(first, path)))) {
      const forClouds = { ...DIMENSION_FLAGS, ...CLOUD_OUTPUT_FLAGS, ...CLOUD_FILE_FLAGS };
      const idle = forLabels ?? firstGiven(given, Object.keys(forClouds));
      if (idle) throw invalid(`${idle} is not for maps: leave it out`);
      addSteps(readInput(chain), ALL_GROUPS);
      const later = addSecond(chain, path, "later");
      return void chain
        .add("compareMaps", { with: later })
        .write("output")
        .writeFrom("preview", "preview");
    }
    if (given.preview && isGrid)
      throw invalid("--preview is for maps and clouds, but these read as labels: add --maps");
    const misfit = firstGiven(
      given,
      Object.keys(
        isGrid
          ? { ...CLOUD_ONLY_FLAGS, ...CLOUD_FILE_FLAGS }
          : { ...GRID_FLAGS, ...OBJECT_FLAGS, ...GRID_READING, ...SPACING_FLAGS },
      ),
    );
    if (misfit)
      throw invalid(
        `${misfit} is for ${isGrid ? "clouds, but this is a grid: use --table" : "grids, but this reads as a cloud: leave it out, or give --grid"}`,
      );
    if (!isGrid) return addComparison(chain, path);
    addSteps(readInput(chain), ALL_GROUPS);
    const found = addSecond(chain, path, "found");
    const scoreLabels = (): unknown =>
      chain.addFrom("compareMasks", { ...GRID_FLAGS, ...TOLERANCE_FLAGS }, { with: found });
    if (given.objects) {
      chain.aside(scoreLabels);
      chain.addFrom("matchObjects", OBJECT_FLAGS, { with: found }, { step: "objects" });
    } else scoreLabels();
    chain.write("table");
  },
};
