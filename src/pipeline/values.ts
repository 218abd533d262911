// What flows from step to step.
import { cellsIn } from "../core/boxes.js";
import type { Clusters } from "../core/cloud.js";
import type { Grid } from "../core/grid.js";
import type { RgbaImage } from "../core/image.js";
import type { MaskOptions, Value } from "../core/mask.js";
import type { Outlines } from "../core/outlines.js";
import type { AnyGrid } from "../gpu/handles.js";
import type { CloudFile } from "../io/cloud-types.js";
import type { GridFile, GridMeta, TableColumns } from "../io/types.js";
import type { LabelOptions } from "../ops/label/plan.js";
import type { Distribution } from "../ops/thickness/preview.js";

/**
 * What a step takes or gives, as it is known before any file is read. A "grid" may hold anything, and a
 * "file" is a grid or a cloud. An "annotated" cloud has new attributes, which not every format holds.
 */
export type Kind =
  | "file"
  | "grid"
  | "grey"
  | "mask"
  | "labels"
  | "cloud"
  | "annotated"
  | "table"
  | "pairs"
  | "outlines"
  | "picture"
  | "matrix";

export const FOREGROUNDS = ["grid", "mask", "labels"] as const;
export type Foreground = (typeof FOREGROUNDS)[number];
export const GRIDS = [...FOREGROUNDS, "grey"] as const;
export const CLOUDS = ["cloud", "annotated"] as const;

/** Pixels on the host, on a GPU or in a Zarr store. Only the backend that holds them can read them. */
export type Pixels = AnyGrid;

export type Geometry = Pick<GridFile, "shape" | "spacing" | "meta">;

export type Rule = MaskOptions & { background?: Value };

/** The pixels whose connected components some labels are. */
export interface Components {
  readonly pixels: Pixels;
  readonly options: Omit<LabelOptions, "out">;
  readonly isNumbered?: boolean;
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
  /** The file's own geometry, which differs where a spacing was given. */
  readonly stored: Geometry;
  /** The file, as long as the values are still those that it held. */
  readonly asRead?: GridFile;
  /** The values only number the objects, and so mean nothing in a table. */
  readonly isNumbered?: boolean;
  /** A table is made from these without the labels, which are therefore painted only if a step reads them. */
  readonly components?: Components;
  readonly grownFrom?: Components;
  /** Of a map of thickness. */
  readonly distribution?: Distribution;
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
  readonly clusters?: Clusters;
  /** The matrix that has moved the cloud. */
  readonly matrix?: number[][];
  readonly draw?: () => RgbaImage;
}

/** Query `i` has the places from `startOf(i)` up to `startOf(i + 1)`. An index of -1 is padding. */
export interface Pairs {
  startOf(query: number): number;
  readonly count: number;
  readonly indices: Int32Array;
  readonly distances?: Float32Array;
}

export type StepValue =
  | GridValue
  | CloudValue
  | { readonly kind: "table"; readonly columns: TableColumns }
  | { readonly kind: "pairs"; readonly pairs: Pairs }
  | { readonly kind: "outlines"; readonly outlines: Outlines; readonly like: Geometry }
  | { readonly kind: "picture"; readonly image: RgbaImage }
  | { readonly kind: "matrix"; readonly matrix: number[][] };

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
export function unitColumn({ pixels, meta: { unit } }: GridValue, rows: number): TableColumns {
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
  table: "a table",
  pairs: "pairs of neighbours",
  outlines: "outlines",
  picture: "a picture",
  matrix: "a matrix",
};

export function nounsOf(kinds: readonly Kind[]): string {
  return [...new Set(kinds.map((kind) => NOUNS[kind]))].join(", ").replace(/, ([^,]*)$/, " or $1");
}

export function hasOwnRule({
  threshold,
  range,
  sites,
  background,
}: Record<string, unknown>): boolean {
  return (threshold ?? range ?? sites ?? background) !== undefined;
}
