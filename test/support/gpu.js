// Devices for the GPU tests. Without an adapter they fail: they are never skipped.
import { requestAdapter } from "#webgpu";
import { openGpu } from "vicinal/gpu";

/** A device with WebGPU's default limits, as the weakest browser gives. */
export async function defaultDevice() {
  const adapter = await requestAdapter();
  if (!adapter) throw new Error("WebGPU has no adapter: run the tests with `npm test`");
  return adapter.requestDevice();
}

let shared;
/** A device compiles a shader once, for as long as some engine holds it. */
const engines = [];

/** An engine on a default device that reports lower limits still, so that small inputs are split. */
export async function openLimitedGpu(lowered = {}) {
  const [device, defaults] = await (shared ??= defaultDevice().then((made) => [made, made.limits]));
  const limits = {};
  for (const name in defaults) limits[name] = lowered[name] ?? defaults[name];
  Object.defineProperty(device, "limits", { value: limits, configurable: true });
  const opening = openGpu({ device });
  engines.push(await opening);
  return opening;
}

/** A result with each of its handles downloaded. */
export async function downloaded(gpu, result) {
  if (typeof result !== "object" || ArrayBuffer.isView(result)) return result;
  if (result.dispose) return gpu.download(result).then((data) => data.positions ?? data);
  const parts = {};
  for (const [name, part] of Object.entries(result)) parts[name] = await downloaded(gpu, part);
  return parts;
}

export function disposeAll(result) {
  for (const part of [result, ...Object.values(result)]) part?.dispose?.();
}

/** Calls `note(args)` whenever a method of all objects like `sample` is called, during one test. */
export function watch(context, sample, method, note) {
  const prototype = Object.getPrototypeOf(sample);
  const original = prototype[method];
  prototype[method] = function (...args) {
    note(args);
    return original.apply(this, args);
  };
  context.after(() => (prototype[method] = original));
}
