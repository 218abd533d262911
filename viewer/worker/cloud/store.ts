// Where a cloud's clusters and normals live, and how they become colours from there.
import type { Clusters, Coordinates, Engine } from "vicinal";
import { greyColor } from "../../palettes.js";
import type { CloudSettings } from "../../protocol.js";
import type { CloudSprites } from "./sprites.js";
import type { HostSearches, Survey } from "./survey.js";

export const NOISE_COLOR = greyColor(110);
export const NORMAL_NEIGHBORS = 16;

export type Clustering = Pick<CloudSettings, "radius" | "minPoints" | "minSize"> & {
  signal: AbortSignal;
};

export interface Coloring {
  /** Where a point's colour comes from. `colors` has that of the points which are in no cluster. */
  by: "cluster" | "colors" | "normal";
  colors: Uint32Array<ArrayBuffer>;
}

export interface CloudStore {
  readonly engine: Engine;
  /** Of all points. */
  readonly tree: HostSearches;
  readonly survey: Survey;
  /** Draws the points, where their colours stay on the GPU. */
  readonly sprites?: CloudSprites;
  /** `kept` is the cloud, perhaps with NaN for points that are taken out. Resolves to the count. */
  cluster(kept: Coordinates, options: Clustering): Promise<number>;
  /** The last clusters, on the host. */
  clusters(): Promise<Clusters>;
  /** Needed once, before a painting by normals. */
  findNormals(usable: Coordinates, signal: AbortSignal): Promise<void>;
  /**
   * RGBA for each point, unless `sprites` has them. All but the `selected` cluster is dimmed,
   * unless that is 0.
   */
  paint(coloring: Coloring, selected: number): Uint32Array | undefined;
}
