// The worker: one file, one engine. The page ends it to let go of both.
import { expose, proxy, type ProxyMarked } from "comlink";
import { isEngineFailure, openCpu } from "vicinal";
import { type GpuEngine, openGpu } from "vicinal/gpu";
import type { ChosenFiles, EngineChoice, Reading } from "../protocol.js";
import { sendRefusalsWhole } from "../refusals.js";
import { HostCloud } from "./cloud/host-store.js";
import { CloudSession } from "./cloud/session.js";
import { GridSession } from "./grid/session.js";
import { makeSample, type ReadFile, readSource } from "./reading.js";

type AnySession = GridSession | CloudSession;

/** Resolves to `undefined` for a cloud that the GPU cannot draw. */
async function openOnGpu(
  gpu: GpuEngine,
  { file, reading }: ReadFile,
): Promise<AnySession | undefined> {
  if (!("positions" in file)) return GridSession.open(gpu, { file, reading });
  const { GpuCloud } = await import("./cloud/gpu-store.js");
  if (!GpuCloud.fits(gpu, file.positions)) return undefined;
  return new CloudSession(await GpuCloud.open(gpu, file.positions), { file, reading });
}

async function openOnCpu({ file, reading }: ReadFile, threads?: number): Promise<AnySession> {
  const cpu = await openCpu({ threads, shared: true });
  return "positions" in file
    ? new CloudSession(await HostCloud.open(cpu, file.positions), { file, reading })
    : GridSession.open(cpu, { file, reading });
}

/** The CPU takes a file that the GPU cannot. `onLost` is told if the GPU is lost later. */
async function open(
  source: ChosenFiles,
  reading: Reading,
  { backend, threads }: EngineChoice,
  onLost: () => void,
): Promise<AnySession & ProxyMarked> {
  const [read, gpu] = await Promise.all([
    readSource(source, reading),
    backend === "gpu" ? openGpu().catch((): GpuEngine | undefined => undefined) : undefined,
  ]);
  const session =
    gpu &&
    (await openOnGpu(gpu, read).catch((error: unknown) => {
      if (!isEngineFailure(error)) throw error;
    }));
  if (session) void gpu.device.lost.then(() => onLost());
  else gpu?.dispose();
  return proxy(session || (await openOnCpu(read, threads)));
}

const calls = { open, makeSample };

export type WorkerCalls = typeof calls;

sendRefusalsWhole();
expose(calls);
