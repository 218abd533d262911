// The step that draws a result.
import { dtypeOf, isFloat } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import type { RgbaImage } from "../../core/image.js";
import { previewLabels, previewSlice } from "../previews.js";
import { defineStep } from "../step.js";
import { CLOUDS, GRIDS } from "../values.js";

export const preview = defineStep({
  summary:
    "Draws a result in colour: of a volume one slice, or the first label along z, of a cloud the view from above, and of a mesh two opposite views",
  options: {},
  takes: [...GRIDS, ...CLOUDS],
  gives: "picture",
  isPointwise: true,
  async run(value, _, run) {
    if (value.kind === "cloud") {
      if (!value.draw)
        throw invalid(
          "a cloud has a picture only after cluster, ground, fitPlanes, change or a comparison with a mesh",
        );
      return { kind: "picture", image: await value.draw() };
    }
    const grid = await run.toHost(value);
    const isGrey = isFloat(dtypeOf(grid.data));
    const drawSlice = (): RgbaImage => previewSlice(grid, Number(grid.data[grid.data.length >> 1]));
    return {
      kind: "picture",
      image: value.draw?.(grid) ?? (isGrey ? drawSlice() : previewLabels(grid)),
    };
  },
});
