import { dtypeOf, type TypedArray } from "./dtype.js";
import { invalid, tooLarge } from "./errors.js";
import { mistaken } from "./mistakes.js";
import { checkWhole } from "./options.js";

export type Coordinates = Float32Array | Float64Array;

export interface Cloud {
  positions: Coordinates;
  attributes?: Record<string, TypedArray>;
  /** Columns of text, with a cell for each point. */
  text?: Record<string, readonly string[]>;
  /** Numbers from one point to the next: 4 takes xyzi. The default is `dimensions`. */
  stride?: number;
  /** The place of x within each stride; 0 by default. */
  positionOffset?: number;
  /** 3 by default; 2 takes xy pairs. */
  dimensions?: 2 | 3;
}

/** A cloud, or interleaved xyz. Bare queries have the dimensions of their tree. */
export type Points = Cloud | Coordinates;

/** Checked points without their coordinates, which may be on the host or on a GPU. */
export interface CloudLayout {
  readonly dtype: "float32" | "float64";
  readonly size: number;
  readonly stride: number;
  readonly dimensions: 2 | 3;
}

export interface HostCloud extends CloudLayout {
  /** Starts with the first x, so the last stride may be cut short. */
  readonly positions: Coordinates;
}

const MAX_POINTS = 2 ** 31 - 1;

export function checkCloudLayout(
  cloud: Pick<Cloud, "stride" | "dimensions">,
  dtype: CloudLayout["dtype"],
  length: number,
  name: string,
): CloudLayout {
  const dimensions = checkWhole("dimensions", cloud.dimensions ?? 3, 2, 3) as 2 | 3;
  const stride = checkWhole("stride", cloud.stride ?? dimensions, dimensions);
  const size = length / stride;
  if (!Number.isInteger(size)) {
    throw invalid(
      `${name} has ${length} numbers, which is no multiple of ${stride}: ` +
        "check the data, or pass { positions, stride, dimensions }",
    );
  }
  if (size > MAX_POINTS) {
    throw tooLarge(`${name} has ${size} points, and memory holds under 2³¹: use vicinal/chunked`);
  }
  return { dtype, size, stride, dimensions };
}

export function checkPositionOffset(given: unknown, { stride, dimensions }: CloudLayout): number {
  return checkWhole("positionOffset", given ?? 0, 0, stride - dimensions);
}

/** Other libraries' names for a cloud's layout, with the field that does their job here. */
const FOREIGN_KEYS = { itemSize: "stride", dimension: "dimensions", dims: "dimensions" } as const;

/** A cloud may carry any other key, but not one that describes another layout than is read. */
function checkForeignKeys(cloud: Cloud, usualDimensions: number, name: string): void {
  const given: Record<string, unknown> = { ...cloud };
  const { dimensions = usualDimensions, stride = dimensions } = cloud;
  const layout = { dimensions, stride };
  for (const [key, field] of Object.entries(FOREIGN_KEYS)) {
    const value = given[key];
    if (typeof value !== "number" || field in given || value === layout[field]) continue;
    throw invalid(`${name} has ${key} ${value}, which is not read: call it ${field}`);
  }
  if (typeof given.offset === "number" && given.offset !== (cloud.positionOffset ?? 0)) {
    throw invalid(`${name} has offset ${given.offset}, which is not read: call it positionOffset`);
  }
}

export function checkCloud(points: Points, name = "points", dimensions: 2 | 3 = 3): HostCloud {
  const isCloud = typeof points === "object" && points !== null && "positions" in points;
  const cloud: Cloud = isCloud ? { dimensions, ...points } : { dimensions, positions: points };
  const dtype = dtypeOf(cloud.positions);
  if (dtype !== "float32" && dtype !== "float64") {
    throw mistaken(name, "a Float32Array, a Float64Array or { positions }", cloud.positions);
  }
  const { positions } = cloud;
  if (isCloud) checkForeignKeys(points, dimensions, name);
  const layout = checkCloudLayout(cloud, dtype, positions.length, name);
  const first = checkPositionOffset(cloud.positionOffset, layout);
  return { ...layout, positions: first > 0 ? positions.subarray(first) : positions };
}

export function checkSameDimensions(
  tree: Pick<CloudLayout, "dimensions">,
  other: CloudLayout,
): void {
  if (tree.dimensions !== other.dimensions) {
    throw invalid(
      `points of ${other.dimensions} dimensions cannot be compared with points of ` +
        `${tree.dimensions}: give both the same dimensions`,
    );
  }
}

export interface Clusters<L = Uint32Array> {
  /** 0 is noise. */
  labels: L;
  count: number;
}
