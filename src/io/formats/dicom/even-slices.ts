// A grid's slices lie evenly, and those of a scan may not: a segmentation leaves out its empty
// frames, a scanner may change its spacing on the way, and files get lost.
import { invalid, tooLarge } from "../../../core/errors.js";
import { dot } from "../../grid/geometry.js";
import { missingSlices } from "../../grid/missing-slices.js";
import type { ReadGridOptions } from "../../types.js";
import { MAX_FRAMES } from "./layout.js";
import { isSegmentation, normalOf, type Plane } from "./planes.js";

export interface EvenSlices {
  planes: Plane[];
  note?: string;
}

/** A slice counts as in its place within this share of a step, or the rounding of two decimals. */
const [TOLERANCE, ROUNDING] = [0.1, 0.011];

const isWithin = (error: number, step: number): boolean =>
  Math.abs(error) <= Math.max(TOLERANCE * step, ROUNDING);

const shown = (millimetres: number): number => Number(millimetres.toPrecision(4));

/** The place at `share` of the way from the first plane to the last. */
function placeAlong(planes: Plane[], share: number): number[] {
  const last = planes.at(-1)!.position!;
  return planes[0].position!.map((at, axis) => at + share * (last[axis] - at));
}

function checkLine(planes: Plane[], heights: number[]): void {
  const pixel = Math.max(...(planes[0].pixelSpacing ?? [Infinity]));
  for (const [z, { position }] of planes.entries()) {
    const due = placeAlong(planes, heights[z] / heights.at(-1)!);
    const aside = Math.hypot(...due.map((at, axis) => at - position![axis]));
    if (aside <= pixel) continue;
    throw invalid(
      `slice ${z} lies ${shown(aside)} mm to the side of the others, so the series holds several ` +
        "stacks: keep only the files of one together",
    );
  }
}

/** Lays slices about `step` apart from the first plane to the last. Each takes the nearest plane. */
function resample(planes: Plane[], heights: number[], step: number, leavesEmpty: boolean): Plane[] {
  const length = heights.at(-1)!;
  const steps = Math.round(length / step);
  if (steps >= MAX_FRAMES) {
    throw tooLarge(`the positions call for ${steps + 1} slices, and the limit is ${MAX_FRAMES}`);
  }
  let nearest = 0;
  return Array.from({ length: steps + 1 }, (_, z) => {
    const height = (z * length) / steps;
    while (heights[nearest + 1] - height < height - heights[nearest]) nearest++;
    const isEmpty = leavesEmpty && Math.abs(heights[nearest] - height) > step / 2;
    const position = placeAlong(planes, z / steps);
    return { ...planes[nearest], position, ...(isEmpty && { pieces: [] }) };
  });
}

/** The spacing of the scan that a segmentation was drawn on, if all its frames keep to one. */
function segmentationStep({ sliceSpacing, thickness }: Plane, gaps: number[]): number | undefined {
  return [sliceSpacing, thickness, gaps.reduce((a, b) => Math.min(a, b))].find(
    (step) =>
      step && gaps.every((gap) => isWithin(gap - step * (Math.round(gap / step) || 1), step)),
  );
}

/** The first gap that is far wider than the gaps and the slices beside it, or -1. */
function findHole(planes: Plane[], gaps: number[]): number {
  return gaps.findIndex((gap, z) => {
    const beside = [gaps[z - 1], gaps[z + 1], planes[z].thickness, planes[z + 1].thickness];
    return gap > 1.5 * Math.max(...beside.map((width) => width ?? 0));
  });
}

/** The finest spacing that lasts for two gaps, since a single narrow one is the seam of two runs. */
function finestStep(gaps: number[]): number {
  const lasting = gaps.filter((gap, z) => isWithin(gap - gaps[z + 1], gap));
  return (lasting.length > 0 ? lasting : gaps).reduce((a, b) => Math.min(a, b));
}

/** `planes` rise along their normal, each in a place of its own. */
export function evenSlices(planes: Plane[], options: ReadGridOptions): EvenSlices {
  if (planes.length < 2 || !planes.every(({ position }) => position)) return { planes };
  const normal = normalOf(planes[0]);
  const heights = planes.map(
    ({ position }) => dot(position!, normal) - dot(planes[0].position!, normal),
  );
  checkLine(planes, heights);
  const gaps = heights.slice(1).map((height, z) => height - heights[z]);
  const drawnStep = isSegmentation(planes[0]) && segmentationStep(planes[0], gaps);
  if (drawnStep) return { planes: resample(planes, heights, drawnStep, true) };
  const mean = heights.at(-1)! / gaps.length;
  if (heights.every((height, z) => isWithin(height - z * mean, mean))) return { planes };
  const hole = findHole(planes, gaps);
  if (hole >= 0) {
    const fault = `there is a gap of ${shown(gaps[hole])} mm after slice ${hole}`;
    if (missingSlices(options, fault) === "ignore") return { planes };
  }
  const even = resample(planes, heights, finestStep(gaps), false);
  return {
    planes: even,
    note:
      `the ${planes.length} slices lie unevenly, and were read onto ${even.length} that lie ` +
      `${shown(heights.at(-1)! / (even.length - 1))} mm apart, each a copy of the nearest`,
  };
}
