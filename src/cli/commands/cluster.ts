import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { clusterColumns } from "vicinal/io";
import { writeImage } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import {
  addCloudFlags,
  addDimensionsFlag,
  type CloudFlags,
  openWholeCloud,
} from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, isLas, saveCloud } from "../cloud-output.js";
import { UsageError } from "../failure.js";
import { firstGiven } from "../flag-names.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { addScaleFlags, refuseScaleFlags, runChunked, type ScaleFlags } from "../scale.js";
import { conditionOf, withinBox } from "../selection.js";
import { standingPoints, type StandingFlags } from "../standing.js";
import { counted, withCommas } from "../text.js";
import { previewClusters } from "../top-views.js";
import { finite, length, oneOf, positive, whole } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, RunFlags, ScaleFlags, StandingFlags {
  table?: string;
  preview?: string;
  boxes?: boolean;
  tileFormat?: "las" | "laz";
  radius: number;
  minPoints?: number;
  minSize?: number;
  maxSize?: number;
}

function outcomeOf(
  item: BatchItem,
  flags: Flags,
  size: number,
  count: number,
  noise: number,
): Outcome {
  const { radius, minPoints = 1, minSize = 1, maxSize } = flags;
  const limits = [
    minPoints > 1 && `--min-points ${minPoints}`,
    minSize > 1 && `--min-size ${minSize}`,
    maxSize !== undefined && `--max-size ${maxSize}`,
  ].filter(Boolean);
  const unit = `--radius ${radius} is in the cloud's own unit`;
  if (size > 1 && count === size) item.hint(`no cluster has two points: ${unit}`);
  else if (size > 1 && noise === size && limits.length > 0) {
    item.hint(`no cluster meets ${limits.join(" and ")}, so all points are noise: ${unit}`);
  }
  return {
    facts: { points: size, count, noise },
    summary: `${counted(count, "cluster")} in ${counted(size, "point")}, ${withCommas(noise)} as noise`,
  };
}

async function clusterTiles(item: BatchItem<"output" | "table">, flags: Flags): Promise<Outcome> {
  const { radius, minPoints, minSize, maxSize, dimensions } = flags;
  const options = {
    radius,
    minPoints,
    minSize,
    maxSize,
    dimensions,
    table: flags.table !== undefined,
    where: conditionOf(flags),
    tileFormat: flags.tileFormat,
  };
  const { points, count, noise, tiles, table } = await runChunked(
    item,
    flags,
    ({ cluster }, run) => {
      item.ranOn(run.queue ? "queue" : run.backend!);
      return cluster(item.input, { ...options, ...run });
    },
  );
  if (table) item.addRows("table", table);
  const { facts, summary } = outcomeOf(item, flags, points, count, noise);
  return { facts: { ...facts, tiles: tiles.length, chunked: true }, summary };
}

/** Whether the inputs are folders of tiles, which are all or none of them. */
function namesTiles(inputs: readonly string[], flags: Flags): boolean {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const folder = inputs.find(isFolder);
  if (folder === undefined && flags.tileFormat)
    throw new UsageError(
      "--tile-format is for a folder of tiles: name a file's format by its ending",
    );
  if (folder === undefined) return false;
  const other =
    inputs.find((input) => !isFolder(input)) ??
    firstGiven(flags, [
      "preview",
      "aboveGround",
      "removePlane",
      "boxes",
      "columns",
      "coordinates",
      "decimal",
      "crsUnits",
      "format",
      "lasVersion",
      "localOrigin",
    ]);
  if (other)
    throw new UsageError(`${other} does not go with ${folder}, a folder of tiles: leave it out`);
  return true;
}

/** In a survey, the ground joins all that stands on it. */
function hintAtGround(item: BatchItem, labels: Uint32Array, count: number): void {
  const sizes = new Uint32Array(count + 1);
  for (const label of labels) sizes[label]++;
  const share = sizes.subarray(1).reduce((a, b) => Math.max(a, b), 0) / labels.length;
  if (share <= 0.5) return;
  item.hint(
    `one cluster has ${Math.floor(100 * share)}% of the points: if the ground joins what stands ` +
      "on it, add --above-ground 2, which clusters only what is higher than 2",
  );
}

async function clusterFile(
  item: BatchItem<"output" | "table" | "preview">,
  flags: Flags,
): Promise<Outcome> {
  const { radius, minPoints, minSize, maxSize } = flags;
  refuseScaleFlags(flags, "a folder of LAS or LAZ tiles, and a file is read whole: leave it out");
  const cloud = await openWholeCloud(item, flags);
  const { file, size } = cloud;
  const { positions, facts } = await standingPoints(item, cloud, flags);
  const points = { ...cloud.points, positions };
  const engine = await item.engine("cluster", size);
  const options = { radius, minPoints, minSize, maxSize, onProgress: item.onProgress };
  const { labels, count } = await engine.cluster(points, options);
  const noise = labels.reduce((sum, label) => sum + Number(label === 0), 0);
  const hasGround = isLas(file.meta.format) && positions === cloud.points.positions && !cloud.keep;
  if (hasGround && size > 1) hintAtGround(item, labels, count);

  item.write("output", (path) => saveCloud(item, flags, path, file, { cluster: labels }));
  item.write("preview", (path) =>
    writeImage(path, previewClusters(withinBox(file, flags), labels)),
  );
  if (flags.table) {
    const { boxes } = flags;
    item.addRows("table", clusterColumns({ labels, count }, file.positions, { boxes }));
  }
  const outcome = outcomeOf(item, flags, size, count, noise);
  return { ...outcome, facts: { ...outcome.facts, ...facts } };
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
    .option("--max-size <n>", "larger clusters become noise", whole(0))
    .option("--above-ground <h>", "find the ground, and cluster what is higher above it", finite)
    .option("--remove-plane <d>", "leave out the points this near to the largest plane", positive)
    .option("--max-tilt <degrees>", "of that plane, so that it is a floor and no wall", positive)
    .option("--boxes", "add each cluster's upright box of least area to the table")
    .option(
      "--tile-format <name>",
      "for a folder of tiles: write las (default) or laz",
      oneOf("las", "laz"),
    );
  addRunFlags(
    addScaleFlags(addCloudFlags(addDimensionsFlag(addCloudOutputFlags(command))), "tiles"),
  ).action((inputs: string[], flags: Flags) => {
    if ((flags.minSize ?? 0) > (flags.maxSize ?? Infinity)) {
      throw new UsageError("--min-size is above --max-size, so no cluster could stay");
    }
    if (flags.boxes && !flags.table) throw new UsageError("--boxes adds columns: give --table too");
    if (flags.maxTilt && !flags.removePlane)
      throw new UsageError("--max-tilt is that of a plane: give --remove-plane too");
    const areTiles = namesTiles(inputs, flags);
    const outputs = {
      output: areTiles ? "tiles" : "annotated",
      table: "table",
      preview: "picture",
    } as const;
    return runEach({ inputs, outputs, expects: { cloud: "cluster" }, flags }, (item) =>
      (areTiles ? clusterTiles : clusterFile)(item, flags),
    );
  });
}
