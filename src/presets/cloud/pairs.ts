// The commands that take two clouds.
import { CHANGE_OPTIONS } from "../../ops/change/plan.js";
import { helpOf } from "../../pipeline/describe.js";
import { file } from "../flags.js";
import { output } from "../grid/flags.js";
import type { Preset } from "../preset.js";
import {
  CLOUD_FLAGS,
  CLOUD_OUTPUT_FLAGS,
  DIMENSION_FLAGS,
  optionFlags,
  readCloudInput,
  readOther,
  writeCloudOutput,
} from "./flags.js";

const ALIGN_FLAGS = optionFlags("align", { initial: { placeholder: "txt" } });

export const align: Preset = {
  summary: "lay one cloud onto another, or onto a mesh",
  description:
    "Finds the rigid motion from the source to the target by ICP, and prints its matrix. With --global it needs no first guess.\n--where and --box choose the points that are matched; all of the source is moved.",
  arguments: { "<source>": "the cloud to move", "<target>": "the cloud or the mesh that stays" },
  flags: {
    Options: {
      output: output("Writes the moved source, with the target's CRS."),
      matrix: file("txt", "Writes the matrix, as four lines of four numbers."),
      ...ALIGN_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: { ...CLOUD_FLAGS, ...DIMENSION_FLAGS },
  },
  build(chain, _, __, [path]) {
    const target = readOther(readCloudInput(chain), path, "target");
    writeCloudOutput(chain.addFrom("align", ALIGN_FLAGS, { target })).writeFrom("matrix", "pose");
  },
};

const CHANGE_FLAGS = optionFlags("change");

export const change: Preset = {
  summary: "measure how far a surface has moved between two scans",
  description:
    "Measures signed distances along the surface's normals, by M3C2. The scans must be aligned.",
  arguments: { "<before>": "the earlier cloud", "<after>": "the later cloud" },
  flags: {
    Options: {
      output: output('Writes the cores with "distance", "uncertainty" and "significant".'),
      preview: file("png", "Writes a top view: red for a gain, and blue for a loss."),
      cores: file("cloud", helpOf(CHANGE_OPTIONS.cores)),
      ...CHANGE_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: CLOUD_FLAGS,
  },
  build(chain, { cores: path, box, crsUnits }, _, [other]) {
    const after = readOther(readCloudInput(chain), other, "after");
    // A list of cores seldom has the attributes that --where names.
    const cores =
      path && chain.aside(() => chain.add("read", { path, box, crsUnits }).name("cores"));
    writeCloudOutput(chain.addFrom("change", CHANGE_FLAGS, { after, cores })).writeFrom(
      "preview",
      "preview",
    );
  },
};
