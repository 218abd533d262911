// The step that says what a grid's foreground is.
import { choice, described, finite, length, orWord, perAxis } from "../../core/declarations.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { PERIODIC_OPTIONS } from "../../core/grid.js";
import { BACKGROUND_OPTIONS, MASK_OPTIONS, pixelValue } from "../../core/mask.js";
import { defineStep, type StepRun } from "../step.js";
import { derived, edited, GRIDS, type GridValue, type Pixels } from "../values.js";

const METHODS = ["otsu", "li", "triangle", "local"] as const;

const OPTIONS = {
  value: described(pixelValue(), "Foreground is above this."),
  method: described(
    choice(...METHODS),
    "Finds that value, or with local compares each pixel with the smoothed grid.",
  ),
  range: MASK_OPTIONS.range,
  invert: MASK_OPTIONS.invert,
  ...BACKGROUND_OPTIONS,
  sigma: described(
    perAxis(length(1 / 8)),
    "For a local threshold: the standard deviation of the smoothing.",
  ),
  offset: described(
    finite(),
    "For a local threshold: how far above the smoothed grid the foreground lies.",
  ),
  ...PERIODIC_OPTIONS,
};

/** A pixel without data lies on neither side of a threshold. */
async function invertWithData(
  mask: Pixels,
  grid: GridValue,
  { engine, own }: StepRun,
): Promise<Pixels> {
  const withData = own(await engine.relabel(grid.pixels, { range: [-Infinity, Infinity] }));
  return engine.combine(withData, mask, { keep: "outside" });
}

export const threshold = defineStep({
  summary:
    "Says what the foreground is. That gives a mask, but with background the other values stay as they are",
  options: OPTIONS,
  takes: GRIDS,
  gives: "mask",
  cost: "label",
  flags: {
    group: "foreground",
    order: 10,
    declared: {
      threshold: {
        ...described(
          orWord(pixelValue(), ...METHODS),
          "Foreground is above this value, or above the one that a method finds.",
        ),
        conflicts: ["range"],
      },
      range: MASK_OPTIONS.range,
      invert: MASK_OPTIONS.invert,
      localSigma: { ...OPTIONS.sigma, sets: "sigma", needs: ["threshold"] },
      localOffset: { ...OPTIONS.offset, sets: "offset", needs: ["threshold"] },
    },
    toOptions: ({ threshold: given }) =>
      METHODS.includes(given as never) ? { method: given } : { value: given },
  },
  check(options, { kind }) {
    const given = ["value", "method", "range", "background"].filter((name) => name in options);
    if (given.length > 1)
      throw invalid(
        (name) => `${given.map(name).join(" and ")} each say what the foreground is: give only one`,
      );
    if (given.length === 0 && (kind === "grey" || !options.invert)) {
      throw invalid(
        (name) =>
          `nothing says what the foreground is: add ${name("method")} otsu, or a ${name("range")}`,
      );
    }
    const isLocal = options.method === "local";
    const stray = ["sigma", "offset"].find((name) => name in options);
    if (isLocal && !("sigma" in options))
      throw invalidOption("sigma", "is needed for a local threshold");
    if (!isLocal && stray) throw invalidOption(stray, "is for a local threshold");
  },
  async run(grid, { value, method, range, invert, background, sigma, offset, periodic }, run) {
    const { engine, call } = run;
    if (method === "local") {
      run.report({ facts: { method } });
      const above = await engine.localThreshold(grid.pixels, {
        sigma: sigma!,
        offset,
        ...(periodic !== undefined && { periodic }),
        ...call,
      });
      return derived(grid, invert ? await invertWithData(run.own(above), grid, run) : above);
    }
    const threshold = method ? await engine.findThreshold(grid.pixels, { method, ...call }) : value;
    run.report({ facts: { method, threshold } });
    return {
      ...edited(grid, grid.pixels),
      onHost: grid.onHost,
      rule: { threshold, range, invert, background },
    };
  },
});
