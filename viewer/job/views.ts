// The ways to show a result, in the order of their buttons.
import type { Given } from "#internal/presets/flags.js";

/**
 * How pixels are coloured: in greys, by label, by label at its edge alone, on a scale by the field's
 * value, or by the label that the field assigns to them. `paint.wgsl` numbers them in this order.
 */
export const PAINTINGS = ["greys", "labels", "edges", "scale", "territories"] as const;

export type Painting = (typeof PAINTINGS)[number];

export interface GridView {
  title: string;
  painting: Painting;
  /** Names the grid that is on show, in its button and its file. */
  result: string;
  /** What a row of the table stands for, if not for one of the objects that were found. */
  noun?: string;
  /** Further flags of the command that labels. */
  flags?: Given;
  /** A second command, which makes what is on show from the labels. */
  command?: "distance" | "thickness" | "skeleton" | "mesh";
  /** A volume is shown in 3D, and not by slices. */
  isSolid?: boolean;
}

export const GRID_VIEWS: Record<string, GridView> = {
  image: { title: "Image", painting: "greys", result: "labels" },
  labels: { title: "Labels", painting: "labels", result: "labels" },
  outlines: { title: "Outlines", painting: "edges", result: "labels" },
  distance: { title: "Distance", painting: "scale", result: "distances", command: "distance" },
  thickness: { title: "Thickness", painting: "scale", result: "thickness", command: "thickness" },
  voronoi: {
    title: "Voronoi",
    painting: "territories",
    result: "voronoi",
    noun: "Voronoi region",
    flags: { expand: "inf" },
  },
  skeleton: {
    title: "Skeleton",
    painting: "territories",
    result: "skeleton",
    command: "skeleton",
    isSolid: true,
  },
  surfaces: { title: "3D", painting: "labels", result: "labels", command: "mesh", isSolid: true },
};

/** These colour the points. Only the comparison with a second file is part of the job. */
export const CLOUD_VIEWS: Record<string, { title: string }> = {
  cluster: { title: "Cluster" },
  height: { title: "Height" },
  ground: { title: "Above ground" },
  normal: { title: "Normal" },
  attribute: { title: "Attribute" },
  comparison: { title: "Change" },
};
