import type { Clusters, Coordinates, Engine, EngineInfo, Octree } from "vicinal";
import { greyColor, halved, labelColor, scaleColor } from "../palettes.js";
import type { CloudSettings, Coloring } from "../protocol.js";
import { type CloudStore, NOISE_COLOR, NORMAL_NEIGHBORS } from "./cloud-store.js";
import { heightOf, type Survey, surveyCloud } from "./cloud-survey.js";

/** Red, green and blue for x, y and z. A normal and its opposite look alike, as they should. */
function normalColor(normals: Float32Array, point: number): number {
  const part = (axis: number): number => (255 * Math.abs(normals[3 * point + axis])) << (8 * axis);
  return Number.isNaN(normals[3 * point])
    ? NOISE_COLOR
    : greyColor(0) | part(0) | part(1) | part(2);
}

/** Results in host arrays. `paint` is the twin of color-points.wgsl. */
export class HostCloud implements CloudStore {
  readonly info: EngineInfo;
  private last: Clusters;
  private normals?: Promise<{ normals: Float32Array }>;

  static async open(engine: Engine, positions: Coordinates): Promise<HostCloud> {
    const tree = await engine.buildOctree(positions);
    return new HostCloud(engine, positions, tree, await surveyCloud(positions, tree));
  }

  private constructor(
    private readonly engine: Engine,
    private readonly positions: Coordinates,
    readonly tree: Octree,
    readonly survey: Survey,
  ) {
    this.info = engine.info;
    this.last = { labels: new Uint32Array(tree.size), count: 0 };
  }

  async cluster(settings: CloudSettings, signal: AbortSignal): Promise<number> {
    this.last = await this.engine.cluster(this.tree, { ...settings, signal });
    return this.last.count;
  }

  async clusters(): Promise<Clusters> {
    return this.last;
  }

  private async colorer(coloring: Coloring): Promise<(point: number, label: number) => number> {
    if (coloring === "normal") {
      this.normals ??= this.engine.normals(this.tree, { k: NORMAL_NEIGHBORS });
      const { normals } = await this.normals;
      return (point) => normalColor(normals, point);
    }
    return coloring === "height"
      ? (point) => scaleColor(heightOf(this.positions, point, this.survey))
      : (_, label) => (label ? labelColor(label) : NOISE_COLOR);
  }

  async paint(coloring: Coloring, selected: number): Promise<Uint32Array> {
    const colorOf = await this.colorer(coloring);
    return this.last.labels.map((label, point) =>
      selected && label !== selected ? halved(colorOf(point, label)) : colorOf(point, label),
    );
  }
}
