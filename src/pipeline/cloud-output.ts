// A cloud's added attributes as each format's usual readers expect them.
import { invalid } from "../core/errors.js";
import { allocate, type TypedArray } from "../core/dtype.js";
import { pairsByRange } from "../points/pair-counts.js";
import { allocateForLoop, forRanges, RANGE_ITEMS } from "../cpu/loops.js";
import type { CloudFile, WriteCloudOptions } from "../io/cloud-types.js";
import { extentOf } from "../io/cloud/extent.js";
import { formatOf } from "../io/formats.js";
import { groundClasses } from "../io/survey/ground.js";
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

function inFormat(
  { file, added, reclassifies, keepsClass }: CloudValue,
  format: string,
): [CloudFile, string[]] {
  let entries = Object.entries(file.attributes);
  let names = [...added];
  if (added.includes("ground") && isLas(format)) {
    const { ground, ...others } = file.attributes;
    const found = {
      isGround: ground as Uint8Array,
      height: others.height as Float32Array,
      keepsClass,
    };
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
  const { name: format, writes } = formatOf(path)!;
  const [file, names] = inFormat(cloud.keepsAll ? cloud : cropped(cloud), format);
  const { positions, meta } = file;
  if (!writes.includes("cloud")) {
    if (!file.indices)
      throw invalid(`${path} is for meshes, but these are points without faces: use .ply`);
    const lost = Object.keys(file.attributes);
    if (lost.length > 0)
      run.hint(`${path} leaves out ${lost.join(", ")} of the vertices: .ply keeps all`);
  } else if (file.indices && !writes.includes("mesh")) {
    run.hint(`${path} holds only the vertices: .ply, .stl, .obj and .glb keep the faces`);
  }
  const replaced = names.filter((name) => cloud.original.includes(name));
  if (replaced.length > 0)
    run.hint(`the cloud had ${replaced.join(", ")} already: ${path} has new values there`);
  const nowhere = isLas(format) ? extentOf(positions).nonFinite : 0;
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

/** `rows` has the first row of each range of places. Without `offsets`, each query has `k` places. */
function writePairs(
  first: number,
  end: number,
  indices: Int32Array,
  distances: Float32Array | undefined,
  offsets: TypedArray | undefined,
  k: number,
  rows: Float64Array,
  rangeItems: number,
  data: Float64Array,
): void {
  let [query, to] = [
    offsets ? 0 : Math.floor(first / k),
    rows[first / rangeItems] * (distances ? 3 : 2),
  ];
  for (let step = 2 ** 31; offsets && step >= 1; step /= 2)
    if (offsets[query + step] <= first) query += step;
  for (let at = first; at < end; at++) {
    while ((offsets ? offsets[query + 1] : (query + 1) * k) <= at) query++;
    if (indices[at] < 0) continue;
    data[to++] = query;
    data[to++] = indices[at];
    if (distances) data[to++] = distances[at];
  }
}

/** The same columns as a grid of float64, for NPY. */
export function pairGrid({ k = 0, offsets, indices, distances, count }: Pairs): GridFile {
  const width = distances ? 3 : 2;
  const data = allocateForLoop("float64", count, width);
  const counts = pairsByRange(indices);
  const rows = allocate("float64", counts.length + 1);
  counts.forEach((found, range) => (rows[range + 1] = rows[range] + found[0]));
  forRanges(indices.length, writePairs, indices, distances, offsets, k, rows, RANGE_ITEMS, data);
  return { data, shape: [count, width], meta: { format: "npy" } };
}
