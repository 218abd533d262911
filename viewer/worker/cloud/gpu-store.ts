import { NORMAL_NEIGHBORS } from "#internal/ops/normals/step.js";
import type { Clusters, Coordinates } from "vicinal";
import type { GpuArray, GpuEngine, GpuOctree } from "vicinal/gpu";
import { LABEL_COLORS } from "../../palettes.js";
import { bufferOf } from "../buffers.js";
import colorCode from "./color-points.wgsl";
import { CloudSprites } from "./sprites.js";
import { type CloudStore, type Clustering, type Coloring, NOISE_COLOR } from "./store.js";
import { centred, type Survey, surveyCloud } from "./survey.js";
import { Trees } from "./trees.js";

const COLORINGS = ["cluster", "colors", "normal"];
const GROUP_SIZE = 64;

async function treeOf(engine: GpuEngine, positions: Coordinates): Promise<GpuOctree> {
  const points = await engine.uploadPoints(positions);
  return engine.buildOctree(points).finally(() => points.dispose());
}

/** Colours and draws the points on the GPU, where the trees and the normals stay. */
export class GpuCloud implements CloudStore {
  private readonly coloring: GPUComputePipeline;
  private readonly palette: GPUBuffer;
  private readonly trees: Trees<GpuOctree>;
  private readonly uploads: Record<string, { values: Uint32Array; buffer: GPUBuffer }> = {};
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
    readonly positions: Coordinates,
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

  async cluster(kept: Coordinates, options: Clustering): Promise<Clusters> {
    const { labels, count } = await this.engine.cluster(await this.trees.of(kept), options);
    const onHost = await this.engine.download(labels).finally(() => labels.dispose());
    return { labels: onHost as Uint32Array, count };
  }

  async findNormals(usable: Coordinates, signal: AbortSignal): Promise<void> {
    const options = { k: NORMAL_NEIGHBORS, signal };
    this.normals ??= (await this.engine.normals(await this.trees.of(usable), options)).normals;
  }

  /** Uploads the values, unless they are the last ones of that name. */
  private bufferFor(name: "labels" | "colors", values: Uint32Array): GPUBufferBinding {
    if (this.uploads[name]?.values !== values) {
      this.uploads[name]?.buffer.destroy();
      // The page's GPU engine gives no shared arrays.
      const buffer = bufferOf(this.engine.device, values as Uint32Array<ArrayBuffer>);
      this.uploads[name] = { values, buffer };
    }
    return { buffer: this.uploads[name].buffer };
  }

  paint(coloring: Coloring, labels: Uint32Array, selected: number): undefined {
    const { device } = this.engine;
    // A handle's buffer may be longer than its values.
    const field =
      coloring.by === "normal"
        ? { buffer: this.normals!.buffer, size: 12 * this.tree.size }
        : this.bufferFor("colors", coloring.colors);
    const words = Uint32Array.of(COLORINGS.indexOf(coloring.by), selected, NOISE_COLOR);
    const picture = bufferOf(device, words);
    const inputs = [
      { buffer: picture },
      { buffer: this.palette },
      this.bufferFor("labels", labels),
      field,
    ];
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
