// Where a cloud's trees and normals live, and how its points get their colours there.
import type { Cloud, ClusterOptions, Clusters, Coordinates, Engine, Ground } from "vicinal";
import { greyColor } from "../../palettes.js";
import type { CloudSprites } from "./sprites.js";
import type { HostSearches, Survey } from "./survey.js";

export const NOISE_COLOR = greyColor(110);

export type Clustering = Omit<ClusterOptions, "out">;

export interface Coloring {
  /** Where a point's colour comes from. `colors` has that of the points which are in no cluster. */
  by: "cluster" | "colors" | "normal";
  colors: Uint32Array<ArrayBuffer>;
}

export interface CloudStore {
  readonly engine: Engine;
  /** With z in the unit of x and y. */
  readonly positions: Coordinates;
  /** Of all points. */
  readonly tree: HostSearches;
  readonly survey: Survey;
  /** Draws the points, where their colours stay on the GPU. */
  readonly sprites?: CloudSprites;
  /** Keeps the tree of `kept` for the next call. */
  cluster(kept: Coordinates, options: Clustering): Promise<Clusters>;
  /** Needed once, before a painting by normals. */
  findNormals(usable: Coordinates, signal: AbortSignal): Promise<void>;
  /**
   * RGBA for each point, unless `sprites` has them. All but the `selected` cluster is dimmed,
   * unless that is 0.
   */
  paint(coloring: Coloring, labels: Uint32Array, selected: number): Uint32Array | undefined;
}

/** The engine for the steps on the store's cloud. It keeps the tree and the ground, which no slider changes. */
export function engineOf(store: CloudStore): Engine {
  let ground: Ground | undefined;
  return {
    ...store.engine,
    cluster: (points, options) => store.cluster((points as Cloud).positions, options),
    ground: async (...call) => (ground ??= await store.engine.ground(...call)),
  };
}
