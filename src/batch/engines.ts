// Which engine a job runs on. Each engine starts once, when it is first needed.
import { isEngineFailure, isVicinalError } from "../core/errors.js";
import { openCpu } from "../engine/cpu.js";
import type { GpuEngine, GpuOptions } from "../engine/gpu.js";
import type { Engine } from "../engine/operations.js";
import type { Work } from "../pipeline/step.js";
import { copyRateOf } from "./gpu-speed.js";

export type Backend = "auto" | "cpu" | "gpu";

// Measured figures, rounded.
/** An H100's shaders copy this fast, and do the work of this many CPU threads. A GPU counts by its copying. */
const H100 = { copyRate: 1.4e12, threads: 200 };
const GPU_BYTES_PER_SECOND = 6.5e9;
/** What each kind of work waits for the GPU's answers, whatever its size. */
const GPU_WAIT_SECONDS = 0.004;
/** Opening a GPU, and compiling the shaders for a grid, a flood or a cloud. */
const [GRID_START, FLOOD_START, CLOUD_START] = [0.7, 1.4, 1.7];

/**
 * For each pixel or point: nanoseconds on one CPU thread, those of them that more threads do not
 * share, and bytes to and from a GPU. Then the seconds that a GPU must save to be worth starting.
 */
const COSTS = {
  label: { nanoseconds: 2, serial: 0.9, bytes: 5, start: GRID_START },
  distance: { nanoseconds: 6, serial: 0.35, bytes: 5, start: GRID_START },
  smooth: { nanoseconds: 12, serial: 1.5, bytes: 6, start: GRID_START },
  flood: { nanoseconds: 70, serial: 5.5, bytes: 5, start: FLOOD_START },
  shapes: { nanoseconds: 32, serial: 5, bytes: 5, start: FLOOD_START },
  nearest: { nanoseconds: 750, serial: 30, bytes: 170, start: CLOUD_START },
  cluster: { nanoseconds: 260, serial: 30, bytes: 24, start: CLOUD_START },
  downsample: { nanoseconds: 70, serial: 20, bytes: 28, start: GRID_START },
  ground: { nanoseconds: 90, serial: 12, bytes: 29, start: FLOOD_START },
};

/** A cloud, unlike a grid, must fit one binding: at most this much a point. */
const POINT_BYTES = 48;

const GRID_WORK: Work[] = ["label", "distance", "smooth", "flood", "shapes"];

/** A chain's data crosses once, and its GPU starts once. */
export function costOf(work: readonly Work[]): (typeof COSTS)[Work] {
  return work
    .map((kind) => COSTS[kind])
    .reduce((a, b) => ({
      nanoseconds: a.nanoseconds + b.nanoseconds,
      serial: a.serial + b.serial,
      bytes: Math.max(a.bytes, b.bytes),
      start: Math.max(a.start, b.start),
    }));
}

export async function openGpu(options?: GpuOptions): Promise<GpuEngine> {
  return (await import("../engine/gpu.js")).openGpu(options);
}

/** The seconds that a running GPU saves on a job; negative where it loses. */
function secondsSaved(
  work: readonly Work[],
  items: number,
  threads: number,
  copyRate: number,
): number {
  const { nanoseconds, serial, bytes } = costOf(work);
  const onCpu = serial + (nanoseconds - serial) / threads;
  const onGpu = (nanoseconds / H100.threads) * (H100.copyRate / copyRate);
  const saved = items * ((onCpu - onGpu) * 1e-9 - bytes / GPU_BYTES_PER_SECOND);
  return saved - work.length * GPU_WAIT_SECONDS;
}

function canHold({ info }: Engine, work: readonly Work[], items: number): boolean {
  if (work.every((kind) => GRID_WORK.includes(kind)) || info.backend !== "gpu") return true;
  return items * POINT_BYTES < Math.min(info.limits.maxStorageBufferBindingSize, 2 ** 31) - 512;
}

/** Gives undefined if no hardware GPU opens, so that the caller falls back to the CPU. */
async function openHardwareGpu(options: GpuOptions): Promise<GpuEngine | undefined> {
  const engine = await openGpu(options).catch(() => undefined);
  return engine?.info.software ? void engine.dispose() : engine;
}

/** An error in the input or its flags, which the CPU would give too. */
function blamesInput(error: unknown): boolean {
  return isVicinalError(error) && !isEngineFailure(error);
}

export class Engines {
  private cpu?: Promise<Engine>;
  private gpu?: Promise<GpuEngine | undefined>;
  private copyRate?: Promise<number>;

  /** With a `leader`, the GPU is that one's device. */
  constructor(
    readonly backend: Backend,
    readonly threads: number,
    private readonly leader?: Engines,
  ) {}

  /**
   * Whether `auto` is now to open a GPU, which is decided before it can be measured, and so for the
   * best. `jobs` counts this job and those still to come, which are taken to be like it.
   */
  private callsForGpu(work: readonly Work[], items: number, jobs: number): boolean {
    const saved = secondsSaved(work, items, this.threads, H100.copyRate) * jobs;
    return this.backend !== "cpu" && !this.gpu && saved > costOf(work).start;
  }

  /** Starts to open the GPU if such a job will run on it. A failure is reported when the engine is asked for. */
  prepare(work: readonly Work[], items: number, jobs: number): void {
    if (work.length === 0) return;
    if (this.backend === "gpu" || this.callsForGpu(work, items, jobs))
      this.openGpu().catch(() => {});
  }

  private openGpu(): Promise<GpuEngine | undefined> {
    const open = this.backend === "gpu" ? openGpu : openHardwareGpu;
    const options = { shared: this.threads > 1, threads: this.threads };
    return (this.gpu ??=
      this.leader?.openGpu().then((gpu) => gpu && openGpu({ ...options, device: gpu.device })) ??
      open(options));
  }

  /** Refuses if a GPU was asked for by name, and there is none. */
  async checkNamed(): Promise<void> {
    if (this.backend === "gpu") await this.openGpu();
  }

  async choose(work: readonly Work[], items: number, jobs: number): Promise<Engine> {
    if (this.backend === "gpu") return (await this.openGpu())!;
    const gpu = await (this.callsForGpu(work, items, jobs) ? this.openGpu() : this.gpu);
    if (!gpu) return this.onCpu();
    // It is timed only now, since a file that is being read keeps all cores busy.
    const copyRate = await ((this.leader ?? this).copyRate ??= copyRateOf(gpu).catch(() => 0));
    const wins = secondsSaved(work, items, this.threads, copyRate) > 0;
    return wins && canHold(gpu, work, items) ? gpu : this.onCpu();
  }

  onCpu(): Promise<Engine> {
    return (this.cpu ??= openCpu({ threads: this.threads, shared: this.threads > 1 }));
  }

  /**
   * Whether a job that failed on the GPU is to be repeated on the CPU. Unless the job was only too
   * large, the GPU gets no further one.
   */
  async retreatsAfter(error: unknown): Promise<boolean> {
    if (this.backend === "gpu" || blamesInput(error)) return false;
    if (!isVicinalError(error) || error.code !== "too-large") {
      (await this.gpu)?.dispose();
      this.gpu = Promise.resolve(undefined);
    }
    return true;
  }

  /** A later job opens them again. */
  async dispose(): Promise<void> {
    const opened: (Promise<Engine | undefined> | undefined)[] = [this.gpu, this.cpu];
    this.gpu = this.cpu = undefined;
    for (const engine of opened) (await engine?.catch(() => undefined))?.dispose();
  }
}
