// What flows from step to step.
import { cellsIn } from "../core/boxes.js";
import type { Clusters } from "../core/cloud.js";
import type { TypedArray } from "../core/dtype.js";
import type { Grid } from "../core/grid.js";
import type { RgbaImage } from "../core/image.js";
import type { MaskOptions, Value } from "../core/mask.js";
import type { MeshParts } from "../core/mesh.js";
import type { Outlines } from "../core/outlines.js";
import type { AnyGrid } from "../gpu/handles.js";
import type { CloudFile, MeshFile } from "../io/cloud-types.js";
import type { GridFile, GridMeta, TableColumns } from "../io/types.js";
import type { Branches } from "../ops/branches/plan.js";
import type { Centerline } from "../ops/centerline/plan.js";
import type { FittedPlanes } from "../ops/fit-planes/plan.js";
import type { LabelOptions } from "../ops/label/plan.js";
import type { Distribution } from "../ops/thickness/preview.js";
import type { Tracks } from "../ops/track/plan.js";
import type { LinkedFrame, Tracker } from "../ops/track/tracker.js";

/**
 * What a step takes or gives, as it is known before any file is read. A "grid" may hold anything, and a
 * "file" is a grid or a cloud. An "annotated" cloud has new attributes, which not every format holds.
 * A "mesh" is a cloud that is known to have faces.
 */
export type Kind =
  | "file"
  | "grid"
  | "grey"
  | "mask"
  | "labels"
  | "cloud"
  | "annotated"
  | "mesh"
  | "table"
  | "pairs"
  | "outlines"
  | "lines"
  | "picture"
  | "matrix"
  | "lineage"
  | "network";

export const FOREGROUNDS = ["grid", "mask", "labels"] as const;
export type Foreground = (typeof FOREGROUNDS)[number];
export const GRIDS = [...FOREGROUNDS, "grey"] as const;
export const CLOUDS = ["cloud", "annotated", "mesh"] as const;

/** Pixels on the host, on a GPU or in a Zarr store. Only the backend that holds them can read them. */
export type Pixels = AnyGrid;

export type Geometry = Pick<GridFile, "shape" | "spacing" | "meta">;

export type Rule = MaskOptions & { background?: Value };

/** The pixels whose connected components some labels are. */
export interface Components {
  readonly pixels: Pixels;
  readonly options: Omit<LabelOptions, "out">;
  readonly isNumbered?: boolean;
  /** Each label's value in the input, where corrections by hand have changed the labels. */
  readonly values?: TypedArray;
}

interface FromFile {
  /** The file that this comes from, for messages. */
  readonly path: string;
  readonly ignoresPlacement?: boolean;
}

export interface GridValue extends FromFile {
  readonly kind: "grid";
  pixels: Pixels;
  /** The same pixels on the host, once they have crossed to or from a GPU. */
  onHost?: Grid;
  /** Tells the foreground. A threshold stays here, so that the next kernel applies it as it reads. */
  readonly rule: Rule;
  readonly periodic: readonly boolean[];
  /** Goes with the spacing of the pixels. */
  readonly meta: GridMeta;
  /** The file's own geometry, which differs where a spacing was given. A crop starts at the file's pixel `corner`. */
  readonly stored: Geometry & { readonly corner?: readonly number[] };
  /** The file, as long as the values are still those that it held. */
  readonly asRead?: GridFile;
  /** The values only number the objects, and so mean nothing in a table. */
  readonly isNumbered?: boolean;
  /** A table is made from these without the labels, which are therefore painted only if a step reads them. */
  readonly components?: Components;
  readonly grownFrom?: Components;
  /** Of a map of thickness. */
  readonly distribution?: Distribution;
  /** Of a grid of track numbers. */
  readonly tracked?: { readonly linked: LinkedFrame; readonly tracker: Tracker };
  readonly draw?: (grid: Grid) => RgbaImage;
}

export interface CloudValue extends FromFile {
  readonly kind: "cloud";
  readonly file: CloudFile;
  readonly dimensions?: 2 | 3;
  /** The conditions by which points were chosen, and 1 for each that meets them, unless all do. */
  readonly where?: string;
  readonly box?: string;
  readonly chosen?: Uint8Array;
  /** The points that are not chosen are written too, with what a step gives those that it passes over. */
  readonly keepsAll?: boolean;
  /** 1 for each point that stands above the ground, or off a plane. The others enter no later computation. */
  readonly standing?: Uint8Array;
  /** The names of the attributes that the file had, and of those that steps have added. */
  readonly original: readonly string[];
  readonly added: readonly string[];
  /** In LAS, points of every class may become ground. */
  readonly reclassifies?: boolean;
  /** 1 for each point whose class stays, whatever its attribute `ground` says. */
  readonly keepsClass?: Uint8Array;
  readonly clusters?: Clusters;
  readonly planes?: FittedPlanes["planes"];
  /** The matrix that has moved the cloud. */
  readonly matrix?: number[][];
  readonly draw?: () => RgbaImage | Promise<RgbaImage>;
}

/** The file of a cloud that is a mesh. One that `meshLabels` has made is grouped by label. */
export type LabelledMesh = MeshFile & Partial<MeshParts & { label: ArrayLike<number | bigint> }>;

/** Query `i` has the places from `startOf(i)` up to `startOf(i + 1)`. An index of -1 is padding. */
export interface Pairs {
  startOf(query: number): number;
  /** The places of each query, if all have equally many. */
  readonly k?: number;
  readonly offsets?: TypedArray;
  readonly count: number;
  readonly indices: Int32Array;
  readonly distances?: Float32Array;
}

export type StepValue =
  | GridValue
  | CloudValue
  | { readonly kind: "table"; readonly columns: TableColumns }
  | { readonly kind: "pairs"; readonly pairs: Pairs }
  | {
      readonly kind: "outlines";
      readonly outlines: Outlines;
      readonly like: Geometry;
      readonly properties?: TableColumns;
    }
  | { readonly kind: "lines"; readonly lines: Branches | Centerline; readonly like: Geometry }
  | { readonly kind: "picture"; readonly image: RgbaImage }
  | { readonly kind: "matrix"; readonly matrix: number[][] }
  | { readonly kind: "lineage"; readonly tracks: () => Tracks }
  | { readonly kind: "network"; readonly columns: TableColumns };

export type ValueOfKind<K extends Kind> = K extends "file"
  ? GridValue | CloudValue
  : K extends (typeof GRIDS)[number]
    ? GridValue
    : K extends (typeof CLOUDS)[number]
      ? CloudValue
      : Extract<StepValue, { kind: K }>;

export function table(columns: TableColumns): ValueOfKind<"table"> {
  return { kind: "table", columns };
}

/** A new grid in the place of another. */
export function derived(from: GridValue, pixels: Pixels, more?: Partial<GridValue>): GridValue {
  const { kind, path, ignoresPlacement, periodic, meta, stored } = from;
  return { kind, path, ignoresPlacement, periodic, meta, stored, pixels, rule: {}, ...more };
}

/** The same, for a step that keeps what the values mean. */
export function edited(from: GridValue, pixels: Pixels, more?: Partial<GridValue>): GridValue {
  const { rule, isNumbered, asRead } = from;
  return derived(from, pixels, {
    rule: { background: rule.background },
    isNumbered,
    asRead,
    ...more,
  });
}

/** Whether the foreground is all one value. */
export function isMask({ threshold, range, invert }: Rule): boolean {
  return threshold !== undefined || range !== undefined || invert === true;
}

export function geometryOf({ pixels: { shape, spacing }, meta }: GridValue): Geometry {
  return { shape, spacing, meta };
}

export function unitOf({ pixels, meta }: GridValue): string {
  return pixels.spacing ? (meta.unit ?? "units") : "pixels";
}

export function sizeOf(value: GridValue | CloudValue): number {
  return value.kind === "grid" ? cellsIn(value.pixels.shape) : value.file.positions.length / 3;
}

/** A column that names the unit, where the grid has a spacing and names one. */
export function unitColumn(
  { pixels, meta: { unit } }: { pixels: Pick<Pixels, "spacing">; meta: GridMeta },
  rows: number,
): TableColumns {
  return pixels.spacing && unit ? { unit: Array<string>(rows).fill(unit) } : {};
}

export const NOUNS: Record<Kind, string> = {
  file: "a grid or a cloud",
  grid: "a grid",
  grey: "grey values",
  mask: "a mask",
  labels: "labels",
  cloud: "a cloud",
  annotated: "a cloud",
  mesh: "a mesh",
  table: "a table",
  pairs: "pairs of neighbours",
  outlines: "outlines",
  lines: "lines",
  picture: "a picture",
  matrix: "a matrix",
  lineage: "a lineage",
  network: "a pore network",
};

export function nounsOf(kinds: readonly Kind[]): string {
  // Whatever takes a cloud takes a mesh too, which need not be said.
  const named = kinds.filter((kind) => kind !== "mesh" || !kinds.includes("cloud"));
  return [...new Set(named.map((kind) => NOUNS[kind]))].join(", ").replace(/, ([^,]*)$/, " or $1");
}

export function hasOwnRule({
  threshold,
  range,
  sites,
  background,
}: Record<string, unknown>): boolean {
  return (threshold ?? range ?? sites ?? background) !== undefined;
}
