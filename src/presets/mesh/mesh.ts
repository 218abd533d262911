// The command `mesh`.
import { described, flag } from "../../core/declarations.js";
import { BACKGROUND_OPTIONS } from "../../core/mask.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { SMOOTH_MESH_OPTIONS } from "../../mesh/surface.js";
import { STEPS } from "../../pipeline/check.js";
import { CLOUD_OUTPUT_FLAGS } from "../cloud/flags.js";
import { file, flagOf } from "../flags.js";
import {
  addSteps,
  ALL_GROUPS,
  GRID_INPUTS,
  output,
  READING_FLAGS,
  readInput,
  stepFlags,
} from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";

const SMOOTHING = {
  smoothMesh: flagOf(SMOOTH_MESH_OPTIONS.smooth, { sets: "smooth", placeholder: "passes" }),
};
const SIMPLIFYING = {
  simplify: flagOf(STEPS.simplify.options.share, {
    sets: "share",
    isRequired: undefined,
    placeholder: "share",
  }),
};
const WRITING = { localOrigin: CLOUD_OUTPUT_FLAGS.localOrigin };

export const mesh: Preset = {
  summary: "make the surface of a volume, or of each of its labels",
  description: `With --threshold, the surface lies where the values cross it. Without, each label gets a closed surface. Coordinates are the world's, in the unit of the file's spacing.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the mesh, as .stl, .obj, .ply or .glb."),
      preview: file("png", "Draws the mesh from two sides."),
      ...SMOOTHING,
      ...SIMPLIFYING,
      open: {
        ...described(flag(), "Leaves the surface open where the volume's frame cuts it."),
        needs: ["threshold"],
        conflicts: ["smoothMesh"],
      },
      ...WRITING,
      background: flagOf(BACKGROUND_OPTIONS.background, { conflicts: ["threshold", "range"] }),
      connectivity: flagOf(CONNECTIVITY_OPTIONS.connectivity, {
        help: "Which voxels touch, for the flags that drop objects: 6, which is the default here, 18 or 26.",
        needs: ["clearBorder", "keepLargest", "minSize"],
      }),
    },
    ...stepFlags(ALL_GROUPS),
    Reading: READING_FLAGS,
  },
  build(chain, { threshold, background, invert, open, simplify, connectivity = 6 }) {
    addSteps(readInput(chain), ["part", "filter"]);
    if (background === undefined) addSteps(chain, ["foreground"]);
    else chain.add("threshold", { background, invert }, { step: "background" });
    addSteps(chain, ["cleanUp"]);
    // Voxels that share no face get surfaces of their own.
    addSteps(chain, ["drop"], { connectivity });
    if (threshold === undefined) chain.addFrom("meshLabels", SMOOTHING);
    else
      chain.addFrom("isosurface", SMOOTHING, open ? { closed: false } : {}, {
        closed: "open",
        level: "threshold",
      });
    if (simplify !== undefined) chain.addFrom("simplify", SIMPLIFYING);
    chain.write("output", undefined, WRITING).writeFrom("preview", "preview");
  },
};
