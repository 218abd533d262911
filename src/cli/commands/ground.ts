import type { Command } from "commander";
import type { Ground } from "vicinal";
import { type CloudFile, formatOf, groundClasses } from "vicinal/io";
import { writeImage } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addCloudFlags, type CloudFlags, openWholeCloud } from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, isLas, saveCloud } from "../cloud-output.js";
import { findGround, type GroundFlags } from "../ground.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { counted, countSet, withCommas } from "../text.js";
import { previewGround } from "../top-views.js";
import { length, positive } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, GroundFlags, RunFlags {
  output?: string;
  preview?: string;
  reclassify?: boolean;
}

function saveGround(
  item: BatchItem,
  flags: Flags,
  path: string,
  file: CloudFile,
  found: Ground,
): Promise<void> {
  const { isGround, height } = found;
  if (!isLas(formatOf(path)!.name))
    return saveCloud(item, flags, path, file, { ground: isGround, height });
  const classification = groundClasses(file, found, { reclassify: flags.reclassify });
  const attributes = { ...file.attributes, classification };
  return saveCloud(item, flags, path, { ...file, attributes }, { height });
}

async function groundFile(item: BatchItem<"output" | "preview">, flags: Flags): Promise<Outcome> {
  const cloud = await openWholeCloud(item, flags);
  const { positions } = cloud;
  const found = await findGround(item, positions, cloud.file.meta, flags, item.onProgress);
  const count = countSet(found.isGround);
  item.write("output", (path) => saveGround(item, flags, path, cloud.file, found));
  item.write("preview", (path) => writeImage(path, previewGround(positions, found)));
  return {
    facts: { points: cloud.size, ground: count },
    summary: `${withCommas(count)} of ${counted(cloud.size, "point")} are ground`,
  };
}

export function define(command: Command): void {
  command
    .summary("find the ground of a survey, and each point's height above it")
    .description(
      "Tells the ground from what stands on it, with z up.\n" +
        "Lengths are in the cloud's unit. The defaults are converted to that of its CRS.",
    )
    .argument("<clouds...>", "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files")
    .option(
      "-o, --output <file>",
      'write the cloud with "height", and class 2 in LAS or else "ground"',
    )
    .option("--preview <png>", "write a top view: the ground in grey, the rest by its height")
    .option("--reclassify", "in LAS, let points of every class become ground, not only 0 and 1")
    .option("--cell-size <s>", "the side of the cells that are filtered (default: 1 m)", positive)
    .option("--window <w>", "half the width of the widest building (default: 20 m)", length)
    .option(
      "--slope <s>",
      "the steepest rise over run that is surely ground (default: 0.15)",
      length,
    )
    .option(
      "--threshold <h>",
      "how far above level ground its points may lie (default: 0.4 m)",
      length,
    );
  addRunFlags(addCloudFlags(addCloudOutputFlags(command))).action(
    (inputs: string[], flags: Flags) =>
      runEach(
        {
          inputs,
          outputs: { output: "annotated", preview: "picture" },
          expects: { cloud: "ground" },
          flags,
        },
        (item) => groundFile(item, flags),
      ),
  );
}
