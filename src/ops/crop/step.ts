// The step of pipelines.
import { checkCropBox } from "../../core/crop-box.js";
import { croppedMeta } from "../../io/grid/cropped-meta.js";
import { reportGrid } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { edited, geometryOf, GRIDS } from "../../pipeline/values.js";
import { CROP_OPTIONS } from "./plan.js";

export const crop = defineStep({
  summary:
    "Takes a part, which keeps its place in the world. Ranges are in pixels, slowest axis first, and leave out their end",
  options: CROP_OPTIONS,
  takes: GRIDS,
  gives: "same",
  cost: "label",
  flags: { group: "part", order: 10, names: { crop: "box" } },
  async run(grid, { box }, run) {
    const pixels = await run.engine.crop(grid.pixels, { box, ...run.call });
    const { start } = checkCropBox(box, grid.stored.shape);
    const corner = start.map((at, axis) => at + (grid.stored.corner?.[axis] ?? 0));
    const stored = {
      ...grid.stored,
      shape: pixels.shape,
      meta: croppedMeta(grid.stored, box),
      corner,
    };
    const part = edited(grid, pixels, { stored, meta: croppedMeta(geometryOf(grid), box) });
    reportGrid(part, run);
    return part;
  },
});
