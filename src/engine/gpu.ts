import * as table from "./gpu-table.js";
import { DISPOSE } from "../core/engine.js";
import { invalid, show } from "../core/errors.js";
import { checkFlag, checkKeys, checkWhole } from "../core/options.js";
import { fillersOn } from "../cpu/runs/fill.js";
import { Cpu } from "../cpu/runtime.js";
import { GpuContext } from "../gpu/context.js";
import { requestDevice } from "../gpu/device.js";
import { HostMemory } from "../gpu/host-memory.js";
import { Gpu, type GpuCaller } from "../gpu/runtime.js";
import { type PassTime, PassTimer } from "../gpu/timer.js";
import { download, upload, uploadPoints, wrap, wrapPoints } from "../gpu/transfers.js";
import { bindTo } from "./bind.js";
import type { Anywhere, GpuEngine, GpuMemory } from "./gpu-types.js";
import type { OperationTable } from "./operations.js";

export type { GpuArray, GpuCloud, GpuGrid } from "../gpu/handles.js";
export type { PassTime } from "../gpu/timer.js";
export type { DownloadOptions, WrapOptions, WrapPointsOptions } from "../gpu/transfers.js";
export type { GpuEngine, GpuMemory, GpuMeshTree, GpuOctree } from "./gpu-types.js";
export type { GpuMesh } from "../mesh/gpu/build.js";

export interface GpuOptions {
  /** A device to share, a renderer's for example. The engine never destroys it. */
  device?: GPUDevice;
  /** Gives grids, and arrays with a value for each point, on `SharedArrayBuffer`s. */
  shared?: boolean;
  /** With `shared`: the CPU threads that prepare and fill large results. The default is all cores. */
  threads?: number;
}

async function profile<T>(
  context: GpuContext,
  work: () => Promise<T>,
): Promise<{ result: T; passes: PassTime[] }> {
  if (!context.device.features.has("timestamp-query")) {
    throw invalid("this device cannot time passes: request it with the feature timestamp-query");
  }
  if (context.timer) throw invalid("a profile is already being taken: wait for it to finish");
  const timer = (context.timer = new PassTimer(context.device));
  try {
    return { result: await work(), passes: await timer.read() };
  } finally {
    context.timer = undefined;
    timer.destroy();
  }
}

/** Opens an engine on WebGPU. Rejects with `no-gpu` where there is no adapter. */
export async function openGpu(options?: GpuOptions): Promise<GpuEngine> {
  const { device, shared, threads } = checkKeys("openGpu", options, [
    "device",
    "shared",
    "threads",
  ]);
  if (device !== undefined && typeof device?.createComputePipeline !== "function") {
    throw invalid(`device must be a GPUDevice, but is ${show(device)}`);
  }
  if (threads !== undefined) checkWhole("threads", threads, 1);
  const cpu = checkFlag("shared", shared) ? new Cpu(threads) : undefined;
  const host = new HostMemory(cpu && fillersOn(cpu));
  const context = new GpuContext(device ?? (await requestDevice()), device === undefined, host);
  const dispose = (): void => {
    context.dispose();
    cpu?.dispose();
  };
  const calls = {
    ...(table satisfies OperationTable<GpuCaller, Anywhere>),
    upload,
    uploadPoints,
    download,
  };
  return {
    ...(bindTo(new Gpu(context), calls) as Pick<GpuEngine, keyof typeof calls>),
    info: context.info,
    device: context.device,
    get memory(): GpuMemory {
      const { pool, scratchBytes } = context;
      return { allocations: pool.allocations, bytes: pool.bytes, scratchBytes };
    },
    wrap: wrap.bind(undefined, context),
    wrapPoints: wrapPoints.bind(undefined, context),
    profile: (work) => profile(context, work),
    dispose,
    [DISPOSE]: dispose,
  };
}
