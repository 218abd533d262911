// The steps of pipelines: branches, and what can be made of any lines.
import { required } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { captionOf, refuseGrey } from "../../pipeline/grid-options.js";
import { geometryToWrite } from "../../pipeline/placement.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted, rounded, withCommas } from "../../pipeline/text.js";
import { FOREGROUNDS, table, unitOf } from "../../pipeline/values.js";
import { BRANCHES_OPTIONS } from "./plan.js";

export const branches = defineStep({
  summary: "Cuts a skeleton into the lines between its ends and junctions",
  options: {
    ...BRANCHES_OPTIONS,
    mask: result(
      "grid",
      "The mask or the labels that were thinned. In place of radii, it gives them by its distance transform.",
    ),
  },
  takes: FOREGROUNDS,
  gives: "lines",
  cost: "label",
  check({ radii, mask }) {
    if (radii && mask)
      throw invalid(
        (name) => `${name("radii")} and ${name("mask")} each give the radii: give only one`,
      );
  },
  async run(skeleton, given, run) {
    if (given.mask) refuseGrey(given.mask);
    const radii = given.mask
      ? run.own(
          await run.engine.distanceTransform(given.mask.pixels, {
            multiLabel: true,
            signal: run.call.signal,
          }),
        )
      : given.radii?.pixels;
    const found = await run.engine.branches(skeleton.pixels, { radii, ...run.call });
    const { count, components, ends, junctions, isolated } = found;
    const [length, unit] = [found.length.reduce((sum, one) => sum + one, 0), unitOf(skeleton)];
    if (components === 0)
      run.hint((name) => `nothing is foreground: check ${name("threshold")} and ${name("invert")}`);
    if (isolated > 0)
      run.hint(
        () =>
          `the table and the lines leave out ${counted(isolated, "component")} whose skeleton is a single pixel`,
      );
    run.report({
      facts: { branches: count, junctions, ends, length, components, isolated },
      summary:
        `${withCommas(count)} ${count === 1 ? "branch" : "branches"}, ${rounded(length)} ${unit} long, with ${counted(junctions, "junction")} ` +
        `and ${counted(ends, "end")}, in ${captionOf(skeleton, run)}`,
    });
    return { kind: "lines" as const, lines: found, like: geometryToWrite(skeleton) };
  },
});

export const measureLines = defineStep({
  summary: "Makes a table with a row for each branch, or for each point of a centreline",
  options: {},
  takes: ["lines"],
  gives: "table",
  isPointwise: true,
  async run({ lines, like }) {
    const { branchColumns, pointColumns } = await import("../../pipeline/line-columns.js");
    return table("count" in lines ? branchColumns(lines, like) : pointColumns(lines, like));
  },
});

export const previewLines = defineStep({
  summary: "Draws lines on the foreground of a grid, and a volume as seen along its shortest side",
  options: { over: required(result("grid", "The grid whose foreground lies under the lines.")) },
  takes: ["lines"],
  gives: "picture",
  isPointwise: true,
  async run({ lines }, { over }, run) {
    const { drawLines } = await import("../../pipeline/line-preview.js");
    return {
      kind: "picture" as const,
      image: drawLines(await run.toHost(await run.applyRule(over)), lines, over.meta.affine),
    };
  },
});
