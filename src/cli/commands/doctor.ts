import { availableParallelism, release } from "node:os";
import type { Command } from "commander";
import { type Engine, type EngineInfo, openCpu } from "vicinal";
import type { GpuEngine } from "vicinal/gpu";
import { openGpu } from "../../batch/engines.js";
import { copyRateOf } from "../../batch/gpu-speed.js";
import { described, flag } from "../../core/declarations.js";
import { isVicinalError } from "../../core/errors.js";
import { toJson } from "../../pipeline/option-text.js";
import { RUN_FLAGS, type RunFlags } from "../../presets/run-flags.js";
import { selfTest } from "../doctor/self-test.js";
import { thoroughTest } from "../doctor/thorough.js";
import { EXIT } from "../failure.js";
import { addFlags } from "../flags.js";
import { Progress } from "../run/progress.js";

interface Flags extends RunFlags {
  thorough?: boolean;
}

interface Finding {
  backend: "cpu" | "gpu";
  seconds: number;
  info?: EngineInfo;
  /** With `--thorough`: what a GPU says of its maker and driver, and the bytes that it copies in a second. */
  driver?: string;
  copyRate?: number;
  /** "ok", or what went wrong, for each job. */
  selfTest?: Record<string, string>;
  error?: string;
  advice: string[];
}

const DRIVER_ADVICE: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: [
    "A graphics card needs its maker's Vulkan driver, and the loader: apt install libvulkan1",
    "To try the GPU code without a card, slowly: apt install chromium-common libvulkan1, then",
    "  export VK_DRIVER_FILES=/usr/lib/chromium/vk_swiftshader_icd.json",
  ],
  win32: ["A graphics card needs Direct3D 12: update its driver."],
  darwin: ["The GPU is reached through Metal: update macOS."],
};

function adviceOn(error: Error): string[] {
  const steps = error.message.includes("package webgpu") ? [] : DRIVER_ADVICE[process.platform];
  return [...(steps ?? []), "Every command works without a GPU, and gives the same answers."];
}

async function examineThoroughly(engine: Engine, { quiet }: Flags): Promise<Partial<Finding>> {
  const progress = new Progress(1, !quiet);
  const onStart = (name: string, fraction: number): void => progress.update(0, name, fraction);
  const selfTest = await thoroughTest(engine, onStart).finally(() => progress.stop());
  if (engine.info.backend === "cpu") return { selfTest };
  const { vendor, architecture, description } = (engine as GpuEngine).device.adapterInfo;
  const driver = [vendor, architecture, description].filter(Boolean).join(", ");
  return {
    selfTest,
    driver,
    copyRate: await copyRateOf(engine as GpuEngine).catch(() => undefined),
  };
}

async function examine(
  backend: Finding["backend"],
  open: () => Promise<Engine>,
  flags: Flags,
): Promise<Finding> {
  const start = performance.now();
  const seconds = (): number => Math.round(performance.now() - start) / 1000;
  let engine: Engine | undefined;
  try {
    engine = await open();
    const { info } = engine;
    const results = flags.thorough
      ? await examineThoroughly(engine, flags)
      : { selfTest: await selfTest(engine) };
    const isSoftware = info.backend === "gpu" && info.software;
    const advice = ["This GPU is software, which is slow: only --backend gpu uses it."];
    return {
      backend,
      seconds: seconds(),
      info,
      ...results,
      advice: isSoftware ? advice : [],
    };
  } catch (error) {
    if (!isVicinalError(error)) throw error;
    return { backend, seconds: seconds(), error: error.message, advice: adviceOn(error) };
  } finally {
    engine?.dispose();
  }
}

function linesOf({
  backend,
  info,
  driver,
  copyRate,
  selfTest = {},
  error,
  advice,
}: Finding): string[] {
  const facts: Record<string, unknown> =
    info?.backend === "gpu"
      ? {
          ...info.limits,
          features: info.features.join(", ") || "none",
          ...(driver && { driver }),
          ...(copyRate && { copies: `${Math.round(copyRate / 1e9)} GB/s` }),
        }
      : { ...(info && { threads: `${info.threads} of ${availableParallelism()}` }) };
  const tests = Object.entries(selfTest).map(([job, result]) => [`self-test: ${job}`, result]);
  const rows = [...Object.entries(facts), ...tests].map(
    ([name, value]) => `${name.padEnd(37)}${value}`,
  );
  return [
    `${backend.toUpperCase()}: ${info?.name ?? `not available: ${error}`}`,
    ...[...rows, ...advice].map((line) => `  ${line}`),
  ];
}

async function queueLine(): Promise<string> {
  try {
    await Promise.all([import("bullmq"), import("ioredis")]);
    return "Queue: bullmq and ioredis are installed";
  } catch {
    return "Queue: not available. Only --queue and worker need it: npm install bullmq ioredis";
  }
}

async function examineAll(flags: Flags, version: string | undefined): Promise<void> {
  const engines = { cpu: () => openCpu({ threads: flags.threads }), gpu: openGpu };
  const { platform, arch } = process;
  if (!flags.json)
    console.log(`vicinal ${version} on Node ${process.version}, ${platform} ${release()} ${arch}`);
  for (const backend of (["cpu", "gpu"] as const).filter((one) =>
    [one, "auto"].includes(flags.backend ?? "auto"),
  )) {
    const finding = await examine(backend, engines[backend], flags);
    console.log(flags.json ? toJson(finding) : linesOf(finding).join("\n"));
    const isNeeded = backend === "cpu" || flags.backend === "gpu";
    const isWrong = Object.values(finding.selfTest ?? {}).some((result) => result !== "ok");
    if (isWrong || (finding.error && isNeeded)) process.exitCode = EXIT.failed;
  }
  if (!flags.json) console.log(await queueLine());
  if (flags.thorough && !flags.json)
    console.log("This report names no file and no user: please send it along with any fault.");
}

export function define(command: Command): void {
  command
    .summary("check the CPU and the GPU, and say how to get what is missing")
    .description("Prints the engines and their limits, and tests each on the three jobs.");
  const thorough = described(
    flag(),
    "Compares every operation with one CPU thread, for a report to send.",
  );
  addFlags(command, { Options: { thorough }, Everywhere: RUN_FLAGS }).action((flags: Flags) =>
    examineAll(flags, command.parent?.version()),
  );
}
