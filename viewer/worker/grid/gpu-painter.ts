import type { GpuEngine, GpuGrid } from "vicinal/gpu";
import { LABEL_COLORS, SCALE_COLORS } from "../../palettes.js";
import type { Patch } from "../../protocol.js";
import { PAINTINGS } from "../../job/views.js";
import { bufferOf } from "../buffers.js";
import { takeFrame } from "../frame.js";
import paintCode from "./paint.wgsl";
import type { Layers, Painter } from "./painter.js";

const FORMAT = "rgba8unorm";

/** Draws results straight from the GPU. Only single numbers come back. */
export class GpuPainter implements Painter<GpuGrid> {
  private readonly device: GPUDevice;
  private readonly context = new OffscreenCanvas(1, 1).getContext("webgpu")!;
  private readonly palette: GPUBuffer;
  private readonly painting: GPURenderPipeline;

  constructor(engine: GpuEngine) {
    const device = (this.device = engine.device);
    this.context.configure({ device, format: FORMAT });
    this.palette = bufferOf(device, Uint32Array.of(...LABEL_COLORS, ...SCALE_COLORS));
    const module = device.createShaderModule({ code: paintCode });
    const fragment = { module, targets: [{ format: FORMAT } as const] };
    this.painting = device.createRenderPipeline({ layout: "auto", vertex: { module }, fragment });
  }

  /** A handle's buffer may be longer than its cells. */
  private cellsOf({ buffer, shape }: GpuGrid): GPUBufferBinding {
    return { buffer, size: shape.reduce((bytes, size) => bytes * size, 4) };
  }

  paint(
    { painting, labels, field, peak }: Layers<GpuGrid>,
    { origin, across, down, width, height, edge }: Patch,
    greys: Uint8ClampedArray<ArrayBuffer>,
    lit: number[],
  ): ImageBitmap {
    const mode = PAINTINGS.indexOf(painting);
    const picture = Uint32Array.of(origin, across, down, width, height, edge, mode, lit.length, 0);
    new Float32Array(picture.buffer)[picture.length - 1] = peak;
    const inputs = [picture, greys, Uint32Array.from([...lit, 0])].map((values) =>
      bufferOf(this.device, values),
    );

    const canvas = Object.assign(this.context.canvas as OffscreenCanvas, { width, height });
    const target = this.context.getCurrentTexture().createView();
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target, loadOp: "clear", storeOp: "store" }],
    });
    const whole = [...inputs, this.palette].map((buffer) => ({ buffer }));
    const resources = [...whole, this.cellsOf(labels), this.cellsOf(field)];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const layout = this.painting.getBindGroupLayout(0);
    pass.setPipeline(this.painting);
    pass.setBindGroup(0, this.device.createBindGroup({ layout, entries }));
    pass.draw(3);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
    for (const buffer of inputs) buffer.destroy();
    return takeFrame(canvas);
  }

  async valueAt({ buffer, dtype }: GpuGrid, cell: number): Promise<number> {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const staging = this.device.createBuffer({ size: 4, usage });
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 4 * cell, staging, 0, 4);
    this.device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const [value] = new (dtype === "float32" ? Float32Array : Uint32Array)(
      staging.getMappedRange(),
    );
    staging.destroy();
    return value;
  }
}
