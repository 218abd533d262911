// A cloud's added attributes as each format's usual readers expect them.
import type { Coordinates } from "../core/cloud.js";
import type { CloudFile, WriteCloudOptions } from "../io/cloud-types.js";
import { formatOf } from "../io/formats.js";
import { groundClasses } from "../io/index.js";
import type { GridFile, TableColumns } from "../io/types.js";
import { cropped } from "./clouds.js";
import type { StepRun } from "./step.js";
import { counted } from "./text.js";
import type { CloudValue, Pairs } from "./values.js";

/** The names under which other programs look for normals. Steps use those of PLY. */
export const NORMAL_NAMES: Record<string, string[]> = {
  ply: ["nx", "ny", "nz"],
  pcd: ["normal_x", "normal_y", "normal_z"],
  las: ["NormalX", "NormalY", "NormalZ"],
};

export function isLas(format: string): boolean {
  return format === "las" || format === "laz";
}

function countNonFinite(positions: Coordinates): number {
  let count = 0;
  for (let at = 0; at < positions.length; at += 3)
    if (0 * positions[at] * positions[at + 1] * positions[at + 2] !== 0) count++;
  return count;
}

function inFormat(
  { file, added, reclassifies }: CloudValue,
  format: string,
): [CloudFile, string[]] {
  let entries = Object.entries(file.attributes);
  let names = [...added];
  if (added.includes("ground") && isLas(format)) {
    const { ground, ...others } = file.attributes;
    const found = { isGround: ground as Uint8Array, height: others.height as Float32Array };
    entries = Object.entries({
      ...others,
      classification: groundClasses(file, found, { reclassify: reclassifies }),
    });
    names = names.filter((name) => name !== "ground");
  }
  if (added.includes("nx")) {
    // Normals under another format's names are out of date.
    const older = [...NORMAL_NAMES.pcd, ...NORMAL_NAMES.las];
    const rename = (name: string): string =>
      NORMAL_NAMES[isLas(format) ? "las" : format]?.[NORMAL_NAMES.ply.indexOf(name)] ?? name;
    entries = entries
      .filter(([name]) => !older.includes(name))
      .map(([name, values]) => [rename(name), values]);
    names = names.map(rename);
  }
  return [{ ...file, attributes: Object.fromEntries(entries) }, names];
}

export function cloudToWrite(
  cloud: CloudValue,
  path: string,
  { lasVersion, localOrigin }: WriteCloudOptions,
  run: StepRun,
): CloudFile {
  const format = formatOf(path)!.name;
  const [file, names] = inFormat(cloud.keepsAll ? cloud : cropped(cloud), format);
  const { positions, meta } = file;
  const replaced = names.filter((name) => cloud.original.includes(name));
  if (replaced.length > 0)
    run.hint(`the cloud had ${replaced.join(", ")} already: ${path} has new values there`);
  const nowhere = isLas(format) ? countNonFinite(positions) : 0;
  if (nowhere > 0)
    run.hint(
      `${path} leaves out ${counted(nowhere, "point")} without finite coordinates, which LAS cannot hold`,
    );
  const isOldLas = isLas(meta.format) && /^1\.[0-3]$/.test(lasVersion ?? meta.version ?? "");
  if (format === "las" && isOldLas && names.length > 0) {
    run.hint(
      (name) =>
        `PDAL does not see ${names.join(", ")} in LAS ${meta.version}: for PDAL, add ${name("lasVersion")} 1.4`,
    );
  }
  if (format === "pcd" && positions instanceof Float64Array && !localOrigin) {
    run.hint(
      (name) =>
        `PCL and Open3D read the float64 coordinates of ${path} as 0: for them, add ${name("localOrigin")} auto`,
    );
  }
  return file;
}

export function* pairBatches(
  { startOf, indices, distances }: Pairs,
  size = 2 ** 16,
): Generator<TableColumns> {
  let query = 0;
  for (let first = 0; first === 0 || first < indices.length; first += size) {
    const end = Math.min(first + size, indices.length);
    const [queries, index] = [new Int32Array(end - first), new Int32Array(end - first)];
    const distance = distances && new Float32Array(end - first);
    let rows = 0;
    for (let at = first, next = startOf(query + 1); at < end; at++) {
      while (next <= at) next = startOf(++query + 1);
      if (indices[at] < 0) continue;
      queries[rows] = query;
      index[rows] = indices[at];
      if (distance) distance[rows] = distances[at];
      rows++;
    }
    yield {
      query: queries.subarray(0, rows),
      index: index.subarray(0, rows),
      ...(distance && { distance: distance.subarray(0, rows) }),
    };
  }
}

/** The same columns as a grid of float64, for NPY. */
export function pairGrid(pairs: Pairs): GridFile {
  const width = pairs.distances ? 3 : 2;
  const data = new Float64Array(pairs.count * width);
  let first = 0;
  for (const batch of pairBatches(pairs)) {
    (Object.values(batch) as Int32Array[]).forEach((values, column) => {
      for (let row = 0; row < values.length; row++)
        data[first + row * width + column] = values[row];
    });
    first += batch.index.length * width;
  }
  return { data, shape: [pairs.count, width], meta: { format: "npy" } };
}
