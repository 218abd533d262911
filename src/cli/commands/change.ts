import type { Command } from "commander";
import { VicinalError } from "vicinal";
import { writeImage } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addCloudFlags, type CloudFlags, openCloud, storedPoints } from "../cloud-input.js";
import { addCloudOutputFlags, type CloudOutputFlags, saveCloud } from "../cloud-output.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { counted, countSet, rounded, withCommas } from "../text.js";
import { previewChange } from "../top-views.js";
import { length, oneOf, point, positive } from "../values.js";

interface Flags extends CloudFlags, CloudOutputFlags, RunFlags {
  output?: string;
  preview?: string;
  cores?: string;
  radius: number;
  normalRadius?: number;
  maxDepth?: number;
  registrationError?: number;
  viewpoint?: number[];
  orient?: "surface" | "up";
}

async function compareScans(
  item: BatchItem<"output" | "preview">,
  other: string,
  flags: Flags,
): Promise<Outcome> {
  const {
    radius,
    normalRadius = 2 * radius,
    maxDepth = 5 * radius,
    registrationError,
    viewpoint,
    orient,
  } = flags;
  const [before, after] = [await openCloud(item, flags), await openCloud(item, flags, other)];
  // A list of cores seldom has the attributes that --where names.
  const given =
    flags.cores === undefined
      ? undefined
      : await openCloud(item, { box: flags.box, crsUnits: flags.crsUnits }, flags.cores);
  const { file, size } = given ?? before;
  const scans = [storedPoints(item, before), storedPoints(item, after)] as const;
  const engine = await item.engine("nearest", before.size + after.size);
  const { distance, uncertainty, significant } = await engine.change(...scans, {
    ...{ radius, normalRadius, maxDepth, registrationError, viewpoint, orient },
    cores: given?.positions,
    onProgress: item.onProgress,
  });
  const measured = distance.filter(Number.isFinite).sort();
  const causes =
    "the scans must overlap, and --radius, --normal-radius and --max-depth reach their points";
  if (measured.length === 0)
    throw new VicinalError("invalid-input", `no change could be measured: ${causes}`);
  const unknown = size - measured.length;
  if (unknown > size / 4) item.hint(`${counted(unknown, "core")} got NaN: ${causes}`);
  else if (uncertainty.filter(Number.isNaN).length > size / 2)
    item.hint(
      "most cylinders have too few points to tell what is significant: give a larger --radius",
    );
  item.write("output", (path) =>
    saveCloud(item, flags, path, file, { distance, uncertainty, significant }),
  );
  item.write("preview", (path) => writeImage(path, previewChange(file.positions, distance)));
  const [min, median, max] = [0, measured.length >> 1, -1].map((at) => measured.at(at)!);
  const count = countSet(significant);
  return {
    facts: { other, cores: size, measured: measured.length, significant: count, min, median, max },
    summary:
      `${withCommas(count)} of ${counted(size, "core")} changed significantly; ` +
      `distances from ${rounded(min)} to ${rounded(max)}, median ${rounded(median)}`,
  };
}

export function define(command: Command): void {
  command
    .summary("measure how far a surface has moved between two scans")
    .description(
      "Measures signed distances along the surface's normals, by M3C2. The scans must be aligned.",
    )
    .argument("<before>", "the earlier cloud")
    .argument("<after>", "the later cloud")
    .requiredOption("--radius <r>", "of the cylinder in which points are averaged", positive)
    .option(
      "-o, --output <file>",
      'write the cores with "distance", "uncertainty" and "significant"',
    )
    .option("--preview <png>", "write a top view: red for a gain, blue for a loss")
    .option(
      "--normal-radius <r>",
      "fit normals to the points within this (default: 2 radii)",
      positive,
    )
    .option("--max-depth <d>", "the largest change to look for (default: 5 radii)", positive)
    .option("--cores <cloud>", "measure at these points (default: at each of the earlier cloud)")
    .option("--registration-error <e>", "how well the scans are aligned (default: 0)", length)
    .option("--viewpoint <x,y,z>", "a move toward this point is positive", point)
    .option(
      "--orient <how>",
      "normals agree along each surface (default), or each faces up",
      oneOf("surface", "up"),
    );
  addRunFlags(addCloudFlags(addCloudOutputFlags(command))).action(
    (before: string, after: string, flags: Flags) => {
      const outputs = { output: "annotated", preview: "picture" } as const;
      return runEach(
        {
          inputs: [before],
          alsoRead: [after, flags.cores],
          outputs,
          expects: { cloud: "nearest" },
          flags,
        },
        (item) => compareScans(item, after, flags),
      );
    },
  );
}
