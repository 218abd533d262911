import { type Command, Option } from "commander";
import type { Normals } from "vicinal";
import { type CloudFile, formatOf, verticalStretch } from "vicinal/io";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addCloudFlags, type CloudFlags, openWholeCloud } from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, saveCloud } from "../cloud-output.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { counted } from "../text.js";
import { length, neighborCount, oneOf, point } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, RunFlags {
  output: string;
  k: number;
  radius?: number;
  viewpoint?: number[];
  orient?: "up" | "surface";
}

/** The names under which other programs look for normals in each format. */
const NORMAL_NAMES: Record<string, string[]> = {
  ply: ["nx", "ny", "nz"],
  pcd: ["normal_x", "normal_y", "normal_z"],
  las: ["NormalX", "NormalY", "NormalZ"],
};

/** Normals under another format's names would be out of date, so they go. */
function saveNormals(
  item: BatchItem,
  flags: Flags,
  path: string,
  file: CloudFile,
  { normals, curvature }: Normals,
): Promise<void> {
  const names = NORMAL_NAMES[formatOf(path)!.name.replace("laz", "las")] ?? NORMAL_NAMES.ply;
  const older = Object.values(NORMAL_NAMES)
    .filter((others) => others !== names)
    .flat();
  const kept = Object.entries(file.attributes).filter(([name]) => !older.includes(name));
  const added = names.map((name, axis) => [name, curvature.map((_, i) => normals[3 * i + axis])]);
  const cloud = { ...file, attributes: Object.fromEntries(kept) };
  return saveCloud(item, flags, path, cloud, { ...Object.fromEntries(added), curvature });
}

async function estimateFile(item: BatchItem<"output">, flags: Flags): Promise<Outcome> {
  const { k, radius, orient } = flags;
  const { file, points, size } = await openWholeCloud(item, flags);
  const engine = await item.engine("nearest", size);
  const viewpoint = flags.viewpoint?.with(2, flags.viewpoint[2] * verticalStretch(file.meta));
  const reach = radius === undefined ? { k } : { radius };
  const result = await engine.normals(points, {
    ...reach,
    viewpoint,
    orient,
    onProgress: item.onProgress,
  });
  const missing = result.curvature.filter(Number.isNaN).length;
  item.write("output", (path) => saveNormals(item, flags, path, file, result));
  const lonely = result.curvature.filter(
    (value, at) => Number.isNaN(value) && !Number.isNaN(points.positions[3 * at]),
  ).length;
  if (lonely > 0) item.hint(`${counted(lonely, "point")} had too few neighbours, and got NaN`);
  return {
    facts: { points: size, count: size - missing },
    summary: `${counted(size - missing, "normal")} for ${counted(size, "point")}`,
  };
}

export function define(command: Command): void {
  command
    .summary("add normals and curvature to a cloud")
    .description("Fits a plane to each point's neighbours, and adds its normal and the curvature.")
    .argument("<clouds...>", "PLY, PCD, LAS, LAZ, XYZ, PTS, CSV, KITTI or NPY files")
    .requiredOption("-o, --output <file>", "write the cloud")
    .addOption(
      new Option("-k, --k <n>", "fit to this many nearest points, the point itself counted")
        .argParser(neighborCount)
        .default(16)
        .conflicts("radius"),
    )
    .option("--radius <r>", "fit to the points within this distance", length)
    .option("--viewpoint <x,y,z>", "normals face this point", point)
    .option(
      "--orient <how>",
      "each normal faces up (default), or they agree along each surface",
      oneOf("up", "surface"),
    );
  addRunFlags(addCloudFlags(addCloudOutputFlags(command))).action(
    (inputs: string[], flags: Flags) =>
      runEach(
        { inputs, outputs: { output: "annotated" }, expects: { cloud: "nearest" }, flags },
        (item) => estimateFile(item, flags),
      ),
  );
}
