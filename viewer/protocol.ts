// What passes between the page and the worker, which holds one file, its engine and its results.
import type { ReadStepOptions } from "#internal/pipeline/steps/read.js";
import type { Given } from "#internal/presets/flags.js";
import type { EngineInfo } from "vicinal";
import type { Affine } from "vicinal/io";

/** What the controls ask for. */
export interface Settings {
  command: "label" | "measure" | "cluster";
  /** The command's flags, but for those of the reading and the outputs. */
  flags: Given;
  view: string;
  /** What a cloud is coloured by, in the view of that name. */
  attribute?: string;
  /** The scan or the mesh that a cloud is compared with, in the view of that name. */
  comparison?: {
    path: string;
    isMesh: boolean;
    /** Tells one file from the next of the same name. */
    opened: number;
    /** Empty, "near" or "global". */
    alignment: string;
    flags: Given;
  };
  /** The corrections of the labels that are on show, in the order in which they were made. */
  edits?: Edit[];
}

/** A correction by hand. It applies to one time point, where the file has several. */
export type Edit = { label: number; frame?: number } & (
  { kind: "delete" } | { kind: "merge"; other: number } | { kind: "cut"; line: Line }
);

/** A line in a slice. Its ends are in pixels along the two axes, of which 0 is z. */
export interface Line {
  axes: number[];
  ends: number[][];
}

export interface EngineChoice {
  /** The CPU takes over where the GPU does not open. */
  backend: EngineInfo["backend"];
  threads?: number;
}

export interface ChosenFiles {
  /** What the command line would be given: a file, or a folder of slices. */
  path: string;
  files: File[];
  /** Of a Zarr store: each file's path within it. */
  paths?: string[];
  isSample?: boolean;
}

/** The scan or the mesh that a cloud is compared with. Its path differs from the cloud's. */
export interface SecondFile {
  path: string;
  file: File;
}

/** The options of the step `read`, each with a flag of its name, and the array to read in a Zarr store. */
export type Reading = ReadStepOptions & { level?: string };

/** What a failed call rejects with. */
export interface Refusal extends Error {
  /** Another `Reading` may help. */
  isAboutReading?: boolean;
  /** The CPU may succeed where a GPU has failed so. */
  isAboutEngine?: boolean;
  /** The columns or the series among which the user is to choose. */
  choices?: readonly string[];
  /** The name of the control at fault. */
  control?: string;
}

interface FileFacts {
  engine: EngineInfo;
  format: string;
  notes: string[];
  /** As it was asked for, and with the first channel or time point where the file needs one. */
  reading: Reading;
}

/** The values of a grid. */
export interface Levels {
  min: number;
  max: number;
  /** The value that is shown as white until the user moves it. */
  white: number;
  isWhole: boolean;
  /** Bins of `binWidth` from `min` on. */
  histogram: number[];
  binWidth: number;
}

export interface StoredLevel {
  path: string;
  shape: number[];
}

export interface GridFacts extends FileFacts {
  kind: "grid";
  shape: readonly number[];
  spacing?: readonly number[];
  unit?: string;
  /** To the right, the front and the head of a patient. */
  anatomy?: Affine;
  channels?: number;
  channelNames?: string[];
  /** The arrays of a Zarr store. */
  arrays?: StoredLevel[];
  frames?: number;
  series?: number;
  levels: Levels;
  isPhotograph: boolean;
  /** Patches of one value on a background of 0, as in a mask or a label image. */
  isFlat: boolean;
}

export interface CloudFacts extends FileFacts {
  kind: "cloud";
  size: number;
  unit?: string;
  /** That of z, and the factor that brings z into the unit of x and y, as it is drawn. */
  verticalUnit?: string;
  stretch: number;
  header?: string[];
  /** Those of the header's names that hold x, y and z. */
  coordinates?: string[];
  /** Those with one value a point. */
  attributes: string[];
  /** The positions that are drawn are relative to this, so that float32 holds survey coordinates. */
  centre: number[];
  /** Nearly all points are this near to the centre. */
  extent: number;
  /** A radius within which most points have a few neighbours. */
  radius: number;
  /** The results stay on the GPU, so the worker draws them. */
  drawsInWorker: boolean;
}

export interface Run {
  count: number;
  /** Of all steps, those that an earlier run had made too. */
  milliseconds: number;
  /** The values at the ends of the colour scale, where the view has one. */
  scale?: number[];
  isDiverging?: boolean;
  /** In place of a scale: each class's name and colour. */
  classes?: [string, number][];
  /** What the view has measured, in words. */
  summary?: string;
  notes: string[];
  /** A grid's values after the filters, and the threshold that was applied to them. */
  levels?: Levels;
  threshold?: number;
  /** How many pixels have each thickness, in the view of that name. */
  thickness?: { least: number; mean: number; histogram: Histogram };
  /** The last correction was a cut that left its object whole. */
  isCutInVain?: boolean;
}

/** What a job has made of one input, or of all its time points. */
export interface Finished {
  /** The number of objects, for each time point. */
  counts: number[];
  notes: string[];
  /** The files that it has written, by their names. */
  files: Map<string, Blob>;
  tracks?: { count: number; moves: Move[] };
}

/** An object's way from the frame before to this one. Places are z, y and x. */
export interface Move {
  frame: number;
  from: number[];
  to: number[];
}

/** Pixel (row, column) shows the cell at `origin + row * down + column * across`. */
export interface Patch {
  origin: number;
  across: number;
  down: number;
  width: number;
  height: number;
  /** The width of an outline in these pixels, so that it shows when the patch is drawn small. */
  edge: number;
}

export interface Look {
  /** Shows the file alone, because no result belongs to the settings. */
  isPlain: boolean;
  /** The values that are black and white. */
  contrast: number[];
  /** All labels but these are dimmed, unless there are none. */
  lit: number[];
}

/** What lies at a cell. */
export interface Probe {
  value: number;
  filtered?: number;
  label: number;
  /** The distance or the thickness. */
  length?: number;
}

export interface PointProbe {
  point: number;
  position: number[];
  label: number;
  /** What the colour stands for, if it is a number. */
  value?: number;
}

/** What is drawn on top of the cloud. */
export interface Highlight {
  /** A point, and then its neighbours within the radius. */
  around?: { indices: Uint32Array; radius: number };
  /** The least and the greatest corner. */
  box?: number[][];
  /** The two points whose distance is told. */
  pair?: number[];
}

/** Surfaces or lines in the world's coordinates. */
export interface Solid {
  positions: Float32Array;
  /** Of each vertex. */
  labels: Uint32Array;
  /** Three for each triangle, or two for each piece of a line. */
  indices: Uint32Array;
  areLines: boolean;
}

/** A camera, and the size of its picture in CSS pixels. */
export interface Shot {
  position: number[];
  quaternion: number[];
  near: number;
  far: number;
  width: number;
  height: number;
  pixelRatio: number;
}

export interface TableFacts {
  count: number;
  /** Those that hold numbers. */
  columns: string[];
}

/** Bin `i` counts the values from `edges[i]` up to `edges[i + 1]`. */
export interface Histogram {
  edges: number[];
  counts: number[];
  /** Each bin is twice as wide as the one before. */
  isLog: boolean;
}

export interface Sorting {
  column: string;
  descending: boolean;
}

export type Row = Record<string, number>;
