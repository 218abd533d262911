import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { findThreshold } from "../find-threshold/gpu.js";
import { checkOtsuOptions, type OtsuOptions } from "./plan.js";

export async function otsu(gpu: GpuCaller, grid: AnyGrid, options?: OtsuOptions): Promise<number> {
  checkOtsuOptions(options);
  return findThreshold(gpu, grid, options);
}
