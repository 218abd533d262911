import { checkGrid, type Grid } from "../../core/grid.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { measure } from "../measure/cpu.js";
import { overlaps } from "../overlaps/cpu.js";
import { relabel } from "../relabel/cpu.js";
import { followFrames, type TrackCalls } from "./follow.js";
import type { Frames, Tracking, TrackOptions } from "./plan.js";

export function track(
  cpu: CpuCaller,
  frames: Frames<Grid>,
  options?: TrackOptions,
): Promise<Tracking> {
  const calls: TrackCalls<Grid> = {
    check: checkGrid,
    copy: (...args) => relabel(cpu, ...args),
    measure: (...args) => measure(cpu, ...args),
    overlaps: (...args) => overlaps(cpu, ...args),
    free() {},
  };
  return followFrames(calls, frames, options);
}
