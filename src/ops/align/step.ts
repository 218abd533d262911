// The step of pipelines.
import type { Cloud } from "../../core/cloud.js";
import { described, flag, required, text } from "../../core/declarations.js";
import { invalid, type OptionNamer } from "../../core/errors.js";
import { withCrsOf } from "../../io/crs/records.js";
import { cropped, storedPointsOf } from "../../pipeline/clouds.js";
import { defineStep, result } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { CLOUDS, type CloudValue } from "../../pipeline/values.js";
import { transform } from "../../points/transform.js";
import { ALIGN_OPTIONS, checkStart, type Doubt } from "./plan.js";

const DOUBTS: Record<Doubt, (name: OptionNamer) => string> = {
  "no-overlap": (name) =>
    `the clouds hardly overlap: give ${name("global")}, a rough pose with ${name("initial")}, or a larger ${name("maxDistance")}`,
  ambiguous: () =>
    "the shapes leave a shift or a turn open, as a plane, a pipe or a corridor does: include more of the scene",
  "poor-fit": (name) =>
    `some surfaces cross or lie apart, so the pose may be wrong: give a nearer one with ${name("initial")}, search with ${name("global")}, ` +
    `or leave out what has changed with ${name("where")} or ${name("box")}`,
  unsettled: (name) => `the pose had not come to rest: give more ${name("iterations")}`,
};

/** A search from any start has other remedies. */
const GLOBAL_DOUBTS: typeof DOUBTS = {
  ...DOUBTS,
  "no-overlap": (name) =>
    `no pose lays enough of one cloud on the other: scans should share half of their scene or more. Cut both to what they share with ${name("box")}, ` +
    `try another ${name("voxelSize")}, or give a rough pose with ${name("initial")} in place of ${name("global")}`,
  ambiguous: (name) =>
    "several poses fit about as well, as where the scene repeats itself or the clouds share little of it: include more of the scene, " +
    `or give a rough pose with ${name("initial")} in place of ${name("global")}`,
  "poor-fit": (name) =>
    `even in the best pose some surfaces cross or lie apart, so the clouds may share too little: try another ${name("voxelSize")}, ` +
    `or leave out what has changed with ${name("where")} or ${name("box")}`,
};

export const align = defineStep({
  summary:
    "Lays the cloud onto another, or onto a mesh, by ICP. All its points move, also those that are not chosen",
  options: {
    target: required(result("cloud", "The cloud or the mesh that stays.")),
    ...ALIGN_OPTIONS,
    initial: described(text(), "A file with the matrix to start from."),
    force: described(flag(), "Takes a pose that is in doubt."),
  },
  takes: CLOUDS,
  gives: "same",
  cost: "cluster",
  readsFaces: true,
  check: checkStart,
  async run(source, { target, force, initial: path, ...options }, run) {
    const initial = path === undefined ? undefined : await run.files.readMatrix(path);
    const pointsOf = (cloud: CloudValue): Cloud => ({
      positions: storedPointsOf(cloud, run),
      stride: 3,
      dimensions: source.dimensions ?? 3,
    });
    const doubts = options.global ? GLOBAL_DOUBTS : DOUBTS;
    const fixed = cropped(target);
    const found = await run.hostEngine.align(
      pointsOf(source),
      fixed.file.indices ? fixed.file : pointsOf(fixed),
      {
        ...options,
        initial,
        ...run.call,
      },
    );
    const { matrix, fitness, rmse, doubt } = found;
    if (doubt && !force)
      throw invalid((name) => `${doubts[doubt](name)}; ${name("force")} takes the pose as it is`);
    if (doubt) run.hint(doubts[doubt]);
    run.report({
      facts: { other: target.path, ...found },
      summary: `${(100 * fitness).toFixed(1)}% of the points lie within ${rounded(found.maxDistance)} of ${target.path}, at an RMS distance of ${rounded(rmse)}`,
      details: matrix.map((row) => `  ${row.join(" ")}`),
    });
    return {
      ...source,
      file: withCrsOf(transform(source.file, matrix), target.file),
      matrix,
      keepsAll: true,
    };
  },
});

export const pose = defineStep({
  summary: "Gives the matrix by which align has moved the cloud",
  options: {},
  takes: CLOUDS,
  gives: "matrix",
  run({ matrix }) {
    if (!matrix) throw invalid("this takes the result of align");
    return { kind: "matrix", matrix };
  },
});
