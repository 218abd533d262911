import { NORMAL_NEIGHBORS } from "#internal/ops/normals/step.js";
import type { Clusters, Coordinates, Engine, Octree } from "vicinal";
import { greyColor, halved, labelColor } from "../../palettes.js";
import { type CloudStore, type Clustering, type Coloring, NOISE_COLOR } from "./store.js";
import { type Survey, surveyCloud } from "./survey.js";
import { Trees } from "./trees.js";

/** Red, green and blue for x, y and z. A normal and its opposite look alike, as they should. */
function normalColor(normals: Float32Array, point: number): number {
  const part = (axis: number): number => (255 * Math.abs(normals[3 * point + axis])) << (8 * axis);
  return Number.isNaN(normals[3 * point])
    ? NOISE_COLOR
    : greyColor(0) | part(0) | part(1) | part(2);
}

/** Results in host arrays. `paint` is the twin of color-points.wgsl. */
export class HostCloud implements CloudStore {
  private normals?: Float32Array;

  static async open(engine: Engine, positions: Coordinates): Promise<HostCloud> {
    const tree = await engine.buildOctree(positions);
    const trees = new Trees(positions, tree, (kept) => engine.buildOctree(kept));
    return new HostCloud(engine, positions, tree, trees, await surveyCloud(positions, tree));
  }

  private constructor(
    readonly engine: Engine,
    readonly positions: Coordinates,
    readonly tree: Octree,
    private readonly trees: Trees<Octree>,
    readonly survey: Survey,
  ) {}

  async cluster(kept: Coordinates, options: Clustering): Promise<Clusters> {
    return this.engine.cluster(await this.trees.of(kept), options);
  }

  async findNormals(usable: Coordinates, signal: AbortSignal): Promise<void> {
    const options = { k: NORMAL_NEIGHBORS, signal };
    this.normals ??= (await this.engine.normals(await this.trees.of(usable), options)).normals;
  }

  paint({ by, colors }: Coloring, labels: Uint32Array, selected: number): Uint32Array {
    return labels.map((label, point) => {
      let color = colors[point];
      if (by === "normal") color = normalColor(this.normals!, point);
      else if (by === "cluster" && label) color = labelColor(label);
      return selected && label !== selected ? halved(color) : color;
    });
  }
}
