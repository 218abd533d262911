import { VicinalError } from "../core/errors.js";

export async function requestAdapter(): Promise<GPUAdapter | null> {
  const gpu: GPU | undefined = globalThis.navigator?.gpu;
  if (!gpu) {
    throw new VicinalError(
      "no-gpu",
      "there is no WebGPU here: a page needs HTTPS and a browser that has it; or use openCpu",
    );
  }
  return gpu.requestAdapter({ powerPreference: "high-performance" });
}
