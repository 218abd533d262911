import type { Command } from "commander";
import { select } from "vicinal";
import {
  type CloudFile,
  formatOf,
  type GridFile,
  pointSpacing,
  type ReadGridOptions,
} from "vicinal/io";
import { describeZarr, readCloud, readGrid, type ZarrFacts } from "vicinal/node";
import type { BatchItem, Outcome } from "../batch-item.js";
import { addColumnFlags, cloudFileOptions, type CloudFlags } from "../cloud-input.js";
import { findExtremes } from "../extremes.js";
import { isRefusal } from "../failure.js";
import { addGridFileFlags, gridFileOptions } from "../grid-input.js";
import { addRunFlags, type RunFlags } from "../run-flags.js";
import { runEach } from "../run.js";
import { cellsOf, LARGE_ZARR_CELLS } from "../scale.js";
import { conditionOf, selectionOf } from "../selection.js";
import { counted } from "../text.js";

type Flags = ReadGridOptions & CloudFlags & RunFlags;

function dtypeOf(values: GridFile["data"]): string {
  return values[Symbol.toStringTag].replace(/Big|Array/g, "").toLowerCase();
}

function showFact(value: unknown): string {
  if (Array.isArray(value)) return value.map(showFact).join(Array.isArray(value[0]) ? " / " : ", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value!)
    .map(([name, dtype]) => `${name} (${dtype})`)
    .join(", ");
}

function outcomeOf(kind: string, summary: string, facts: Record<string, unknown>): Outcome {
  // The WKT of a CRS runs to many lines, so its name stands for it outside JSON.
  const { crsName, ...shown } = facts;
  const details = Object.entries({ ...shown, ...(crsName !== undefined && { crs: crsName }) })
    .map(([name, value]) => [name, value === undefined ? "" : showFact(value)])
    .filter(([, text]) => text !== "")
    .map(([name, text]) => `  ${name.padEnd(11)} ${text}`);
  return { facts: { kind, ...facts }, summary, details };
}

/** A large Zarr grid is described without its values. */
type GridFacts = Omit<GridFile, "data"> & Partial<GridFile & ZarrFacts>;

function describeGrid({ data, shape, chunks, dtype, spacing, meta }: GridFacts): Outcome {
  const { format, channels, frames, series, unit, origin, affine, scale, intercept, noData } = meta;
  const at = data && findExtremes(data);
  const [min, max] = at ? [data[at.least], data[at.greatest]] : [];
  const values = { dtype: data ? dtypeOf(data) : dtype, min, max, scale, intercept, noData };
  const facts = {
    format,
    shape,
    chunks,
    channels,
    frames,
    series,
    ...values,
    spacing,
    unit,
    origin,
    affine,
  };
  return outcomeOf("grid", `${shape.join(" × ")} ${shape.length > 2 ? "volume" : "image"}`, facts);
}

/** How many points each class has. */
function classesOf({
  classification,
}: CloudFile["attributes"]): Record<number, number> | undefined {
  if (!(classification instanceof Uint8Array)) return undefined;
  const counts = new Uint32Array(256);
  for (let i = 0; i < classification.length; i++) counts[classification[i]]++;
  return Object.fromEntries([...counts.entries()].filter(([, count]) => count > 0));
}

function describeCloud({ positions, attributes, text, meta }: CloudFile): Outcome {
  const { format, version, pointFormat, scale, offset, crs, crsName, unit, organised } = meta;
  const [min, max] = [Infinity, -Infinity].map((far) => [far, far, far]);
  const points = positions.length / 3;
  let nonFinite = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const isFinite = Number.isFinite(0 * positions[at] * positions[at + 1] * positions[at + 2]);
    if (!isFinite) nonFinite++;
    for (let axis = 0; isFinite && axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[at + axis]);
      max[axis] = Math.max(max[axis], positions[at + axis]);
    }
  }
  const types = Object.entries(attributes).map(([name, values]) => [name, dtypeOf(values)]);
  return outcomeOf("cloud", `cloud of ${counted(points, "point")}`, {
    ...{ format, version, pointFormat, points, nonFinite, organised, dtype: dtypeOf(positions) },
    ...(nonFinite < points && { min, max }),
    ...{
      spacing: pointSpacing({ positions, attributes }),
      unit,
      verticalUnit: meta.verticalUnit,
      scale,
      offset,
      crs,
      crsName,
    },
    ...{ classes: classesOf(attributes), attributes: Object.fromEntries(types) },
    text: text && Object.keys(text),
  });
}

/** Describing a file needs no choice: the first channel or frame stands for the rest. */
async function readFirstOfEach(item: BatchItem, options: ReadGridOptions): Promise<GridFacts> {
  try {
    const zarr = await describeZarr(item.input, options);
    if (zarr && cellsOf(zarr) >= LARGE_ZARR_CELLS) return zarr;
    return { ...zarr, ...item.opened(await readGrid(item.input, options)) };
  } catch (error) {
    const open = isRefusal(error) && error.option;
    if ((open !== "channel" && open !== "frame") || options[open] !== undefined) throw error;
    item.hint(`min and max are those of ${open} 0: other commands will need --${open}`);
    return readFirstOfEach(item, { ...options, [open]: 0 });
  }
}

/** NPY may hold either kind, and a file with an odd name tells its kind only when it is read. */
async function describeFile(item: BatchItem, flags: Flags): Promise<Outcome> {
  const kinds = formatOf(flags.format ? `.${flags.format}` : item.input)?.reads ?? [
    "grid",
    "cloud",
  ];
  const asCloud = async (): Promise<Outcome> => {
    const file = item.opened(await readCloud(item.input, cloudFileOptions(flags)));
    const keep = selectionOf(file, flags, item.input);
    return describeCloud(keep ? select(file, keep) : file);
  };
  if (!kinds.includes("grid") || conditionOf(flags)) return asCloud();
  let grid: GridFacts;
  try {
    grid = await readFirstOfEach(item, gridFileOptions(flags));
  } catch (error) {
    if (!isRefusal(error) || error.code !== "unsupported-format") throw error;
    return asCloud().catch(() => Promise.reject(error));
  }
  const isRows = grid.meta.format === "npy" && grid.shape.length === 2 && grid.shape[1] === 3;
  return isRows && dtypeOf(grid.data!).startsWith("float") ? asCloud() : describeGrid(grid);
}

export function define(command: Command): void {
  command
    .summary("describe images, volumes and clouds")
    .description("Prints a file's shape, type, range and geometry, or its points and attributes.")
    .argument("<files...>", "any files that the other commands read");
  addRunFlags(addColumnFlags(addGridFileFlags(command))).action((inputs: string[], flags: Flags) =>
    runEach({ inputs, outputs: {}, flags: { ...flags, backend: "cpu" } }, (item) =>
      describeFile(item, flags),
    ),
  );
}
