// The grid whose statistics `label` adds to its table.
import { resolve } from "node:path";
import { type Grid, VicinalError } from "vicinal";
import type { ReadGridOptions } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { isRefusal, UsageError } from "./failure.js";
import { pathFor } from "./outputs.js";
import type { Job } from "./run.js";
import { firstGiven } from "./scale.js";

export interface IntensityFlags extends ReadGridOptions {
  table?: string;
  intensity?: string;
  intensityChannel?: number;
  intensityFrame?: number;
}

export function checkIntensityFlags(flags: IntensityFlags): void {
  if (flags.intensity !== undefined && flags.table === undefined) {
    throw new UsageError("--intensity adds columns to the table: give --table too");
  }
  const choice = firstGiven(flags, ["intensityChannel", "intensityFrame"]);
  if (choice && flags.intensity === undefined) {
    throw new UsageError(`${choice} chooses within a file: name it with --intensity`);
  }
}

/** The input's own flags hold for the intensity only where that is the input. */
function inheritedBy(path: string, job: Job, flags: IntensityFlags): ReadGridOptions {
  return resolve(path) === resolve(job.input) ? flags : {};
}

export function intensityChoice(
  job: Job,
  flags: IntensityFlags,
): (ReadGridOptions & { path: string }) | undefined {
  if (flags.intensity === undefined) return undefined;
  const path = pathFor(flags.intensity, job.input);
  const { frame, axes, channel } = inheritedBy(path, job, flags);
  return {
    path,
    axes,
    frame: flags.intensityFrame ?? frame,
    channel: flags.intensityChannel ?? channel,
  };
}

/** A reader asks for `--channel` or `--frame`, which for this file have other names. */
export function blameIntensity(error: unknown): never {
  if (!isRefusal(error)) throw error;
  const message = error.message
    .replace(/\(--(channel|frame)\b/g, "(--intensity-$1")
    .replace(/, or name the axes .*/, "");
  throw new VicinalError(error.code, message, { cause: error });
}

export async function readIntensity(job: Job, flags: IntensityFlags): Promise<Grid | undefined> {
  const { path, ...choice } = intensityChoice(job, flags) ?? {};
  if (path === undefined) return undefined;
  const { raw, format } = inheritedBy(path, job, flags);
  return job.opened(await readGrid(path, { ...choice, raw, format }).catch(blameIntensity), path);
}
