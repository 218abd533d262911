// The step of pipelines.
import { described, text } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { showShape } from "../../core/grid.js";
import { toImageData } from "../../core/image-data.js";
import type { RgbaImage } from "../../core/image.js";
import { rasterOf } from "../../io/index.js";
import type { GridMeta } from "../../io/types.js";
import { cropped, positionsOf } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { RASTERIZE_OPTIONS } from "./plan.js";

export const rasterize = defineStep({
  summary: "Makes a map of a cloud's heights or counts, with NaN where it has no point",
  options: {
    ...RASTERIZE_OPTIONS,
    attribute: described(
      text(),
      "Takes this attribute in place of z, such as height or intensity.",
    ),
  },
  takes: CLOUDS,
  gives: "grid",
  cost: "downsample",
  check({ attribute, take }) {
    if (attribute && take === "count")
      throw invalid(
        (name) => `${name("take")} count counts points: leave out ${name("attribute")}`,
      );
  },
  async run(input, { attribute: of, ...options }, run) {
    const cloud = cropped(input);
    const file = { ...cloud.file, positions: positionsOf(cloud) };
    const { data, shape, spacing, meta } = await rasterOf(run.hostEngine, file, {
      ...options,
      of,
      chosenBy: cloud.where,
      ...run.call,
    });
    let empty = 0;
    for (const value of data)
      empty += Number(options.take === "count" ? value === 0 : Number.isNaN(value));
    const share = `${Math.floor((100 * empty) / data.length)}%`;
    if (empty > data.length / 2)
      run.hint(
        (name) => `${share} of the pixels have no point: a larger ${name("cellSize")} fills more`,
      );
    run.report({
      facts: { points: sizeOf(cloud), shape, origin: meta.origin, empty },
      summary: `${showShape(shape)} pixels, ${share} of them empty`,
    });
    const northUp = { data, shape, stride: [-shape[1], 1], offset: data.length - shape[1] };
    const stored = { shape, spacing, meta: meta as GridMeta };
    const draw = (): RgbaImage => toImageData(northUp, { colors: "scale" });
    return {
      kind: "grid",
      path: cloud.path,
      pixels: { data, shape, spacing },
      rule: {},
      periodic: [false, false],
      meta: stored.meta,
      stored,
      draw,
    };
  },
});
