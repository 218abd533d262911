import { type Command, Option } from "commander";
import { select } from "vicinal";
import { strayPoints } from "vicinal/io";
import type { BatchItem, Outcome } from "../batch-item.js";
import {
  addCloudFlags,
  addDimensionsFlag,
  type CloudFlags,
  type CloudInput,
  openCloud,
} from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, saveCloud } from "../cloud-output.js";
import { UsageError } from "../failure.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { counted, countSet } from "../text.js";
import { finite, length, neighborCount, positive, whole } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, RunFlags {
  output: string;
  ratio?: number;
  k?: number;
  deviations?: number;
  radius?: number;
  minNeighbors?: number;
  mark?: boolean;
}

async function findOutliers(
  item: BatchItem,
  { points, size, excluded }: CloudInput,
  flags: Flags,
): Promise<Uint8Array> {
  const { ratio, k, deviations, radius, minNeighbors } = flags;
  const [engine, { onProgress }] = [await item.engine("nearest", size), item];
  const rule = radius === undefined ? { k: k ?? 16, deviations } : { radius, minNeighbors };
  const found = await ((radius ?? k ?? deviations) === undefined
    ? strayPoints(engine, points, { ratio, onProgress })
    : engine.outliers(points, { ...rule, onProgress }));
  return excluded ? found.map((flag, point) => flag & (1 - excluded[point])) : found;
}

async function denoiseFile(item: BatchItem<"output">, flags: Flags): Promise<Outcome> {
  const cloud = await openCloud(item, flags);
  const [{ file, size }, { mark }] = [cloud, flags];
  const outlier = await findOutliers(item, cloud, flags);
  const kept = size - countSet(outlier);
  const result = mark
    ? file
    : select(
        file,
        outlier.map((flag) => 1 - flag),
      );
  item.write("output", (path) => saveCloud(item, flags, path, result, mark ? { outlier } : {}));
  return {
    facts: { points: size, kept, outliers: size - kept },
    summary: `${mark ? "marked" : "removed"} ${counted(size - kept, "outlier")} among ${counted(size, "point")}`,
  };
}

export function define(command: Command): void {
  command
    .summary("remove the outliers of a cloud")
    .description(
      "Removes points that lie far off the surfaces around them.\n" +
        "--k or --deviations chooses PCL's statistical rule instead, and --radius a count of neighbours.",
    )
    .argument("<clouds...>", "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files")
    .requiredOption("-o, --output <file>", "write the points that stay")
    .addOption(
      new Option(
        "--ratio <r>",
        "an outlier's neighbours are this many times as far as usual (default: 3)",
      )
        .argParser(positive)
        .conflicts(["k", "deviations", "radius"]),
    )
    .option(
      "-k, --k <n>",
      "score a point by its mean distance to this many (default: 16)",
      neighborCount,
    )
    .option("--deviations <n>", "an outlier scores this far above the mean (default: 1)", finite)
    .addOption(
      new Option("--radius <r>", "count the other points within this distance instead")
        .argParser(length)
        .conflicts(["k", "deviations"]),
    )
    .option("--min-neighbors <n>", "with --radius: an outlier has fewer (default: 1)", whole(0))
    .option("--mark", 'keep every point, and add the attribute "outlier"');
  addRunFlags(addCloudFlags(addDimensionsFlag(addCloudOutputFlags(command)))).action(
    (inputs: string[], flags: Flags) => {
      if (flags.minNeighbors !== undefined && flags.radius === undefined) {
        throw new UsageError("--min-neighbors counts within a distance: give --radius too");
      }
      const output = flags.mark ? "annotated" : "cloud";
      return runEach(
        { inputs, outputs: { output }, expects: { cloud: "nearest" }, flags },
        (item) => denoiseFile(item, flags),
      );
    },
  );
}
