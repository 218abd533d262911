// The steps of pipelines: the surface at a level, and what can be done with any mesh.
import { described, finite, positive, required } from "../../core/declarations.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { MASK_OPTIONS, type Value } from "../../core/mask.js";
import { refusePhotograph } from "../../pipeline/grid-options.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { CLOUDS, GRIDS, type GridValue, isMask } from "../../pipeline/values.js";
import { ISOSURFACE_OPTIONS, refuseSmoothingOpen } from "./plan.js";

/**
 * The level that a threshold stands for. Where all that is not above it equals it, as in a mask, no
 * surface can lie between the values, and so there is none.
 */
async function levelOf(
  { pixels }: GridValue,
  threshold: Value | undefined,
  { engine, facts }: StepRun,
): Promise<number | undefined> {
  if (threshold === undefined) return undefined;
  const below = await engine.extremes(pixels, { threshold, invert: true });
  if (below.min == threshold) return undefined;
  if (facts.method === undefined || facts.threshold !== threshold) return Number(threshold);
  // A method gives the lowest value of a gap in the histogram, which would inflate the surface.
  const above = await engine.extremes(pixels, { threshold });
  const middle = Number(below.max) / 2 + Number(above.min) / 2;
  return Number.isFinite(middle) ? middle : Number(threshold);
}

export const isosurface = defineStep({
  summary: "Makes the surface around the values above a level, in the world's coordinates",
  options: {
    ...MASK_OPTIONS,
    ...ISOSURFACE_OPTIONS,
    level: described(
      finite(),
      "The surface lies around the values above this. Without it, the threshold is the level, or else the surface lies around the foreground.",
    ),
  },
  takes: GRIDS,
  gives: "mesh",
  cost: "label",
  check(options) {
    refuseSmoothingOpen(options);
    const other = ["threshold", "range"].find((name) => name in options);
    if (other && "level" in options)
      throw invalid(
        (name) =>
          `${name("level")} and ${name(other)} each say where the surface lies: give only one`,
      );
  },
  async run(grid, { level, closed = true, smooth, ...rule }, run) {
    const { engine, call } = run;
    if (level === undefined && !isMask(rule) && grid.rule.background === undefined)
      refusePhotograph(grid, false);
    const between = level ?? (await levelOf(grid, rule.threshold, run));
    const takesMask = between === undefined || (level !== undefined && isMask(grid.rule));
    const pixels = takesMask
      ? run.own(await engine.relabel(grid.pixels, { ...rule, binary: true }))
      : grid.pixels;
    const options = { level: between ?? 0.5, invert: !takesMask && rule.invert };
    const surface = await engine.isosurface(pixels, { ...options, closed, smooth, ...call });
    return (await import("../../pipeline/meshes.js")).surfaceValue(surface, grid, closed, run);
  },
});

export const simplify = defineStep({
  summary: "Reduces a mesh to fewer triangles, label by label",
  options: {
    share: described(required(positive()), "The share of the triangles that stay, such as 0.1."),
  },
  takes: CLOUDS,
  gives: "mesh",
  readsFaces: true,
  check({ share }) {
    if ((share as number) > 1)
      throw invalidOption("share", `must be at most 1, such as 0.1, but is ${share as number}`);
  },
  async run(value, { share }, run) {
    const { meshOf, meshValue } = await import("../../pipeline/meshes.js");
    const { countPinchedEdges, simplified } = await import("../../pipeline/simplified.js");
    if (value.file.indices?.length === 0) return value;
    const mesh = meshOf(value, "simplifying");
    const reduced = await simplified(mesh, share);
    const pinched = countPinchedEdges(reduced.indices);
    if (pinched > 0) {
      run.hint(
        (name) =>
          `thin parts have collapsed, so that more than two triangles share ${counted(pinched, "edge")}: if a slicer refuses that, give a larger ${name("share")}`,
      );
    }
    const caption = `simplified from ${counted(mesh.indices.length / 3, "triangle")}`;
    return meshValue(reduced, value.path, run.facts.volume !== undefined, caption, run);
  },
});
