// The scale and offset at which a cloud's coordinates become the integers of LAS.
import { invalid, show } from "../../../core/errors.js";
import { rowsWhere, takeRows } from "../../../core/rows.js";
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
  const [min, max] = [Infinity, -Infinity].map((far) => new Float64Array(3).fill(far));
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value >= min[axis] && value <= max[axis]) continue;
      if (!Number.isFinite(value)) return undefined;
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return [0, 1, 2].map((axis) => [min[axis], max[axis]]);
}

/** Drops the points with a non-finite coordinate, which LAS cannot store. */
export function finitePointsOf(cloud: OutgoingCloud): OutgoingCloud {
  const { positions, count } = cloud;
  const rows = rowsWhere(count, (row) =>
    Number.isFinite(0 * positions[3 * row] * positions[3 * row + 1] * positions[3 * row + 2]),
  );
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

/** The given lattice, or else the finest decimal one that spans the cloud. */
export function latticeFor(cloud: OutgoingCloud, bounds: number[][]): Lattice {
  const { meta } = cloud;
  const offset = meta.offset ?? bounds.map(([min, max]) => Math.round(min / 2 + max / 2));
  const reach = bounds.map((ends, i) => Math.max(...ends.map((end) => Math.abs(end - offset[i]))));
  const power = Math.max(-9, Math.ceil(Math.log10(Math.max(...reach) / (LARGEST_INTEGER - 1))));
  const scale = meta.scale ?? offset.map(() => Number(`1e${power}`));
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
