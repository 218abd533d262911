// What a run is given by whoever starts it: files, an engine, and a place for hints.
import { cellsIn } from "../core/boxes.js";
import type { Wording } from "../core/errors.js";
import type { Grid } from "../core/grid.js";
import type { CallOptions } from "../core/options.js";
import type { Anywhere, GpuEngine } from "../engine/gpu-types.js";
import type { Engine, Operations } from "../engine/operations.js";
import type { GpuGrid } from "../gpu/handles.js";
import type { JobFiles } from "./job-files.js";
import type { CheckedStep, Work } from "./step.js";
import type { Pixels, Rule } from "./values.js";

/** An engine, with the place where it keeps pixels. */
export interface Workspace {
  engineFor(step: CheckedStep): Operations<Anywhere>;
  /** Makes a grid of 0 and 1 for a step that cannot apply a rule itself. */
  applyRule(pixels: Pixels, rule: Rule, step: CheckedStep): Promise<Pixels>;
  /** Labels that are written are painted by the call that measures them. */
  readonly writesWhileMeasuring?: boolean;
  put(pixels: Pixels): Promise<Pixels>;
  toHost(pixels: Pixels): Promise<Grid>;
  free(pixels: Pixels): void;
}

export interface Environment extends JobFiles, Pick<CallOptions, "signal" | "onProgress"> {
  /** `size` counts the pixels of the first grid, or the points of all clouds so far. */
  workspace(work: readonly Work[], size: number): Promise<Workspace>;
  hint(text: Wording, path?: string): void;
}

export const isHandle = (pixels: Pixels): pixels is GpuGrid => "dispose" in pixels;

/** On a GPU, a grid whose widest type fits one binding stays there from step to step. */
export function workspaceOf(engine: Engine): Workspace {
  const { info } = engine;
  const gpu = engine as GpuEngine;
  const room =
    info.backend === "gpu"
      ? Math.min(info.limits.maxStorageBufferBindingSize, info.limits.maxBufferSize)
      : 0;
  const fits = ({ shape }: Pixels): boolean => cellsIn(shape) > 0 && 8 * cellsIn(shape) <= room;
  // An engine gives its results where its input is, and only a GPU engine is ever given handles.
  const operations = engine as unknown as Operations<Anywhere>;
  return {
    engineFor: () => operations,
    applyRule: (pixels, rule) => operations.relabel(pixels, rule),
    put: async (pixels) => (isHandle(pixels) || !fits(pixels) ? pixels : gpu.upload(pixels)),
    toHost: async (pixels) => (isHandle(pixels) ? gpu.download(pixels) : pixels),
    free: (pixels) => (isHandle(pixels) ? pixels.dispose() : undefined),
  };
}
