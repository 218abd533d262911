// Where a cloud's clusters and normals live, and how they become colours from there.
import type { Clusters, EngineInfo } from "vicinal";
import { greyColor } from "../palettes.js";
import type { CloudSettings, Coloring } from "../protocol.js";
import type { CloudSprites } from "./cloud-sprites.js";
import type { HostSearches, Survey } from "./cloud-survey.js";

export const NOISE_COLOR = greyColor(110);
export const NORMAL_NEIGHBORS = 16;

export interface CloudStore {
  readonly info: EngineInfo;
  readonly tree: HostSearches;
  readonly survey: Survey;
  /** Draws the points, where their colours stay on the GPU. */
  readonly sprites?: CloudSprites;
  /** Resolves to the count. */
  cluster(settings: CloudSettings, signal: AbortSignal): Promise<number>;
  /** The last clusters, on the host. */
  clusters(): Promise<Clusters>;
  /**
   * RGBA for each point, unless `sprites` has them. All but the `selected` cluster is dimmed,
   * unless that is 0.
   */
  paint(coloring: Coloring, selected: number): Promise<Uint32Array | undefined>;
}
