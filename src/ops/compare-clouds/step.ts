// The step of pipelines.
import { required } from "../../core/declarations.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { cropped, pointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep, result } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { compareMesh } from "../mesh-tree/step.js";

export const compareClouds = defineStep({
  summary:
    "Adds each point's distance to the nearest point of another cloud, and reports the chamfer and Hausdorff distances",
  options: {
    ...compareMesh.options,
    with: required(result("cloud", "The other cloud. For a mesh, this step is compareMesh.")),
  },
  takes: CLOUDS,
  gives: "annotated",
  cost: "cluster",
  readsFaces: true,
  async run(input, options, run) {
    if (options.with.file.indices) return compareMesh.run(input, options, run);
    const [a, b] = [cropped(input), cropped(options.with)];
    if (a.file.indices) {
      throw invalid(
        `${a.path} is a mesh, and the distance to its vertices is not that to its surface: name the cloud first and the mesh second`,
      );
    }
    if (options.tolerance)
      throw invalidOption(
        "tolerance",
        `is for the distances to a mesh, but ${b.path} has no faces`,
      );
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
