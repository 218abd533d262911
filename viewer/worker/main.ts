// A worker has one engine, and holds the file on show or works through many. The page ends it to let go.
import { expose, proxy, type ProxyMarked } from "comlink";
import { isEngineFailure, openCpu } from "vicinal";
import { type GpuEngine, openGpu } from "vicinal/gpu";
import type { ChosenFiles, EngineChoice, Reading } from "../protocol.js";
import { sendRefusalsWhole } from "../refusals.js";
import { HostCloud } from "./cloud/host-store.js";
import { CloudSession, inOneUnit } from "./cloud/session.js";
import { GridSession } from "./grid/session.js";
import { openLane } from "./lane.js";
import { makeSample, type ReadFile, readSource } from "./reading.js";

type AnySession = GridSession | CloudSession;

/** Resolves to `undefined` for a cloud that the GPU cannot draw. */
async function openOnGpu(
  gpu: GpuEngine,
  { file, reading, arrays }: ReadFile,
): Promise<AnySession | undefined> {
  if (!("positions" in file)) return GridSession.open(gpu, { file, reading, arrays });
  const { GpuCloud } = await import("./cloud/gpu-store.js");
  if (!GpuCloud.fits(gpu, file.positions)) return undefined;
  return new CloudSession(await GpuCloud.open(gpu, inOneUnit(file)), { file, reading });
}

async function openOnCpu(
  { file, reading, arrays }: ReadFile,
  threads?: number,
): Promise<AnySession> {
  const cpu = await openCpu({ threads, shared: true });
  return "positions" in file
    ? new CloudSession(await HostCloud.open(cpu, inOneUnit(file)), { file, reading })
    : GridSession.open(cpu, { file, reading, arrays });
}

/** The CPU takes a file that the GPU cannot. `onLost` is told if the GPU is lost later. */
async function open(
  source: ChosenFiles,
  reading: Reading,
  { backend, threads }: EngineChoice,
  onLost: () => void,
  lastChannel?: Reading["channel"],
): Promise<AnySession & ProxyMarked> {
  const [read, gpu] = await Promise.all([
    readSource(source, reading, lastChannel),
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

const calls = { open, makeSample, openLane };

export type WorkerCalls = typeof calls;

sendRefusalsWhole();
expose(calls);
