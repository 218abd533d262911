// The step of pipelines.
import { required } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { cropped, pointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep, result } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";

export const compareClouds = defineStep({
  summary:
    "Adds each point's distance to the nearest point of another cloud, and reports the chamfer and Hausdorff distances",
  options: { with: required(result("cloud", "The other cloud.")) },
  takes: CLOUDS,
  gives: "annotated",
  cost: "cluster",
  async run(input, options, run) {
    const [a, b] = [cropped(input), cropped(options.with)];
    const mesh = [a, b].find(({ file }) => file.meta.faces);
    if (mesh) {
      throw invalid(
        `${mesh.path} is a mesh, and the distance to its vertices is not that to its surface: to compare with the vertices, convert it to a cloud first`,
      );
    }
    const { chamfer, hausdorff, aToB } = await run.hostEngine.compareClouds(
      pointsOf(a),
      pointsOf(b),
      run.call,
    );
    run.report({
      facts: { other: b.path, points: sizeOf(a), otherPoints: sizeOf(b), chamfer, hausdorff },
      summary: `chamfer ${rounded(chamfer)} and Hausdorff ${rounded(hausdorff)} to ${b.path}`,
    });
    return withAttributes(a, { distance: aToB });
  },
});
