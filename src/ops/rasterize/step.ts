// The steps of pipelines.
import type { Cloud } from "../../core/cloud.js";
import { described, positive, text } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { metresIn } from "../../io/crs/units.js";
import { rasterOf } from "../../io/survey/raster.js";
import { cropped, positionsOf, sceneOf } from "../../pipeline/clouds.js";
import { defineStep, result } from "../../pipeline/step.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { checkFilling, RASTERIZE_OPTIONS } from "./plan.js";

const like = result(
  "grid",
  "A map whose pixels the new one takes, or with a cell size only its extent.",
);

export const rasterize = defineStep({
  summary: "Makes a map of a cloud's heights or counts, with NaN where it has no point",
  options: {
    ...RASTERIZE_OPTIONS,
    cellSize: described(
      positive(),
      "The side of the map's pixels. A point on the edge between two pixels belongs to the one with the higher coordinate.",
    ),
    like,
    attribute: described(
      text(),
      "Takes this attribute in place of z, such as height or intensity.",
    ),
  },
  takes: CLOUDS,
  gives: "grid",
  cost: "downsample",
  check(options) {
    const { attribute, take, cellSize, like, box } = options;
    if (attribute && take === "count")
      throw invalid(
        (name) => `${name("take")} count counts points: leave out ${name("attribute")}`,
      );
    if (!cellSize && !like)
      throw invalid((name) => `${name("cellSize")} is needed, or ${name("like")}`);
    if (like && box)
      throw invalid((name) => `${name("like")} gives the extent: leave out ${name("box")}`);
    checkFilling(options);
  },
  async run(input, { attribute: of, like, ...options }, run) {
    const { mapValue, pixelsLike } = await import("../../pipeline/map-value.js");
    const cloud = cropped(input);
    const file = { ...cloud.file, positions: positionsOf(cloud) };
    const pixels = pixelsLike(like, options.cellSize) as { cellSize: number };
    const settings = { ...options, ...pixels, of, chosenBy: cloud.where, ...run.call };
    const map = await rasterOf(run.hostEngine, file, settings);
    run.report({ facts: { points: sizeOf(cloud) } });
    return mapValue(map, cloud.path, options.take === "idw" || !!options.fill, run);
  },
});

export const terrain = defineStep({
  summary:
    "Makes a map of the ground that ground has found, by IDW, over the extent and the hull of all points",
  options: {
    cellSize: described(
      positive(),
      "The side of the map's pixels. The default is 1 m, in the unit of the CRS.",
    ),
    maxDistance: RASTERIZE_OPTIONS.maxDistance,
    like,
  },
  takes: ["annotated"],
  gives: "grid",
  cost: "nearest",
  async run(cloud, { like, cellSize: side, maxDistance }, run) {
    const { mapValue, pixelsLike } = await import("../../pipeline/map-value.js");
    const { attributes, meta } = cloud.file;
    if (!cloud.added.includes("ground")) throw invalid("this takes the result of ground");
    const { cellSize = 1 / metresIn(meta.unit ?? "m"), box } = pixelsLike(like, side);
    const map = await run.hostEngine.rasterize({ positions: sceneOf(cloud), meta } as Cloud, {
      ...{ cellSize, box, take: "idw", maxDistance, isGround: attributes.ground as Uint8Array },
      ...run.call,
    });
    const report: typeof run.report = ({ facts }) => run.report({ facts });
    return mapValue(map, cloud.path, true, { ...run, report });
  },
});
