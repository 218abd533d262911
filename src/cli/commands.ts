// The commands, by name.
import type { Command } from "commander";
import type { Preset } from "../presets/preset.js";

type Definition = Preset | ((command: Command) => void);

/** Only the command that is asked for is loaded, which keeps small jobs quick. */
export const COMMANDS: Record<string, () => Promise<Definition>> = {
  label: async () => (await import("../presets/grid/label.js")).label,
  distance: async () => (await import("../presets/grid/distance.js")).distance,
  measure: async () => (await import("../presets/grid/measure.js")).measure,
  clean: async () => (await import("../presets/grid/clean.js")).clean,
  thickness: async () => (await import("../presets/grid/thickness.js")).thickness,
  skeleton: async () => (await import("../presets/grid/skeleton.js")).skeleton,
  mesh: async () => (await import("../presets/mesh/mesh.js")).mesh,
  voxelize: async () => (await import("../presets/mesh/voxelize.js")).voxelize,
  neighbors: async () => (await import("../presets/cloud/search.js")).neighbors,
  cluster: async () => (await import("../presets/cloud/cluster.js")).cluster,
  ground: async () => (await import("../presets/cloud/surveys.js")).ground,
  rasterize: async () => (await import("../presets/cloud/surveys.js")).rasterize,
  planes: async () => (await import("../presets/cloud/planes.js")).planes,
  align: async () => (await import("../presets/cloud/pairs.js")).align,
  change: async () => (await import("../presets/cloud/pairs.js")).change,
  normals: async () => (await import("../presets/cloud/search.js")).normals,
  denoise: async () => (await import("../presets/cloud/search.js")).denoise,
  downsample: async () => (await import("../presets/cloud/search.js")).downsample,
  compare: async () => (await import("./commands/compare.js")).compare,
  convert: async () => (await import("./commands/convert.js")).convert,
  run: async () => (await import("./commands/run.js")).define,
  info: async () => (await import("./commands/info.js")).define,
  doctor: async () => (await import("./commands/doctor.js")).define,
  worker: async () => (await import("./commands/worker.js")).define,
  view: async () => (await import("./commands/view.js")).define,
};
