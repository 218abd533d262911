import type { Clusters, Coordinates } from "vicinal";
import type { GpuArray, GpuEngine, GpuOctree } from "vicinal/gpu";
import { LABEL_COLORS } from "../../palettes.js";
import { bufferOf } from "../buffers.js";
import colorCode from "./color-points.wgsl";
import { CloudSprites } from "./sprites.js";
import { type CloudStore, type Clustering, type Coloring } from "./store.js";
import { NOISE_COLOR, NORMAL_NEIGHBORS } from "./store.js";
import { centred, type Survey, surveyCloud } from "./survey.js";
import { Trees } from "./trees.js";

const COLORINGS = ["cluster", "colors", "normal"];
const GROUP_SIZE = 64;

async function treeOf(engine: GpuEngine, positions: Coordinates): Promise<GpuOctree> {
  const points = await engine.uploadPoints(positions);
  return engine.buildOctree(points).finally(() => points.dispose());
}

/** Results that stay on the GPU, from where they are drawn. The labels come back for the table. */
export class GpuCloud implements CloudStore {
  private readonly coloring: GPUComputePipeline;
  private readonly palette: GPUBuffer;
  private readonly trees: Trees<GpuOctree>;
  private last?: Clusters<GpuArray> & { onHost?: Promise<Clusters> };
  private given?: { colors: Uint32Array; buffer: GPUBuffer };
  private normals?: GpuArray;

  /** The colours need a texel a point. The tree has limits of its own, and refuses. */
  static fits({ device }: GpuEngine, { length }: Coordinates): boolean {
    return length / 3 <= device.limits.maxTextureDimension2D ** 2;
  }

  static async open(engine: GpuEngine, positions: Coordinates): Promise<GpuCloud> {
    const { device } = engine;
    const tree = await treeOf(engine, positions);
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
    readonly engine: GpuEngine,
    positions: Coordinates,
    readonly tree: GpuOctree,
    readonly survey: Survey,
    private readonly colors: GPUTexture,
    readonly sprites: CloudSprites,
  ) {
    const { device } = engine;
    this.trees = new Trees(positions, tree, (kept) => treeOf(engine, kept));
    const compute = { module: device.createShaderModule({ code: colorCode }) };
    this.coloring = device.createComputePipeline({ layout: "auto", compute });
    this.palette = bufferOf(device, LABEL_COLORS);
  }

  async cluster(kept: Coordinates, options: Clustering): Promise<number> {
    const clusters = await this.engine.cluster(await this.trees.of(kept), options);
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

  async findNormals(usable: Coordinates, signal: AbortSignal): Promise<void> {
    this.normals ??= (
      await this.engine.normals(await this.trees.of(usable), { k: NORMAL_NEIGHBORS, signal })
    ).normals;
  }

  private fieldFor({ by, colors }: Coloring): GPUBufferBinding {
    if (by === "normal") return { buffer: this.normals!.buffer, size: 12 * this.tree.size };
    if (this.given?.colors !== colors) {
      this.given?.buffer.destroy();
      this.given = { colors, buffer: bufferOf(this.engine.device, colors) };
    }
    return { buffer: this.given.buffer };
  }

  paint(coloring: Coloring, selected: number): undefined {
    const { device } = this.engine;
    const field = this.fieldFor(coloring);
    const words = Uint32Array.of(COLORINGS.indexOf(coloring.by), selected, NOISE_COLOR);
    const picture = bufferOf(device, words);
    // A handle's buffer may be longer than its values. Before the first run no label is looked at.
    const labels = { buffer: (this.last?.labels ?? field).buffer, size: 4 * this.tree.size };
    const inputs = [{ buffer: picture }, { buffer: this.palette }, labels, field];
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
    picture.destroy();
  }
}
