// What the step `write` makes of lines.
import { offsetsOf } from "../core/lines.js";
import { forestOf } from "../io/formats/lines/forest.js";
import { writeLines } from "../io/formats/lines/write.js";
import type { StepRun } from "./step.js";
import { counted } from "./text.js";
import type { ValueOfKind } from "./values.js";

export function linesToWrite(
  { lines, like }: ValueOfKind<"lines">,
  path: string,
  run: StepRun,
): Iterable<Uint8Array> {
  const axes = like.shape.length;
  const cuts = /\.swc$/i.test(path)
    ? forestOf(lines.positions, offsetsOf(lines, axes), axes).cuts.length
    : 0;
  if (cuts > 0) {
    run.hint(
      () =>
        `SWC holds no loops, so the lines are cut in ${counted(cuts, "place")}, which the comments of ${run.files.pathOf(path)} list: .vtk and .geojson keep loops`,
    );
  }
  return writeLines(lines, path, like);
}
