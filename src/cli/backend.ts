// Which engine a job runs on. Each engine starts once, when it is first needed.
import { availableParallelism } from "node:os";
import { type Engine, openCpu } from "vicinal";
import { isRefusal } from "./failure.js";

/** Starting a GPU takes 0.5 s, and compiling a job's shaders about 0.3 s. */
const GPU_START_SECONDS = 0.8;

/** The low end of what was measured to and from a GPU. Its own work hardly counts beside this. */
const GPU_BYTES_A_SECOND = 5e9;

/** For each cell or point: nanoseconds on one CPU thread, and bytes to and from a GPU. */
const COSTS = {
  label: { nanoseconds: 3, bytes: 5 },
  distance: { nanoseconds: 10, bytes: 5 },
  nearest: { nanoseconds: 2000, bytes: 140 },
  cluster: { nanoseconds: 1000, bytes: 16 },
  downsample: { nanoseconds: 100, bytes: 28 },
};

export type JobKind = keyof typeof COSTS;

export interface BackendFlags {
  backend: "auto" | "cpu" | "gpu";
  threads?: number;
}

export async function openGpu(): Promise<Engine> {
  return (await import("vicinal/gpu")).openGpu();
}

/** The seconds that a running GPU saves on a job; negative where it loses. */
function secondsSaved(kind: JobKind, items: number, threads: number): number {
  const { nanoseconds, bytes } = COSTS[kind];
  return items * ((nanoseconds * 1e-9) / threads - bytes / GPU_BYTES_A_SECOND);
}

async function openHardwareGpu(): Promise<Engine | undefined> {
  try {
    const gpu = await openGpu();
    if (gpu.info.backend === "gpu" && !gpu.info.software) return gpu;
    gpu.dispose();
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  return undefined;
}

export class Engines {
  private cpu?: Promise<Engine>;
  private gpu?: Promise<Engine | undefined>;

  private constructor(private readonly flags: BackendFlags) {}

  /** A GPU that was asked for by name opens at once, so that its absence is reported once. */
  static async open(flags: BackendFlags): Promise<Engines> {
    const engines = new Engines(flags);
    if (flags.backend === "gpu") await (engines.gpu = openGpu());
    return engines;
  }

  /** `jobs` counts this job and those still to come, which are taken to be like it. */
  async choose(kind: JobKind, items: number, jobs: number): Promise<Engine> {
    const { backend, threads } = this.flags;
    const saved = secondsSaved(kind, items, threads ?? availableParallelism());
    if (backend === "auto" && saved * jobs > GPU_START_SECONDS) this.gpu ??= openHardwareGpu();
    const gpu = backend === "gpu" || saved > 0 ? await this.gpu : undefined;
    return gpu ?? (this.cpu ??= openCpu({ threads }));
  }

  async dispose(): Promise<void> {
    for (const opened of await Promise.allSettled([this.cpu, this.gpu])) {
      if (opened.status === "fulfilled") opened.value?.dispose();
    }
  }
}
