// The command `voxelize`.
import { CLOUD_FLAGS, optionFlags } from "../cloud/flags.js";
import { file } from "../flags.js";
import { output, OUTPUT_FLAGS } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";

const FLAGS = optionFlags("voxelize", { box: { placeholder: "x:x,y:y,z:z" } });
// Here a box is the grid's extent. Choosing vertices by it would cut a mesh open.
const READING = Object.fromEntries(Object.entries(CLOUD_FLAGS).filter(([name]) => name !== "box"));

export const voxelize: Preset = {
  summary: "make a volume of a mesh's inside, of the distance to it, or of a cloud's density",
  description: `For a mesh, writes 1 for each voxel whose centre is inside. For a cloud, writes the number of points in each voxel.\n${MANY_INPUTS}`,
  arguments: { "<inputs...>": "STL, OBJ, PLY or GLB meshes, or clouds" },
  flags: {
    Options: {
      output: output("Writes the volume. NIfTI, NRRD and MetaImage keep its place."),
      preview: file("png", "Draws the volume."),
      ...FLAGS,
      ...OUTPUT_FLAGS,
    },
    Reading: READING,
  },
  build(chain) {
    chain.addFrom("read", READING, { kind: "cloud" }).addFrom("voxelize", FLAGS);
    chain.write("output", undefined, OUTPUT_FLAGS).writeFrom("preview", "preview");
  },
};
