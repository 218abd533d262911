import type { Grid } from "../../core/grid.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { findThreshold } from "../find-threshold/cpu.js";
import { checkOtsuOptions, type OtsuOptions } from "./plan.js";

export async function otsu(cpu: CpuCaller, grid: Grid, options?: OtsuOptions): Promise<number> {
  checkOtsuOptions(options);
  return findThreshold(cpu, grid, options);
}
