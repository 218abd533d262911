import { VicinalError } from "../core/errors.js";

/**
 * By default Dawn coarsens timestamps as browsers must, which would hide passes of a few
 * microseconds.
 */
const EXACT_TIMES = "timestamp_quantization";

/** SwiftShader compiles ten times as fast when workgroup memory is zeroed by a loop instead. */
const DRIVER_ZEROING = "use_vulkan_zero_initialize_workgroup_memory_extension";

/** Dawn aborts the process if one of these is garbage-collected while a device lives. */
const instances = new Map<string, GPU>();

/** What the binaries of the `webgpu` package require of each operating system. */
const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "it needs macOS 26, or on macOS 15 its release 0.4.0",
  linux: "it needs glibc 2.34 and the C++ library of GCC 12, as in Ubuntu 22.04 and Debian 12",
  win32: "it needs Microsoft's Visual C++ Redistributable",
};

function refuseUnloaded(cause: NodeJS.ErrnoException): never {
  const needs = NEEDS[process.platform] ?? "it has no binary for this system";
  throw new VicinalError(
    "no-gpu",
    cause.code === "ERR_MODULE_NOT_FOUND"
      ? "the optional package webgpu is missing: run `npm install webgpu`, or use the CPU"
      : `the package webgpu did not load (${cause.message.split("\n")[0]}): ${needs}; or use the CPU`,
    { cause },
  );
}

async function adapterWithout(...toggles: string[]): Promise<GPUAdapter | null> {
  const dawn = await import("webgpu").catch(refuseUnloaded);
  const flag = `disable-dawn-features=${toggles.join(",")}`;
  if (!instances.has(flag)) instances.set(flag, dawn.create([flag]));
  return instances.get(flag)!.requestAdapter({ powerPreference: "high-performance" });
}

export async function requestAdapter(): Promise<GPUAdapter | null> {
  const adapter = await adapterWithout(EXACT_TIMES);
  return adapter?.info.isFallbackAdapter ? adapterWithout(EXACT_TIMES, DRIVER_ZEROING) : adapter;
}
