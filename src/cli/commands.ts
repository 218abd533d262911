// The commands, by name.
import type { Command } from "commander";
import type { Preset } from "./preset.js";

type Definition = Preset | ((command: Command) => void);

/** Only the command that is asked for is loaded, which keeps small jobs quick. */
export const COMMANDS: Record<string, () => Promise<Definition>> = {
  label: async () => (await import("./grid/label.js")).label,
  distance: async () => (await import("./grid/distance.js")).distance,
  measure: async () => (await import("./grid/measure.js")).measure,
  clean: async () => (await import("./grid/clean.js")).clean,
  thickness: async () => (await import("./grid/thickness.js")).thickness,
  neighbors: async () => (await import("./cloud/search.js")).neighbors,
  cluster: async () => (await import("./cloud/cluster.js")).cluster,
  ground: async () => (await import("./cloud/surveys.js")).ground,
  rasterize: async () => (await import("./cloud/surveys.js")).rasterize,
  align: async () => (await import("./cloud/pairs.js")).align,
  change: async () => (await import("./cloud/pairs.js")).change,
  normals: async () => (await import("./cloud/search.js")).normals,
  denoise: async () => (await import("./cloud/search.js")).denoise,
  downsample: async () => (await import("./cloud/search.js")).downsample,
  compare: async () => (await import("./commands/compare.js")).compare,
  convert: async () => (await import("./commands/convert.js")).convert,
  run: async () => (await import("./commands/run.js")).define,
  info: async () => (await import("./commands/info.js")).define,
  doctor: async () => (await import("./commands/doctor.js")).define,
  worker: async () => (await import("./commands/worker.js")).define,
  view: async () => (await import("./commands/view.js")).define,
};
