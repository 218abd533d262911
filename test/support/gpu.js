// Devices for the GPU tests. Without an adapter they fail: they are never skipped.
import assert from "node:assert/strict";
import { requestAdapter } from "#webgpu";
import { openWithLimits } from "../../bench/limits.js";
import { checkBounds } from "./bounds.js";
import { pauseBetweenPolls } from "./polling.js";
import { logShaders } from "./shader-log.js";

if (process.env.VICINAL_BOUNDS) checkBounds(await requestAdapter());

if (process.env.VICINAL_SHADERS) await logShaders(await testAdapter(), process.env.VICINAL_SHADERS);

export async function testAdapter() {
  const adapter = await requestAdapter();
  if (!adapter) throw new Error("WebGPU has no adapter: run the tests with `npm test`");
  if (adapter.info.isFallbackAdapter) pauseBetweenPolls();
  return adapter;
}

/** A new device with WebGPU's default limits, as the weakest browser gives. */
export async function defaultDevice() {
  return (await testAdapter()).requestDevice();
}

/** A device compiles a shader once for all its engines, for as long as the pipeline is held. */
const pipelines = [];

function holdPipelines(device) {
  const compile = device.createComputePipelineAsync.bind(device);
  device.createComputePipelineAsync = (descriptor) => {
    pipelines.push(compile(descriptor));
    return pipelines.at(-1);
  };
  return device;
}

let shared;

/** The device with default limits that the tests of one process share. */
export function sharedDevice() {
  return (shared ??= defaultDevice().then(holdPipelines));
}

/** An engine on the shared device, which reports `lowered` limits so that small inputs are split. */
export async function openLimitedGpu(lowered = {}) {
  const gpu = await openWithLimits(await sharedDevice(), lowered);
  for (const name in lowered) assert.equal(gpu.info.limits[name], lowered[name]);
  return gpu;
}

/** During one test, code that opens a device of its own gets the shared one, and its shaders. */
export async function lendSharedDevice(context) {
  const device = await sharedDevice();
  replace(context, await testAdapter(), "requestDevice", () => async () => device);
  replace(context, device, "destroy", () => () => {});
}

export const isHandle = (value) => Boolean(value?.buffer && value.dispose);

/** A result with each of its handles downloaded. */
export async function downloaded(gpu, result) {
  if (typeof result !== "object" || ArrayBuffer.isView(result)) return result;
  if (isHandle(result)) return gpu.download(result).then((data) => data.positions ?? data);
  const parts = Array.isArray(result) ? [] : {};
  for (const [name, part] of Object.entries(result)) parts[name] = await downloaded(gpu, part);
  return parts;
}

/** Disposes a handle or a tree, or those among the parts of a result. */
export function disposeAll(result) {
  if (typeof result !== "object" || ArrayBuffer.isView(result)) return;
  if (result.dispose) result.dispose();
  else Object.values(result).forEach(disposeAll);
}

/** Replaces a method of all objects like `sample` by `wrap(original)`, during one test. */
function replace(context, sample, method, wrap) {
  const prototype = Object.getPrototypeOf(sample);
  const original = prototype[method];
  prototype[method] = wrap(original);
  context.after(() => (prototype[method] = original));
}

/** Calls `note(args)` whenever a method of all objects like `sample` is called, during one test. */
export function watch(context, sample, method, note) {
  replace(context, sample, method, (original) => {
    return function (...args) {
      note(args);
      return original.apply(this, args);
    };
  });
}
