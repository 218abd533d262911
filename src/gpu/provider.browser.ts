import { VicinalError } from "../core/errors.js";

export async function requestAdapter(): Promise<GPUAdapter | null> {
  const gpu: GPU | undefined = globalThis.navigator?.gpu;
  if (!gpu) {
    throw new VicinalError(
      "no-gpu",
      "this page has no WebGPU: serve it over HTTPS to a browser that has, or use openCpu",
    );
  }
  return gpu.requestAdapter({ powerPreference: "high-performance" });
}
