/** Takes what was drawn off a WebGPU canvas. Firefox then forgets the canvas's configuration. */
export function takeFrame(canvas: OffscreenCanvas): ImageBitmap {
  const context = canvas.getContext("webgpu")!;
  const configuration = context.getConfiguration()!;
  const frame = canvas.transferToImageBitmap();
  context.configure(configuration);
  return frame;
}
