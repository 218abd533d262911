import { VicinalError } from "../core/errors.js";

/** Dawn blurs timestamps as a browser must, which would hide passes of a few microseconds. */
const EXACT_TIMES = "timestamp_quantization";

/** SwiftShader compiles ten times as fast when workgroup memory is zeroed by a loop instead. */
const DRIVER_ZEROING = "use_vulkan_zero_initialize_workgroup_memory_extension";

/** Dawn aborts the process if one of these is garbage-collected while a device lives. */
const instances = new Map<string, GPU>();

async function adapterWithout(...toggles: string[]): Promise<GPUAdapter | null> {
  const dawn = await import("webgpu").catch((cause: unknown) => {
    throw new VicinalError(
      "no-gpu",
      "the optional package webgpu did not load: run `npm install webgpu`, or use the CPU",
      { cause },
    );
  });
  const flag = `disable-dawn-features=${toggles.join(",")}`;
  if (!instances.has(flag)) instances.set(flag, dawn.create([flag]));
  return instances.get(flag)!.requestAdapter({ powerPreference: "high-performance" });
}

export async function requestAdapter(): Promise<GPUAdapter | null> {
  const adapter = await adapterWithout(EXACT_TIMES);
  return adapter?.info.isFallbackAdapter ? adapterWithout(EXACT_TIMES, DRIVER_ZEROING) : adapter;
}
