// The commands `ground` and `rasterize`.
import { file } from "../flags.js";
import { output } from "../grid/flags.js";
import { MANY_INPUTS, type Preset } from "../preset.js";
import {
  CLOUD_FLAGS,
  CLOUD_INPUTS,
  CLOUD_OUTPUT_FLAGS,
  optionFlags,
  readCloudInput,
  writeCloudOutput,
} from "./flags.js";

const GROUND_FLAGS = optionFlags("ground");

export const ground: Preset = {
  summary: "find the ground of a survey, and each point's height above it",
  description: `Tells the ground from what stands on it, with z up. Lengths are in the cloud's unit. The defaults are in metres, and are converted to the unit of its CRS.\n${MANY_INPUTS}`,
  arguments: CLOUD_INPUTS,
  flags: {
    Options: {
      output: output('Writes the cloud with "height", and with class 2 in LAS or else "ground".'),
      preview: file("png", "Writes a top view: the ground in grey, and the rest by its height."),
      ...GROUND_FLAGS,
      ...CLOUD_OUTPUT_FLAGS,
    },
    Reading: CLOUD_FLAGS,
  },
  build: (chain) =>
    void writeCloudOutput(readCloudInput(chain).addFrom("ground", GROUND_FLAGS)).writeFrom(
      "preview",
      "preview",
    ),
};

const { attribute, ...raster } = optionFlags("rasterize", {
  attribute: { sets: "attribute", placeholder: "attribute" },
});
const RASTER_FLAGS = { ...raster, of: attribute };

export const rasterize: Preset = {
  summary: "make a map of a cloud's heights or counts",
  description: `Gathers the points into square pixels. As .tif the map is a GeoTIFF with the cloud's CRS.\n${MANY_INPUTS}`,
  arguments: CLOUD_INPUTS,
  flags: {
    Options: {
      output: output("Writes the map, with NaN where it has no point.", { isRequired: true }),
      preview: file("png", "Writes the map in colour."),
      ...RASTER_FLAGS,
    },
    Reading: CLOUD_FLAGS,
  },
  build: (chain) =>
    void readCloudInput(chain)
      .addFrom("rasterize", RASTER_FLAGS)
      .write("output")
      .writeFrom("preview", "preview"),
};
