// The step of pipelines.
import { choice, described } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { checkGrid, contiguousData, type Grid } from "../../core/grid.js";
import { helpOf } from "../../pipeline/describe.js";
import { captionOf } from "../../pipeline/grid-options.js";
import { previewSlice } from "../../pipeline/previews.js";
import { defineStep, result } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { derived, FOREGROUNDS, unitOf } from "../../pipeline/values.js";
import { GEODESIC_OPTIONS } from "./plan.js";
import { faceMask, FACES, tortuosity } from "./tortuosity.js";

/** The middle section of a volume that shows its paths from top to bottom. */
function sectionAlongZ({ data, shape: [depth, height, width] }: Grid): Grid {
  const shape = [depth, width];
  const view = { data, shape, stride: [height * width, 1], offset: (height >> 1) * width };
  return { data: contiguousData(checkGrid(view)), shape };
}

export const geodesicDistance = defineStep({
  summary: "Measures the shortest path through the foreground to each pixel",
  options: {
    ...GEODESIC_OPTIONS,
    from: result("grid", helpOf(GEODESIC_OPTIONS.from)),
    face: described(
      choice(...FACES),
      "The paths start on this face, and their tortuosity is reported.",
    ),
  },
  takes: FOREGROUNDS,
  gives: "grey",
  cost: "flood",
  check({ from, face }) {
    if (!from === !face) throw invalid((name) => `give either ${name("from")} or ${name("face")}`);
  },
  async run(grid, { from, face, ...options }, run) {
    const sources = from?.pixels ?? faceMask(grid.pixels, face!);
    const pixels = await run.engine.geodesicDistance(grid.pixels, {
      ...options,
      from: sources,
      ...run.call,
    });
    const found = await run.engine.extremes(pixels, { range: [0, Number.MAX_VALUE] });
    const max = found.min > found.max ? undefined : Number(found.max);
    const paths = derived(grid, pixels, {
      draw: (onHost) =>
        previewSlice(face?.startsWith("z") ? sectionAlongZ(onHost) : onHost, max ?? 0, {
          hidesInfinity: true,
        }),
    });
    const across = face && tortuosity(await run.toHost(paths), face);
    if (max === undefined) {
      run.hint(
        (name) =>
          `no pixel of ${face ?? from!.path} lies in the foreground: check ${name("threshold")} and ${name("invert")}`,
      );
    } else if (across?.reached === 0)
      run.hint("no path leads to the opposite face, so there is no tortuosity");
    run.report({
      facts: { max, ...across },
      summary: `${max === undefined ? "no paths" : `paths (${unitOf(grid)}) of up to ${rounded(max)}`} in ${captionOf(grid, run)}`,
      details: across?.tortuosity
        ? [
            `tortuosity ${rounded(across.tortuosity)}, the mean over ${across.reached} pixels of the opposite face`,
          ]
        : [],
    });
    return paths;
  },
});
