import { transfer } from "comlink";
import type { Clusters, Engine, Octree } from "vicinal";
import { type CloudFile, clusterColumns, encodeCloud, type TableColumns } from "vicinal/io";
import { greyColor, halved, labelColor, scaleColor } from "../palettes.js";
import type { CloudFacts, CloudSettings, Coloring, Neighborhood, Run } from "../protocol.js";
import { type Survey, surveyCloud } from "./cloud-survey.js";
import { Session } from "./session.js";

const NOISE_COLOR = greyColor(110);
const NORMAL_NEIGHBORS = 16;

/** Red, green and blue for x, y and z. A normal and its opposite look alike, as they should. */
function normalColor(normals: Float32Array, point: number): number {
  const part = (axis: number): number => (255 * Math.abs(normals[3 * point + axis])) << (8 * axis);
  return Number.isNaN(normals[3 * point])
    ? NOISE_COLOR
    : greyColor(0) | part(0) | part(1) | part(2);
}

export class CloudSession extends Session {
  readonly facts: CloudFacts;
  private clusters: Clusters;
  private normals?: Promise<{ normals: Float32Array }>;

  static async open(engine: Engine, file: CloudFile): Promise<CloudSession> {
    const tree = await engine.buildOctree(file.positions);
    return new CloudSession(engine, file, tree, await surveyCloud(file.positions, tree));
  }

  private constructor(
    private readonly engine: Engine,
    private readonly file: CloudFile,
    private readonly tree: Octree,
    private readonly survey: Survey,
  ) {
    super();
    const { format, notes = [] } = file.meta;
    this.facts = { kind: "cloud", engine: engine.info, format, notes, size: tree.size, ...survey };
    this.clusters = { labels: new Uint32Array(tree.size), count: 0 };
  }

  /** Relative to the centre. */
  positions(): Float32Array {
    const { positions } = this.file;
    const centred = new Float32Array(positions.length);
    for (let at = 0; at < centred.length; at++) {
      centred[at] = positions[at] - this.survey.centre[at % 3];
    }
    return transfer(centred, [centred.buffer]);
  }

  update(settings: CloudSettings): Promise<Run | undefined> {
    return this.newest.run(async (signal) => {
      const start = performance.now();
      this.clusters = await this.engine.cluster(this.tree, { ...settings, signal });
      return { count: this.clusters.count, milliseconds: performance.now() - start };
    });
  }

  private async colorer(view: Coloring): Promise<(point: number) => number> {
    if (view === "normal") {
      const { normals } = await (this.normals ??= this.engine.normals(this.tree, {
        k: NORMAL_NEIGHBORS,
      }));
      return (point) => normalColor(normals, point);
    }
    const [{ labels }, { positions }] = [this.clusters, this.file];
    const [low, high] = this.survey.heights;
    return view === "height"
      ? (point) => scaleColor((positions[3 * point + 2] - low) / (high - low || 1))
      : (point) => (labels[point] ? labelColor(labels[point]) : NOISE_COLOR);
  }

  /** RGBA for each point. All but the `selected` cluster is dimmed, unless that is 0. */
  async paint(view: Coloring, selected: number): Promise<Uint8Array> {
    const colorOf = await this.colorer(view);
    const colors = this.clusters.labels.map((label, point) =>
      selected && label !== selected ? halved(colorOf(point)) : colorOf(point),
    );
    return transfer(new Uint8Array(colors.buffer), [colors.buffer]);
  }

  labelOf(point: number): number {
    return this.clusters.labels[point];
  }

  async neighborsOf(point: number, radius: number): Promise<Neighborhood> {
    const position = this.file.positions.slice(3 * point, 3 * point + 3);
    const found = await this.tree.within(position, { radius, sorted: false, distances: false });
    const indices = found.indices.filter((index) => index !== point);
    return { position: [...position], label: this.labelOf(point), indices };
  }

  protected async measure(): Promise<TableColumns> {
    return clusterColumns(this.clusters, this.file.positions);
  }

  protected encode(format: string): Promise<Uint8Array<ArrayBuffer>> {
    const attributes = { ...this.file.attributes, cluster: this.clusters.labels };
    return encodeCloud({ ...this.file, attributes }, { format });
  }
}
