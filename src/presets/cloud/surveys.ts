// The commands `ground` and `rasterize`.
import { described, positive } from "../../core/declarations.js";
import { STEPS } from "../../pipeline/check.js";
import type { Chain } from "../chain.js";
import { file, flagOf } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import { SCALE_FLAGS } from "../run-flags.js";
import { CLOUD_FLAGS, CLOUD_OUTPUT_FLAGS, optionFlags, readCloudInput } from "./flags.js";
import { CLOUDS_OR_TILES, TILE_FLAGS, tileFormatFor, TILES_HEADING } from "./tiles.js";

const LIKE_FLAG = file("map", STEPS.rasterize.options.like.help!);

/** The name of the map that `--like` names. */
function readLike(chain: Chain): string | undefined {
  const path = chain.given.like as string | undefined;
  return (
    path &&
    chain.aside(() =>
      chain.add("read", { path, kind: "grid" }, { path: "like", step: "like" }).name("like"),
    )
  );
}

const GROUND_FLAGS = optionFlags("ground", { useClass: { placeholder: "classes" } });

const TERRAIN_FLAGS = {
  terrainCellSize: {
    ...described(
      positive(),
      "The side of the terrain's pixels, where it differs from --cell-size.",
    ),
    sets: "cellSize",
    needs: ["terrain"],
  },
  maxDistance: flagOf(STEPS.terrain.options.maxDistance, { needs: ["terrain"] }),
  like: { ...LIKE_FLAG, needs: ["terrain"] },
};

export const ground: Preset = {
  summary: "find the ground of a survey, its map, and each point's height above it",
  description: `Tells the ground from what stands on it, with z up. Lengths are in the cloud's unit. The defaults are in metres, and are converted to the unit of its CRS.\n${MANY_INPUTS}`,
  arguments: CLOUDS_OR_TILES,
  flags: {
    Options: {
      output: output('Writes the cloud with "height", and with class 2 in LAS or else "ground".'),
      terrain: file("map", "Writes a map of the ground, whose pixels have the side --cell-size."),
      preview: file("png", "Writes a top view: the ground in grey, and the rest by its height."),
      ...GROUND_FLAGS,
      ...TERRAIN_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: CLOUD_FLAGS,
    [TILES_HEADING]: TILE_FLAGS,
  },
  build(chain, given, inputs) {
    const tileFormat = tileFormatFor(inputs, chain);
    const like = readLike(readCloudInput(chain));
    const isMapsAlone = given.useClass !== undefined && given.terrain !== undefined;
    chain.addFrom("ground", GROUND_FLAGS, isMapsAlone ? { cellSize: undefined } : {});
    const cellSize = given.terrainCellSize ?? (like && !isMapsAlone ? undefined : given.cellSize);
    chain
      .write("output", undefined, CLOUD_OUTPUT_FLAGS, { tileFormat })
      .writeFrom("preview", "preview")
      .write("terrain", () =>
        chain.addFrom("terrain", TERRAIN_FLAGS, { cellSize, like }, { step: "terrain" }),
      );
  },
};

const { attribute, box, ...raster } = optionFlags("rasterize", {
  attribute: { sets: "attribute", placeholder: "attribute" },
  box: { sets: "box", placeholder: "x:x,y:y" },
});
const RASTER_FLAGS = { ...raster, of: attribute, extent: box, like: LIKE_FLAG };

export const rasterize: Preset = {
  summary: "make a map of a cloud's heights or counts",
  description: `Gathers the points into square pixels. As .tif the map is a GeoTIFF with the cloud's CRS.\n${MANY_INPUTS}`,
  arguments: CLOUDS_OR_TILES,
  flags: {
    Options: {
      output: output("Writes the map, with NaN where it has no point.", { isRequired: true }),
      preview: file("png", "Writes the map in colour."),
      ...RASTER_FLAGS,
    },
    Reading: CLOUD_FLAGS,
    [TILES_HEADING]: SCALE_FLAGS,
  },
  build(chain, _, inputs) {
    tileFormatFor(inputs, chain);
    const like = readLike(readCloudInput(chain));
    chain
      .addFrom("rasterize", RASTER_FLAGS, { like })
      .write("output")
      .writeFrom("preview", "preview");
  },
};
