// The points that a survey's own attributes exclude from processing.
import type { Cloud, Coordinates } from "../../core/cloud.js";
import type { TypedArray } from "../../core/dtype.js";
import { allocateForLoop, forRanges, totalOf } from "../../cpu/loops.js";
import { plainName } from "../cloud/columns.js";
import { blanked, inverted } from "./masks.js";

type Survey = Pick<Cloud, "positions" | "attributes">;

function excludeRange(
  first: number,
  end: number,
  withheld: TypedArray | undefined,
  classes: TypedArray | undefined,
  excluded: Uint8Array,
): number[] {
  const [LOW_NOISE, HIGH_NOISE] = [7, 18];
  let count = 0;
  for (let point = first; point < end; point++) {
    const own = classes?.[point];
    if (own !== LOW_NOISE && own !== HIGH_NOISE && withheld?.[point] !== 1) continue;
    excluded[point] = 1;
    count++;
  }
  return [count];
}

/** The attributes that `excludedPoints` looks at. */
export const EXCLUDING_ATTRIBUTES = ["withheld", "classification", "return_number"];

/**
 * Returns 1 for each point that is withheld or has one of LAS's noise classes, 7 and 18, or
 * undefined if there is no such point. An attribute that `condition` mentions excludes no points
 * here.
 */
export function excludedPoints(
  { attributes = {} }: Survey,
  condition = "",
): Uint8Array | undefined {
  const byName = new Map(
    Object.entries(attributes).map(([name, values]) => [plainName(name), values]),
  );
  // Classes 7 and 18 mean noise only in LAS. These attributes show that the cloud came from a LAS
  // file.
  if (!byName.has("withheld") && !byName.has("returnnumber")) return undefined;
  for (const name of condition.match(/[\p{L}\d_.]+/gu) ?? []) byName.delete(plainName(name));
  const [withheld, classes] = [byName.get("withheld"), byName.get("classification")];
  const count = (withheld ?? classes)?.length ?? 0;
  const excluded = allocateForLoop("uint8", count);
  const found = forRanges(count, excludeRange, withheld, classes, excluded);
  return totalOf(found) > 0 ? excluded : undefined;
}

/** The cloud's xyz, with NaN for its `excludedPoints`. It is a copy only if there are some. */
export function usablePositions(cloud: Survey, condition?: string): Coordinates {
  const excluded = excludedPoints(cloud, condition);
  return blanked(cloud.positions, excluded && inverted(excluded));
}
