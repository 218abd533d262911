import type { Command } from "commander";
import { type RasterizeOptions, toImageData } from "vicinal";
import { rasterOf } from "vicinal/io";
import { writeGrid, writeImage } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addCloudFlags, type CloudFlags, openCloud } from "../cloud-input.js";
import { UsageError } from "../failure.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { oneOf, positive } from "../values.js";

interface Flags extends CloudFlags, RunFlags, Pick<RasterizeOptions, "cellSize" | "take"> {
  output: string;
  preview?: string;
  of?: string;
}

async function rasterizeFile(
  item: BatchItem<"output" | "preview">,
  flags: Flags,
): Promise<Outcome> {
  const { cellSize, take, of } = flags;
  const { file, positions, size } = await openCloud(item, flags);
  const engine = await item.engine("downsample", size);
  const options = { cellSize, take, of, chosenBy: flags.where, onProgress: item.onProgress };
  const map = await rasterOf(engine, { ...file, positions }, options);
  const { data, shape, meta } = map;
  let empty = 0;
  for (const value of data) empty += Number(take === "count" ? value === 0 : Number.isNaN(value));
  const share = `${Math.floor((100 * empty) / data.length)}%`;
  if (empty > data.length / 2)
    item.hint(`${share} of the cells have no point: a larger --cell-size fills more`);
  item.write("output", (path) => writeGrid(path, map));
  item.write("preview", (path) => {
    const northUp = { data, shape, stride: [-shape[1], 1], offset: data.length - shape[1] };
    return writeImage(path, toImageData(northUp, { colors: "scale" }));
  });
  return {
    facts: { points: size, shape, origin: meta.origin, empty },
    summary: `${shape.join(" × ")} cells, ${share} of them empty`,
  };
}

export function define(command: Command): void {
  command
    .summary("make a map of a cloud's heights or counts")
    .description(
      "Gathers the points into square cells. As .tif the map is a GeoTIFF with the cloud's CRS.",
    )
    .argument("<clouds...>", "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files")
    .requiredOption("-o, --output <grid>", "write the map, with NaN where it has no point")
    .requiredOption("--cell-size <s>", "the side of a cell, in the cloud's unit", positive)
    .option(
      "--take <what>",
      "of a cell's points: max (default), min, mean or count",
      oneOf("max", "min", "mean", "count"),
    )
    .option("--of <attribute>", "take this in place of z, such as height or intensity")
    .option("--preview <png>", "write the map in colour");
  addRunFlags(addCloudFlags(command)).action((inputs: string[], flags: Flags) => {
    if (flags.of && flags.take === "count")
      throw new UsageError("--take count counts points: leave out --of");
    return runEach(
      {
        inputs,
        outputs: { output: "grid", preview: "picture" },
        expects: { cloud: "downsample" },
        flags,
      },
      (item) => rasterizeFile(item, flags),
    );
  });
}
