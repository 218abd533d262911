// The scale and offset at which a cloud's coordinates become the integers of LAS.
import { invalid, show } from "../../../core/errors.js";
import { rowsSetIn, takeRows } from "../../../cpu/rows.js";
import { extentOf } from "../../cloud/extent.js";
import { finiteMask } from "../../survey/masks.js";
import { usualRange } from "../../../core/usual-range.js";
import type { OutgoingCloud } from "../../cloud-types.js";
import { unsupported } from "../../faults.js";

export interface Lattice {
  scale: number[];
  offset: number[];
}

/** The minimum and the maximum along each axis, or undefined if a coordinate is not finite. */
export function boundsOf({ positions, count, meta }: OutgoingCloud): number[][] | undefined {
  if (count === 0) return [0, 1, 2].map((axis) => Array<number>(2).fill(meta.offset?.[axis] ?? 0));
  const { min, max, nonFinite } = extentOf(positions);
  return nonFinite > 0 ? undefined : min.map((least, axis) => [least, max[axis]]);
}

/** Drops the points with a non-finite coordinate, which LAS cannot store. */
export function finitePointsOf(cloud: OutgoingCloud): OutgoingCloud {
  const { positions, count } = cloud;
  const rows = rowsSetIn(finiteMask(positions));
  const attributes = Object.entries(cloud.attributes).map(([name, values]) => [
    name,
    takeRows(values, count, rows),
  ]);
  return {
    ...cloud,
    count: rows.length,
    positions: takeRows(positions, count, rows),
    attributes: Object.fromEntries(attributes),
  };
}

const LARGEST_INTEGER = 2 ** 31 - 1;
/** A chosen scale may round coordinates to a thousandth of their unit, or a millionth of their usual range. */
const [FINE_SCALE, FINE_SHARE] = [1e-3, 1e-6];

/**
 * Throws if the scale is too coarse, since one distant point would otherwise cost all others their
 * precision.
 */
function refuseCoarse({ positions }: OutgoingCloud, scale: number, bounds: number[][]): void {
  const ranges = [0, 1, 2].map((axis) => usualRange(positions, axis) ?? [0, 0]);
  if (scale <= Math.max(FINE_SCALE, ...ranges.map(([low, high]) => FINE_SHARE * (high - low))))
    return;
  if (
    positions.every((value) => Math.abs(value - scale * Math.round(value / scale)) < FINE_SCALE / 2)
  )
    return;
  const spans = bounds.map(([min, max]) => max - min);
  const axis = spans.indexOf(Math.max(...spans));
  throw unsupported(
    (name) =>
      `${"xyz"[axis]} runs from ${bounds[axis].join(" to ")}, so LAS would round every coordinate to ` +
      `${scale}: leave out the stray points (${name("box")}), or use .ply`,
  );
}

/** The finest decimal scale that holds coordinates this far from their offset. */
function finestScale(reach: number): number {
  return Number(`1e${Math.max(-9, Math.ceil(Math.log10(reach / (LARGEST_INTEGER - 1))))}`);
}

/**
 * A lattice for the points of several files. Along each axis it is the finest of theirs, if that holds
 * the points of all exactly, and else the finest decimal one that spans them.
 */
export function commonLattice(
  all: readonly Lattice[],
  { min, max }: Record<"min" | "max", readonly number[]>,
): Lattice {
  const axes = [0, 1, 2].map((axis) => {
    const finest = all.reduce((best, own) =>
      Math.abs(own.scale[axis]) < Math.abs(best.scale[axis]) ? own : best,
    );
    const [scale, given] = [finest.scale[axis], finest.offset[axis]];
    const isWhole = (length: number): boolean =>
      Math.abs(length / scale - Math.round(length / scale)) < 1e-3;
    const reachFrom = (offset: number): number => Math.max(max[axis] - offset, offset - min[axis]);
    const middle = min[axis] / 2 + max[axis] / 2;
    const offset = [given, given + scale * Math.round((middle - given) / scale)].find(
      (one) => reachFrom(one) / Math.abs(scale) < LARGEST_INTEGER - 1,
    );
    if (
      offset !== undefined &&
      all.every((own) => isWhole(own.scale[axis]) && isWhole(own.offset[axis] - given))
    )
      return [scale, offset];
    return [finestScale(reachFrom(Math.round(middle))), Math.round(middle)];
  });
  return { scale: axes.map(([scale]) => scale), offset: axes.map(([, offset]) => offset) };
}

/** The given lattice, or else the finest decimal one that spans the cloud. */
export function latticeFor(cloud: OutgoingCloud, bounds: number[][]): Lattice {
  const { meta } = cloud;
  const offset = meta.offset ?? bounds.map(([min, max]) => Math.round(min / 2 + max / 2));
  const reach = bounds.map((ends, i) => Math.max(...ends.map((end) => Math.abs(end - offset[i]))));
  const scale = meta.scale ?? offset.map(() => finestScale(Math.max(...reach)));
  const isTriple = (values: number[]): boolean =>
    values?.length === 3 && [...values].every(Number.isFinite);
  if (!isTriple(scale) || !isTriple(offset) || scale.includes(0)) {
    throw invalid(`scale and offset need 3 numbers each, but are ${show(scale)}, ${show(offset)}`);
  }
  const axis = reach.findIndex((far, i) => Math.round(far / Math.abs(scale[i])) > LARGEST_INTEGER);
  if (axis >= 0) {
    throw unsupported(
      `${"xyz"[axis]} from ${bounds[axis].join(" to ")} does not fit LAS at the scale ` +
        `${scale[axis]} and the offset ${offset[axis]}: leave out like, or use .ply`,
    );
  }
  if (!meta.scale) refuseCoarse(cloud, scale[0], bounds);
  return { scale, offset };
}
