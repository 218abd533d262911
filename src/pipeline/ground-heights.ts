// The heights of the points that the filter has not seen, and the ground that a survey's classes give.
import type { Coordinates } from "../core/cloud.js";
import type { TypedArray } from "../core/dtype.js";
import { invalid, type VicinalError } from "../core/errors.js";
import type { CallOptions } from "../core/options.js";
import { allocateForLoop, forRanges } from "../cpu/loops.js";
import { rowsSetIn, takeRows } from "../cpu/rows.js";
import type { Engine } from "../engine/operations.js";
import type { CloudFile } from "../io/cloud-types.js";
import { plainName } from "../io/cloud/columns.js";
import { extentOf } from "../io/cloud/extent.js";
import { finiteMask } from "../io/survey/masks.js";
import { Census, pickPoints } from "../points/idw/census.js";
import type { Ground } from "../ops/ground/plan.js";

function keepClasses(
  first: number,
  end: number,
  classes: TypedArray,
  isChosen: Uint8Array,
  flags: Uint8Array,
): void {
  for (let point = first; point < end; point++) flags[point] &= isChosen[classes[point] as number];
}

/** 1 for each finite point of `positions` that has one of the classes. */
export function groundOfClasses(
  { attributes }: Pick<CloudFile, "attributes">,
  positions: Coordinates,
  useClass: readonly number[],
): Uint8Array {
  const [, classes] =
    Object.entries(attributes).find(([name]) => plainName(name) === "classification") ?? [];
  if (!classes)
    throw invalid(
      (name) =>
        `the cloud has no classification: leave out ${name("useClass")}, and the filter finds the ground`,
    );
  const [isChosen, flags] = [new Uint8Array(256), finiteMask(positions)];
  for (const one of useClass) isChosen[one] = 1;
  forRanges(flags.length, keepClasses, classes, isChosen, flags);
  return flags;
}

export function noneInClasses(useClass: readonly number[]): VicinalError {
  return invalid(
    (name) =>
      `no chosen point has class ${useClass.join(" or ")}: vicinal info gives the classes, and without ${name("useClass")} the filter finds the ground`,
  );
}

function flagMissing(first: number, end: number, height: Float32Array, flags: Uint8Array): void {
  for (let point = first; point < end; point++) flags[point] = Number(Number.isNaN(height[point]));
}

/** 1 for each point that has no height. */
export function missingOf(height: Float32Array): Uint8Array {
  const flags = allocateForLoop("uint8", height.length);
  forRanges(height.length, flagMissing, height, flags);
  return flags;
}

function copyMissing(
  first: number,
  end: number,
  found: Float32Array,
  rows: Uint32Array,
  height: Float32Array,
): void {
  for (let row = first; row < end; row++)
    if (Number.isNaN(height[rows[row]])) height[rows[row]] = found[row];
}

/** Gives the points of `rows` that have no height theirs from `found`. */
export function fillMissing(height: Float32Array, rows: Uint32Array, found: Float32Array): void {
  forRanges(rows.length, copyMissing, found, rows, height);
}

/** Gives the `missing` points their heights above the IDW of the ground, from the ground near them. */
export async function completeHeights(
  engine: Engine,
  positions: Coordinates,
  { isGround, height }: Ground,
  missing: Uint8Array,
  call: Pick<CallOptions, "signal">,
): Promise<void> {
  const { min, max, nonFinite } = extentOf(positions);
  const census = new Census({ min, max, finite: height.length - nonFinite });
  const squares = census.locate(positions);
  census.setCounts(census.count(squares, isGround));
  const picked = missing.slice();
  pickPoints(squares, isGround, census.markNeeded(census.count(squares, missing)), picked);
  const rows = rowsSetIn(picked);
  const known = takeRows(isGround, height.length, rows);
  if (!known.includes(1)) return;
  const found = await engine.ground(takeRows(positions, height.length, rows), {
    isGround: known,
    ...call,
  });
  fillMissing(height, rows, found.height);
}
