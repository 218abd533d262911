// The step of pipelines.
import { stretched, verticalStretch } from "../../io/crs/stretch.js";
import { cropped, pointsOf, withoutFaces, withPoints } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { CLOUDS } from "../../pipeline/values.js";
import { DOWNSAMPLE_OPTIONS } from "./plan.js";

export const downsample = defineStep({
  summary: "Keeps the centroid of each voxel, with the attributes of the voxel's first point",
  options: DOWNSAMPLE_OPTIONS,
  takes: CLOUDS,
  gives: "same",
  cost: "downsample",
  async run(input, options, run) {
    const cloud = cropped(input);
    const { positions, voxelOf } = await run.hostEngine.downsample(pointsOf(cloud), {
      ...options,
      ...run.call,
    });
    // Voxels are numbered in order of their first point.
    const isFirst = new Uint8Array(voxelOf.length);
    let count = 0;
    for (let at = 0; at < isFirst.length; at++)
      count += isFirst[at] = Number(voxelOf[at] === count);
    run.report({
      facts: { points: isFirst.length, count },
      summary: `${counted(count, "voxel")} from ${counted(isFirst.length, "point")}`,
    });
    const thinned = withPoints(withoutFaces(cloud, run), isFirst);
    return {
      ...thinned,
      file: {
        ...thinned.file,
        positions: stretched(positions, 1 / verticalStretch(cloud.file.meta)),
      },
    };
  },
});
