// The step that chooses among a cloud's points, also by the attributes that earlier steps have added.
import { selected, SELECTION } from "../clouds.js";
import { defineStep } from "../step.js";
import { CLOUDS } from "../values.js";

export const select = defineStep({
  summary: "Keeps only some points of a cloud",
  options: SELECTION,
  takes: CLOUDS,
  gives: "same",
  run: (cloud, options) => selected(cloud, options),
});
