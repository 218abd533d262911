// For operations that are a series of calls, between which their grids should stay on the GPU.
import { cellsIn } from "../core/boxes.js";
import { type AnyGrid, type GpuGrid, isHandle } from "./handles.js";
import type { GpuCaller } from "./runtime.js";
import { upload } from "./transfers.js";

/** A handle on a host grid, unless it is empty, or its widest type would not fit one binding. */
export async function uploadIfRoom(
  gpu: GpuCaller,
  grid: AnyGrid,
  signal: AbortSignal | undefined,
): Promise<GpuGrid | undefined> {
  const bytes = 8 * cellsIn(grid.shape);
  if (isHandle(grid) || bytes === 0 || bytes > gpu.context.bindingBytes) return undefined;
  return upload(gpu, grid, { signal });
}

export function freeGrid(grid: AnyGrid): void {
  if (isHandle(grid)) grid.dispose();
}
