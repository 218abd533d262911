// The step of pipelines.
import { invalid } from "../../core/errors.js";
import { showShape } from "../../core/grid.js";
import { cropped, storedPointsOf } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted, rounded } from "../../pipeline/text.js";
import { CLOUDS, type CloudValue } from "../../pipeline/values.js";
import { VOXELIZE_OPTIONS } from "./plan.js";

/** A mesh that a selection has cut open has no inside. Whole parts may be chosen. */
function refuseCutting({ chosen, file: { indices }, path }: CloudValue): void {
  if (!chosen || !indices?.some((vertex, at) => chosen[vertex] !== chosen[indices[at - (at % 3)]]))
    return;
  throw invalid(
    (name) =>
      `${name("where")} would cut ${path} open: leave it out, and limit the volume with ${name("box")}`,
  );
}

export const voxelize = defineStep({
  summary: "Makes a volume of the voxels inside a mesh, or of the number of points in each",
  options: VOXELIZE_OPTIONS,
  takes: CLOUDS,
  gives: "grid",
  cost: "nearest",
  readsFaces: true,
  async run(input, options, run) {
    refuseCutting(input);
    const [cloud, engine] = [cropped(input), run.hostEngine];
    const {
      positions,
      indices,
      meta: { unit },
    } = cloud.file;
    const given = indices ? { positions, indices } : storedPointsOf(cloud, run);
    const { meta: placement, ...pixels } = await engine.voxelize(given, {
      ...options,
      ...run.call,
    });
    const [{ shape, spacing }, meta] = [pixels, { ...placement, ...(unit && { unit }) }];
    const filled = await engine.relabel(pixels, {
      threshold: options.signed ? -Number.MIN_VALUE : 0,
      invert: options.signed,
    });
    const [voxels = 0] = (await engine.measure(filled)).size;
    if (voxels === 0 && indices)
      run.hint(
        (name) =>
          `no voxel's centre lies inside: give a smaller ${name("voxelSize")}, in the mesh's unit`,
      );
    const volume = indices && voxels * options.voxelSize ** 3;
    run.report({
      facts: { shape, spacing, voxels, volume, ...(await engine.extremes(pixels)) },
      summary: `${counted(voxels, "voxel")} of ${showShape(shape)} ${indices ? `inside, with a volume of ${rounded(volume!)}` : "with points"}`,
    });
    const stored = { shape, spacing, meta };
    return {
      kind: "grid" as const,
      path: cloud.path,
      pixels,
      rule: {},
      periodic: [false, false, false],
      meta,
      stored,
    };
  },
});
