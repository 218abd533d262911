// The worker: one file, one engine. The page ends it to let go of both.
import { expose, proxy, type ProxyMarked } from "comlink";
import { type Coordinates, type Engine, openCpu } from "vicinal";
import { type GpuEngine, openGpu } from "vicinal/gpu";
import type { EngineChoice, Reading, Source } from "../protocol.js";
import { CloudSession } from "./cloud-session.js";
import type { CloudStore } from "./cloud-store.js";
import { GpuStore } from "./gpu-store.js";
import { GridSession } from "./grid-session.js";
import { HostCloud } from "./host-cloud.js";
import { HostStore } from "./host-store.js";
import { surveyLevels } from "./levels.js";
import { makeSample, readSource } from "./reading.js";

async function openCloud(
  engine: Engine,
  gpu: GpuEngine | undefined,
  positions: Coordinates,
): Promise<CloudStore> {
  if (gpu) {
    const { GpuCloud } = await import("./gpu-cloud.js");
    if (GpuCloud.fits(gpu, positions)) return GpuCloud.open(gpu, positions);
  }
  return HostCloud.open(engine, positions);
}

async function open(
  source: Source,
  reading: Reading,
  { backend, threads }: EngineChoice,
): Promise<(GridSession<unknown> | CloudSession) & ProxyMarked> {
  const [file, gpu] = await Promise.all([
    readSource(source, reading),
    backend === "gpu" ? openGpu().catch((): GpuEngine | undefined => undefined) : undefined,
  ]);
  const engine = gpu ?? (await openCpu({ threads }));
  if ("positions" in file) {
    return proxy(new CloudSession(await openCloud(engine, gpu, file.positions), file));
  }
  const { levels, greys } = surveyLevels(file);
  const store =
    gpu && GpuStore.fits(gpu, file)
      ? await GpuStore.open(gpu, file, greys)
      : new HostStore(engine, file, greys);
  return proxy(new GridSession<unknown>(store, file, levels));
}

const calls = { open, makeSample };

export type WorkerCalls = typeof calls;

expose(calls);
