import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { clusterColumns } from "vicinal/io";
import { writeCloud, writeImage } from "vicinal/node";
import {
  addCloudFlags,
  addDimensionsFlag,
  type CloudFlags,
  openCloud,
  withAttributes,
} from "../cloud-input.js";
import { UsageError } from "../failure.js";
import { previewClusters } from "../previews.js";
import { addRunFlags, counted, type Job, type Outcome, runEach, type RunFlags } from "../run.js";
import {
  addScaleFlags,
  firstGiven,
  refuseScaleFlags,
  runChunked,
  type ScaleFlags,
} from "../scale.js";
import { length, whole } from "../values.js";

interface Flags extends CloudFlags, RunFlags, ScaleFlags {
  table?: string;
  preview?: string;
  radius: number;
  minPoints?: number;
  minSize?: number;
  maxSize?: number;
}

function outcomeOf(
  job: Job,
  { radius }: Flags,
  size: number,
  count: number,
  noise: number,
): Outcome {
  if (size > 1 && (count === size || noise === size)) {
    job.hint(`no cluster has two points: --radius ${radius} is in the cloud's own unit`);
  }
  return {
    facts: { points: size, count, noise },
    summary: `${counted(count, "cluster")} in ${counted(size, "point")}, ${noise.toLocaleString("en")} as noise`,
  };
}

async function clusterTiles(job: Job<"output" | "table">, flags: Flags): Promise<Outcome> {
  const { radius, minPoints, minSize, maxSize, dimensions } = flags;
  const options = {
    radius,
    minPoints,
    minSize,
    maxSize,
    dimensions,
    table: flags.table !== undefined,
  };
  const { points, count, noise, tiles, table } = await runChunked(
    job,
    flags,
    ({ cluster }, run) => {
      job.ranOn(run.queue ? "queue" : run.backend!);
      return cluster(job.input, { ...options, ...run });
    },
  );
  if (table) job.addRows("table", table);
  const { facts, summary } = outcomeOf(job, flags, points, count, noise);
  return { facts: { ...facts, tiles: tiles.length, chunked: true }, summary };
}

/** Whether the inputs are folders of tiles, which are all or none of them. */
function namesTiles(inputs: readonly string[], flags: Flags): boolean {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const folder = inputs.find(isFolder);
  if (folder === undefined) return false;
  const other =
    inputs.find((input) => !isFolder(input)) ??
    firstGiven(flags, ["preview", "columns", "decimal", "format"]);
  if (other)
    throw new UsageError(`${other} does not go with ${folder}, a folder of tiles: leave it out`);
  return true;
}

async function clusterFile(
  job: Job<"output" | "table" | "preview">,
  flags: Flags,
): Promise<Outcome> {
  const { radius, minPoints, minSize, maxSize } = flags;
  refuseScaleFlags(flags, "a folder of LAS or LAZ tiles, and a file is read whole: leave it out");
  const { file, points, size } = await openCloud(job, flags);
  const engine = await job.engine("cluster", size);
  const options = { radius, minPoints, minSize, maxSize, onProgress: job.onProgress };
  const { labels, count } = await engine.cluster(points, options);
  const noise = labels.reduce((sum, label) => sum + Number(label === 0), 0);

  job.write("output", (path) => writeCloud(path, withAttributes(file, { cluster: labels })));
  job.write("preview", (path) => writeImage(path, previewClusters(file.positions, labels)));
  if (flags.table) job.addRows("table", clusterColumns({ labels, count }, file.positions));
  return outcomeOf(job, flags, size, count, noise);
}

export function define(command: Command): void {
  command
    .summary("group the points of a cloud by distance, or with DBSCAN")
    .description(
      "Groups points that lie within a radius of each other. Clusters count from 1; 0 is noise.\n" +
        "With several inputs, {name} in an output's path stands for each input's name.",
    )
    .argument(
      "<clouds...>",
      "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files, or folders of LAS or LAZ tiles",
    )
    .requiredOption("--radius <r>", "points this near join, in the cloud's unit", length)
    .option("-o, --output <file>", 'write the cloud with the attribute "cluster" added')
    .option("--table <csv>", "write one row for each cluster")
    .option("--preview <png>", "write a top view, coloured by cluster")
    .option(
      "--min-points <n>",
      "DBSCAN: points in reach that make a core point, itself counted",
      whole(1),
    )
    .option("--min-size <n>", "smaller clusters become noise", whole(0))
    .option("--max-size <n>", "larger clusters become noise", whole(0));
  addRunFlags(addScaleFlags(addCloudFlags(addDimensionsFlag(command)), "tiles")).action(
    (inputs: string[], flags: Flags) => {
      if ((flags.minSize ?? 0) > (flags.maxSize ?? Infinity)) {
        throw new UsageError("--min-size is above --max-size, so no cluster could stay");
      }
      const areTiles = namesTiles(inputs, flags);
      const outputs = {
        output: areTiles ? "tiles" : "annotated",
        table: "table",
        preview: "picture",
      } as const;
      return runEach({ inputs, outputs, flags }, (job) =>
        (areTiles ? clusterTiles : clusterFile)(job, flags),
      );
    },
  );
}
