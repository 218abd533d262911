// The worker: one file, one engine. The page ends it to let go of both.
import { expose, proxy, type ProxyMarked } from "comlink";
import { openCpu } from "vicinal";
import { type GpuEngine, openGpu } from "vicinal/gpu";
import type { EngineChoice, Reading, Source } from "../protocol.js";
import { CloudSession } from "./cloud-session.js";
import { GpuStore } from "./gpu-store.js";
import { GridSession } from "./grid-session.js";
import { HostStore } from "./host-store.js";
import { surveyLevels } from "./levels.js";
import { makeSample, readSource } from "./reading.js";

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
  if ("positions" in file) return proxy(await CloudSession.open(engine, file));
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
