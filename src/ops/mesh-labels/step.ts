// The step of pipelines.
import { BACKGROUND_OPTIONS, MASK_OPTIONS } from "../../core/mask.js";
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS, isMask } from "../../pipeline/values.js";
import type { RelabelOptions } from "../relabel/plan.js";
import { MESH_LABELS_OPTIONS } from "./plan.js";

export const meshLabels = defineStep({
  summary: "Makes a closed surface for each label, in the world's coordinates",
  options: { ...MASK_OPTIONS, ...BACKGROUND_OPTIONS, ...MESH_LABELS_OPTIONS },
  takes: FOREGROUNDS,
  gives: "mesh",
  cost: "label",
  async run(grid, { smooth, ...rule }, run) {
    const { engine, call } = run;
    // The label 0 trades its value with another background, and gets it back afterwards.
    const traded = isMask(rule) ? undefined : rule.background;
    const selection: RelabelOptions<never> = traded
      ? {
          map: [
            [0, traded],
            [traded, 0],
          ],
        }
      : rule;
    const labels =
      isMask(rule) || traded ? run.own(await engine.relabel(grid.pixels, selection)) : grid.pixels;
    const { count, ...surfaces } = await engine.meshLabels(labels, { smooth, ...call });
    const zero = surfaces.label.findIndex((label) => label == traded);
    if (zero >= 0) surfaces.label[zero] = typeof surfaces.label[zero] === "bigint" ? 0n : 0;
    run.report({ facts: { count } });
    return (await import("../../pipeline/meshes.js")).surfaceValue(surfaces, grid, true, run);
  },
});
