import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { freeGrid, uploadIfRoom } from "../../gpu/resident.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { measure } from "../measure/gpu.js";
import { overlaps } from "../overlaps/gpu.js";
import { relabel } from "../relabel/gpu.js";
import { followFrames, type TrackCalls } from "./follow.js";
import type { Frames, Tracking, TrackOptions } from "./plan.js";

export function track(
  gpu: GpuCaller,
  frames: Frames<AnyGrid>,
  options?: TrackOptions,
): Promise<Tracking> {
  const calls: TrackCalls<AnyGrid> = {
    check: (...args) => checkGridInput(gpu.context, ...args),
    copy: async (frame, { signal }) =>
      (await uploadIfRoom(gpu, frame, signal)) ?? relabel(gpu, frame, { signal }),
    measure: (...args) => measure(gpu, ...args),
    overlaps: (...args) => overlaps(gpu, ...args),
    free: freeGrid,
  };
  return followFrames(calls, frames, options);
}
