import type { Command } from "commander";
import { select } from "vicinal";
import { stretched, verticalStretch } from "vicinal/io";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addCloudFlags, type CloudFlags, openCloud } from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, saveCloud } from "../cloud-output.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { counted } from "../text.js";
import { positive } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, RunFlags {
  output: string;
  voxelSize: number;
}

async function downsampleFile(item: BatchItem<"output">, flags: Flags): Promise<Outcome> {
  const { file, points, size } = await openCloud(item, flags);
  const engine = await item.engine("downsample", size);
  const options = { voxelSize: flags.voxelSize, onProgress: item.onProgress };
  const { positions: centroids, voxelOf } = await engine.downsample(points, options);
  const positions = stretched(centroids, 1 / verticalStretch(file.meta));
  // Voxels are numbered in order of their first point.
  const isFirst = new Uint8Array(size);
  let count = 0;
  for (let i = 0; i < size; i++) count += isFirst[i] = Number(voxelOf[i] === count);
  item.write("output", (path) =>
    saveCloud(item, flags, path, { ...select(file, isFirst), positions }),
  );
  return {
    facts: { points: size, count },
    summary: `${counted(count, "voxel")} from ${counted(size, "point")}`,
  };
}

export function define(command: Command): void {
  command
    .summary("thin a cloud to one point a voxel")
    .description(
      "Keeps the centroid of each voxel, with the attributes of the voxel's first point.",
    )
    .argument("<clouds...>", "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files")
    .requiredOption("-o, --output <file>", "write the thinned cloud")
    .requiredOption("--voxel-size <s>", "the side of a voxel, in the cloud's unit", positive);
  addRunFlags(addCloudFlags(addCloudOutputFlags(command))).action(
    (inputs: string[], flags: Flags) =>
      runEach(
        { inputs, outputs: { output: "cloud" }, expects: { cloud: "downsample" }, flags },
        (item) => downsampleFile(item, flags),
      ),
  );
}
