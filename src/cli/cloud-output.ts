// The flags that say how a cloud is written, and the writing itself.
import type { Command } from "commander";
import { type CloudFile, formatOf, type WriteCloudOptions } from "vicinal/io";
import { writeCloud } from "vicinal/node";
import type { BatchItem } from "./batch-item.js";
import { counted } from "./text.js";
import { oneOf, point } from "./values.js";

export type CloudOutputFlags = Pick<
  WriteCloudOptions,
  "lasVersion" | "localOrigin" | "dropText" | "threads"
>;

export function addCloudOutputFlags(command: Command): Command {
  return command
    .option(
      "--las-version <1.4>",
      "write LAS 1.4, in which PDAL sees added attributes",
      oneOf("1.4"),
    )
    .option(
      "--local-origin <auto|x,y,z>",
      "write PCD or PLY as float32 about this point, for PCL and Open3D",
      (text) => (text === "auto" ? text : point(text)),
    )
    .option("--drop-text", "write a format that holds no text without the columns of text");
}

export function isLas(format: string): boolean {
  return format === "las" || format === "laz";
}

function countNonFinite(positions: CloudFile["positions"]): number {
  let count = 0;
  for (let at = 0; at < positions.length; at += 3)
    if (0 * positions[at] * positions[at + 1] * positions[at + 2] !== 0) count++;
  return count;
}

/** `added` replaces attributes of the same name, so that a command can run again on its own output. */
export async function saveCloud(
  item: BatchItem,
  { lasVersion, localOrigin, dropText, threads }: CloudOutputFlags,
  path: string,
  file: CloudFile,
  added: CloudFile["attributes"] = {},
): Promise<void> {
  const { positions, attributes, meta } = file;
  await writeCloud(
    path,
    { ...file, attributes: { ...attributes, ...added } },
    { lasVersion, localOrigin, dropText, threads },
  );
  const names = Object.keys(added);
  const replaced = names.filter((name) => Object.hasOwn(attributes, name));
  if (replaced.length > 0)
    item.hint(`the cloud had ${replaced.join(", ")} already: ${path} has new values there`);
  const format = formatOf(path)!.name;
  const nowhere = isLas(format) ? countNonFinite(positions) : 0;
  if (nowhere > 0)
    item.hint(
      `${path} leaves out ${counted(nowhere, "point")} without finite coordinates, which LAS cannot hold`,
    );
  const isOldLas = isLas(meta.format) && /^1\.[0-3]$/.test(lasVersion ?? meta.version ?? "");
  if (format === "las" && isOldLas && names.length > 0) {
    item.hint(
      `PDAL does not see ${names.join(", ")} in LAS ${meta.version}: for PDAL, add --las-version 1.4`,
    );
  }
  if (format === "pcd" && positions instanceof Float64Array && !localOrigin) {
    item.hint(
      `PCL and Open3D read the float64 coordinates of ${path} as 0: for them, add --local-origin auto`,
    );
  }
}
