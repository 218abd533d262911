// The command `skeleton`.
import { described, flag } from "../../core/declarations.js";
import { CONNECTIVITY_OPTIONS } from "../../label/plan.js";
import { SKELETONIZE_OPTIONS } from "../../ops/skeletonize/plan.js";
import type { Chain } from "../chain.js";
import { file, firstGiven, flagOf } from "../flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  addSteps,
  ALL_GROUPS,
  GRID_INPUTS,
  output,
  readBeside,
  READING_FLAGS,
  readInput,
  stepFlags,
} from "./flags.js";

const PRUNING = { prune: flagOf(SKELETONIZE_OPTIONS.prune, { placeholder: "radii" }) };

function addCenterline(chain: Chain): void {
  const [from, to] = ["from", "to"].map((name) => {
    const path = chain.given[name] as string | undefined;
    return path && readBeside(chain, path, name);
  });
  chain.add("centerline", { from, to }, { step: "centerline" });
}

function addBranches(chain: Chain): void {
  const mask = firstGiven(chain.given, ["table", "lines"]) && chain.name("foreground");
  chain.addFrom("skeletonize", PRUNING).write("output").add("branches", { mask });
}

export const skeleton: Preset = {
  summary: "measure the branches of a network, or the centreline of a vessel",
  description: `Thins the foreground to curves along its middle, and measures their branches in the unit of the file's spacing. Each label gets a skeleton of its own.\n${MANY_INPUTS}`,
  arguments: GRID_INPUTS,
  flags: {
    Options: {
      output: output("Writes the skeleton."),
      table: file("csv", "Writes a row for each branch, or for each point of the centreline."),
      lines: file("file", "Writes the lines in world coordinates, as .swc, .geojson or .vtk."),
      preview: file("png", "Draws the lines on the foreground."),
      ...PRUNING,
      centerline: {
        ...described(flag(), "Finds one smooth line along a vessel, in place of the skeleton."),
        conflicts: ["output", "prune"],
      },
      from: file("mask", "Starts the centreline at the middle of this mask.", {
        needs: ["centerline"],
      }),
      to: file("mask", "Ends the centreline at the middle of this mask.", {
        needs: ["centerline"],
      }),
      connectivity: flagOf(CONNECTIVITY_OPTIONS.connectivity, {
        needs: ["clearBorder", "keepLargest", "minSize"],
      }),
    },
    ...stepFlags(ALL_GROUPS),
    Reading: READING_FLAGS,
  },
  build(chain, given) {
    addSteps(readInput(chain), ALL_GROUPS);
    const over = given.preview && chain.name("foreground");
    (given.centerline ? addCenterline : addBranches)(chain);
    chain
      .write("lines")
      .writeFrom("table", "measureLines")
      .write("preview", () => chain.add("previewLines", { over }, { step: "preview" }));
  },
};
