// Devices for the GPU tests. Without an adapter they fail: they are never skipped.
import { requestAdapter } from "#webgpu";
import { openGpu } from "vicinal/gpu";

/** A device with WebGPU's default limits, as the weakest browser gives. */
export async function defaultDevice() {
  const adapter = await requestAdapter();
  if (!adapter) throw new Error("WebGPU has no adapter: run the tests with `npm test`");
  return adapter.requestDevice();
}

/** An engine on a default device that reports lower limits still, so that small inputs are split. */
export async function openLimitedGpu(lowered = {}) {
  const device = await defaultDevice();
  const limits = {};
  for (const name in device.limits) limits[name] = lowered[name] ?? device.limits[name];
  Object.defineProperty(device, "limits", { value: limits });
  return openGpu({ device });
}
