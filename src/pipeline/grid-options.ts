// Completes a step's options from the grid that it takes: its foreground, its edges and its spacing.
import { dtypeOf, isFloat, type TypedArray } from "../core/dtype.js";
import { invalid } from "../core/errors.js";
import { showShape } from "../core/grid.js";
import type { Value } from "../core/mask.js";
import type { GridFile, GridMeta } from "../io/types.js";
import { inLengths } from "./option-text.js";
import type { CheckedStep, StepRun } from "./step.js";
import { rounded } from "./text.js";
import { geometryOf, type GridValue, hasOwnRule, isMask, type Rule } from "./values.js";

const SAMPLE_PIXELS = 50_000;

const isFraction = (value: Value): boolean => Math.abs(Number(value) % 1) > 0;

/** In masks and label images, neighbours that are not background are nearly always equal. */
export function contentOf({ data, meta }: GridFile): {
  isPhotograph: boolean;
  /** Not even the smallest objects' labels look like this. */
  isSurelyGrey: boolean;
  holdsLabels: boolean;
  zeroShare: number;
} {
  const values = new Set<Value>();
  let [samples, zeros, pairs, unequal] = [0, 0, 0, 0];
  const step = Math.floor(data.length / SAMPLE_PIXELS) | 1;
  for (let at = 1; at < data.length; at += step, samples++) {
    if (!data[at]) zeros++;
    if (!data[at] || !data[at - 1]) continue;
    values.add(data[at]);
    pairs++;
    if (data[at] !== data[at - 1]) unequal++;
  }
  const hasMany = !meta.indexed && values.size > 16;
  const hasFractions = [...values].some(isFraction);
  const isPhotograph = hasMany && (hasFractions || unequal > pairs / 4);
  return {
    isPhotograph,
    isSurelyGrey: hasMany && (hasFractions || unequal > pairs / 2),
    holdsLabels: !isPhotograph && values.size > 1,
    zeroShare: zeros / samples,
  };
}

/** A count map has as many values as a photograph, but its zeros are a real background. */
const LEAST_ZERO_SHARE = 0.01;

export function refusePhotograph({ asRead }: GridValue, keepsValuesApart: boolean): void {
  if (!asRead?.data) return;
  const { isPhotograph, zeroShare } = contentOf(asRead);
  const hasBackground = zeroShare >= LEAST_ZERO_SHARE || asRead.meta.tiff?.geoTags !== undefined;
  if (!isPhotograph || (!keepsValuesApart && hasBackground)) return;
  throw invalid(
    (name) =>
      `this looks like a photograph or a scan, which has no foreground yet: add ${name("threshold")} otsu, ` +
      `and ${name("invert")} for dark objects; or ${name(keepsValuesApart ? "background" : "threshold")} 0 ` +
      `if every value but 0 is ${keepsValuesApart ? "an object of its own" : "foreground"}`,
  );
}

/** For a grid whose values are taken as the numbers of objects. */
export function refuseGrey({ asRead, rule, path }: GridValue): void {
  if (!asRead?.data || rule.background !== undefined || !contentOf(asRead).isSurelyGrey) return;
  throw invalid(
    `${path} looks like a photograph or a scan, but labels or a mask are needed here: find its objects first`,
  );
}

/** Says so if several objects share one number, as they do in a mask. `values` are those that the grid has. */
export async function hintAtMask(
  { pixels, path }: GridValue,
  values: TypedArray,
  run: StepRun,
): Promise<void> {
  const only = values.find(Boolean);
  if (
    only &&
    values.every((value) => !value || value === only) &&
    (await run.engine.regions(pixels, {})).count > 1
  )
    run.hint(`all of ${path} has the number ${only}, and so is one object: label it first`);
}

function ruleFor({ definition, options }: CheckedStep, grid: GridValue): Rule {
  const [{ rule }, declared] = [grid, definition.options];
  const needsForeground = !definition.takes.includes("grey");
  if (hasOwnRule(options)) return {};
  if (rule.background !== undefined && needsForeground && !("background" in declared)) {
    throw invalid((name) => `the background must be 0 here: leave out ${name("background")}`);
  }
  if (!("threshold" in declared))
    return "background" in declared ? { background: rule.background } : {};
  const hasRule = isMask(rule) || rule.background !== undefined || options.perLabel === true;
  if (needsForeground && !hasRule)
    refusePhotograph(grid, "background" in declared && !options.invert);
  return { ...rule, ...(options.invert === true && { invert: !rule.invert }) };
}

function refuseShortLength(
  name: string,
  value: unknown,
  leastPixels: number,
  { pixels, meta }: GridValue,
): void {
  const { shape, spacing } = pixels;
  const lengths = shape.map((_, axis) => (Array.isArray(value) ? value[axis] : value) as number);
  const isShort = (length: number, axis: number): boolean =>
    length * (1 + 1e-9) < leastPixels * (spacing?.[axis] ?? 1);
  if (!lengths.some(Boolean) || !lengths.every(isShort)) return;
  const size = spacing ? `the spacing is ${showSpacing(spacing, meta)}` : "a pixel has a side of 1";
  throw invalid(
    (named) =>
      `${named(name)} ${String(value)} would do nothing, since ${size}: give it in that unit, ` +
      `in pixels as in 2px, or with another ${named("spacing")}`,
  );
}

export function showSpacing(spacing: readonly number[], { unit }: GridMeta): string {
  return `${spacing.map(rounded).join(" × ")}${unit ? ` ${unit}` : ""}`;
}

/** The step's own options come before what the grid brings. */
export function optionsForGrid(step: CheckedStep, grid: GridValue): Record<string, unknown> {
  const declared = step.definition.options;
  const spacing = (step.options.spacing as number[] | undefined) ??
    grid.pixels.spacing ?? [1, 1, 1];
  const options: Record<string, unknown> =
    "periodic" in declared && step.wraps ? { periodic: grid.periodic } : {};
  for (const [name, given] of Object.entries(step.options)) {
    options[name] = inLengths(given, (axis) =>
      axis === undefined ? Math.min(...spacing) : spacing[axis],
    );
    const { leastPixels } = declared[name];
    if (leastPixels && !step.options.spacing)
      refuseShortLength(name, options[name], leastPixels, grid);
  }
  const rule = Object.entries(ruleFor(step, grid)).filter(([, value]) => value !== undefined);
  return { ...options, ...Object.fromEntries(rule) };
}

/** For steps that go by the grid's edge. */
export function refuseFlatVolume({ pixels: { shape } }: GridValue): void {
  if (shape.length === 2 || !shape.includes(1)) return;
  const letters = shape[0] === 1 ? "yx" : shape[1] === 1 ? "ycx" : "yxc";
  throw invalid(
    (name) =>
      `in a volume that is one voxel thick, every voxel lies on the edge: ${name("axes")} ${letters} reads it as an image`,
  );
}

/** Whether the foreground is several classes or objects, each with a value of its own. */
export async function hasSeveralValues(
  grid: GridValue,
  rule: Rule,
  { engine }: StepRun,
): Promise<boolean> {
  if (isMask(rule)) return false;
  const { min, max } = await engine.extremes(grid.pixels, { background: rule.background ?? 0 });
  return min < max;
}

/** For a summary: the shape, the spacing, and a threshold that was found. */
export function captionOf(
  { pixels: { shape, spacing }, meta }: GridValue,
  { facts }: StepRun,
): string {
  const size = spacing ? ` of ${showSpacing(spacing, meta)}` : "";
  const threshold =
    facts.method === undefined || facts.threshold === undefined
      ? ""
      : `, threshold ${facts.threshold as number}`;
  return `${showShape(shape)}${size}${threshold}`;
}

/** For a step that turns pixels into background. Under a threshold, their 0 might count as foreground. */
export async function erasing<Options extends Rule>(
  grid: GridValue,
  options: Options,
  run: StepRun,
): Promise<[GridValue, Options]> {
  const { threshold, range, invert, ...rest } = options;
  if (!isMask(options)) return [grid, options];
  return [await run.applyRule({ ...grid, rule: { threshold, range, invert } }), rest as Options];
}

export function reportGrid(grid: GridValue, run: StepRun): void {
  const { shape, spacing, meta } = geometryOf(grid);
  const summary = `${shape.length === 2 ? "an image" : "a volume"} of ${captionOf(grid, run)}`;
  run.report({ facts: { shape, spacing, unit: meta.unit }, summary });
}

/** Each of a map's values would count as a label of its own. */
export async function refuseFractions(grid: GridValue, run: StepRun): Promise<void> {
  const { data } = grid.asRead ?? {};
  if (!data || !isFloat(dtypeOf(data))) return;
  const fraction = ((await run.toHost(grid)).data as Float64Array).find(isFraction);
  if (fraction === undefined) return;
  throw invalid(
    (name) =>
      `${grid.path} has fractional values, such as ${rounded(fraction)}, and so no labels: give a ${name("threshold")}`,
  );
}
