// Devices for the GPU tests. Without an adapter they fail: they are never skipped.
import { openGpu } from "vicinal/gpu";

let dawn;

/** A device with WebGPU's default limits, as the weakest browser gives. */
export async function defaultDevice() {
  dawn ??= (await import("webgpu")).create([]);
  const adapter = await dawn.requestAdapter({ powerPreference: "high-performance" });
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
