import { requestAdapter } from "#webgpu";
import type { GpuInfo } from "../core/engine.js";
import { GPU_VALIDATION, VicinalError } from "../core/errors.js";

/** The limits that decide how work is split. WebGPU grants only its defaults unless asked. */
const LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxComputeWorkgroupStorageSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
] as const;

function limitsOf({ limits }: GPUAdapter | GPUDevice): GpuInfo["limits"] {
  return Object.fromEntries(LIMITS.map((name) => [name, limits[name]])) as GpuInfo["limits"];
}

export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  if (!adapter) {
    throw new VicinalError(
      "no-gpu",
      "WebGPU found no adapter: install a GPU driver (see `vicinal doctor`), or use the CPU",
    );
  }
  const requiredFeatures = (["timestamp-query"] as const).filter((name) =>
    adapter.features.has(name),
  );
  try {
    return await adapter.requestDevice({ requiredFeatures, requiredLimits: limitsOf(adapter) });
  } catch (cause) {
    throw new VicinalError("no-gpu", `the adapter gave no device (${cause}): use the CPU`, {
      cause,
    });
  }
}

export function describeDevice(device: GPUDevice): GpuInfo {
  const { vendor, architecture, device: model, isFallbackAdapter } = device.adapterInfo;
  const name = model || `${vendor} ${architecture}`.trim() || "unnamed adapter";
  return {
    backend: "gpu",
    name,
    software: isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(`${architecture} ${name}`),
    features: [...device.features].sort(),
    limits: limitsOf(device),
  };
}

/**
 * Runs `work` and reports the errors that WebGPU would otherwise swallow, leaving zeros.
 * `work` is synchronous, so the scopes never catch the errors of a device's other users.
 */
export function watchErrors<T>(
  device: GPUDevice,
  work: () => T,
): [T, Promise<VicinalError | undefined>] {
  device.pushErrorScope("out-of-memory");
  device.pushErrorScope("validation");
  let value: T;
  let scopes: Promise<GPUError | null>[];
  try {
    value = work();
  } finally {
    scopes = [device.popErrorScope(), device.popErrorScope()];
  }
  const failure = Promise.all(scopes).then(([validation, memory]) => {
    if (memory) {
      return new VicinalError(
        "too-large",
        "the GPU is out of memory: work in parts, or use the CPU",
      );
    }
    return validation ? validationError(validation.message) : undefined;
  }, deviceLost);
  return [value, failure];
}

function validationError(message: string): VicinalError {
  return new VicinalError(
    "invalid-input",
    `WebGPU refused the work; check that each buffer is alive and on this device: ${message}`,
    { cause: Object.assign(new Error(message), { name: GPU_VALIDATION }) },
  );
}

export function deviceLost(cause: unknown): VicinalError {
  return new VicinalError("device-lost", `the GPU device was lost (${cause}): open a new engine`, {
    cause,
  });
}
