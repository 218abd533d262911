import type { Clusters, Coordinates, EngineInfo } from "vicinal";
import type { GpuArray, GpuEngine, GpuOctree } from "vicinal/gpu";
import { LABEL_COLORS, scaleColor } from "../palettes.js";
import type { CloudSettings, Coloring } from "../protocol.js";
import { CloudSprites } from "./cloud-sprites.js";
import { type CloudStore, NOISE_COLOR, NORMAL_NEIGHBORS } from "./cloud-store.js";
import { centred, heightOf, type Survey, surveyCloud } from "./cloud-survey.js";
import colorCode from "./color-points.wgsl";

const COLORINGS = ["cluster", "height", "normal"];
const GROUP_SIZE = 64;

/** Results that stay on the GPU, from where they are drawn. The labels come back for the table. */
export class GpuCloud implements CloudStore {
  readonly info: EngineInfo;
  private readonly coloring: GPUComputePipeline;
  private readonly picture: GPUBuffer;
  private readonly palette: GPUBuffer;
  private last?: Clusters<GpuArray> & { onHost?: Promise<Clusters> };
  private heights?: GPUBuffer;
  private normals?: Promise<{ normals: GpuArray }>;

  /** The colours need a texel a point. The tree has limits of its own, and refuses. */
  static fits({ device }: GpuEngine, { length }: Coordinates): boolean {
    return length > 0 && length / 3 <= device.limits.maxTextureDimension2D ** 2;
  }

  static async open(engine: GpuEngine, positions: Coordinates): Promise<GpuCloud> {
    const { device } = engine;
    const points = await engine.uploadPoints(positions);
    const tree = await engine.buildOctree(points);
    points.dispose();
    const survey = await surveyCloud(positions, tree);
    const width = Math.min(tree.size, device.limits.maxTextureDimension2D);
    const colors = device.createTexture({
      size: [width, Math.ceil(tree.size / width)],
      format: "rgba8unorm",
      usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING,
    });
    const sprites = await CloudSprites.open(device, centred(positions, survey), colors);
    return new GpuCloud(engine, positions, tree, survey, colors, sprites);
  }

  private constructor(
    private readonly engine: GpuEngine,
    private readonly positions: Coordinates,
    readonly tree: GpuOctree,
    readonly survey: Survey,
    private readonly colors: GPUTexture,
    readonly sprites: CloudSprites,
  ) {
    const { device } = engine;
    this.info = engine.info;
    const compute = { module: device.createShaderModule({ code: colorCode }) };
    this.coloring = device.createComputePipeline({ layout: "auto", compute });
    this.picture = this.bufferOf(new Uint32Array(4), GPUBufferUsage.UNIFORM);
    this.palette = this.bufferOf(LABEL_COLORS);
  }

  private bufferOf(words: Uint32Array<ArrayBuffer>, usage = GPUBufferUsage.STORAGE): GPUBuffer {
    const { device } = this.engine;
    const size = words.byteLength;
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, words);
    return buffer;
  }

  async cluster(settings: CloudSettings, signal: AbortSignal): Promise<number> {
    const clusters = await this.engine.cluster(this.tree, { ...settings, signal });
    this.last?.labels.dispose();
    this.last = clusters;
    return clusters.count;
  }

  async clusters(): Promise<Clusters> {
    if (!this.last) return { labels: new Uint32Array(this.tree.size), count: 0 };
    const { labels, count } = this.last;
    return (this.last.onHost ??= this.engine
      .download(labels)
      .then((data) => ({ labels: data as Uint32Array, count })));
  }

  private async fieldFor(coloring: Coloring): Promise<GPUBufferBinding | undefined> {
    const { positions, survey, tree } = this;
    if (coloring === "cluster") return undefined;
    if (coloring === "height") {
      const colorOf = (_: number, at: number): number =>
        scaleColor(heightOf(positions, at, survey));
      return { buffer: (this.heights ??= this.bufferOf(new Uint32Array(tree.size).map(colorOf))) };
    }
    this.normals ??= this.engine.normals(tree, { k: NORMAL_NEIGHBORS });
    return { buffer: (await this.normals).normals.buffer, size: 12 * tree.size };
  }

  async paint(coloring: Coloring, selected: number): Promise<undefined> {
    const field = await this.fieldFor(coloring);
    if (!this.last) return;
    const { device } = this.engine;
    const words = Uint32Array.of(COLORINGS.indexOf(coloring), selected, NOISE_COLOR);
    device.queue.writeBuffer(this.picture, 0, words);
    // A handle's buffer may be longer than its values.
    const labels = { buffer: this.last.labels.buffer, size: 4 * this.tree.size };
    const inputs = [{ buffer: this.picture }, { buffer: this.palette }, labels, field ?? labels];
    const resources = [...inputs, this.colors.createView()];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const layout = this.coloring.getBindGroupLayout(0);

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.coloring);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(Math.ceil(this.colors.width / GROUP_SIZE), this.colors.height);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
}
