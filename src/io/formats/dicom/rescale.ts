import { type DType, dtypeOf, isFloat, type TypedArray } from "../../../core/dtype.js";
import { rangeOnThreads } from "../../../cpu/arrays.js";
import { allocateForLoop } from "../../../cpu/loops.js";
import { noDataNote, noted } from "../../notes.js";
import type { GridMeta } from "../../types.js";
import { floatTypeFor, scaleInto } from "../../binary/values.js";
import { blankPadding, holdsPadding } from "./padding.js";
import type { Plane } from "./planes.js";

/** Whole slopes and intercepts keep a CT scan in 16 bits, where float64 would take four times the memory. */
function scaledType(stored: TypedArray, planes: Plane[], isPadded: boolean): DType {
  const isWhole = planes.every(
    ({ scale, intercept }) => Number.isInteger(scale) && Number.isInteger(intercept),
  );
  if (!isWhole || isFloat(dtypeOf(stored))) return "float64";
  const [min, max] = rangeOnThreads(stored);
  const fits = (limit: number): boolean =>
    planes.every(({ scale, intercept, table }) =>
      (table ? [0xffff] : [min * scale + intercept, max * scale + intercept]).every(
        (end) => end >= -limit && end < limit,
      ),
    );
  if (isPadded) return fits(2 ** 24) ? "float32" : "float64";
  return fits(2 ** 15) ? "int16" : fits(2 ** 31) ? "int32" : "float64";
}

function mapSlice(slice: TypedArray, target: TypedArray, { scale, intercept, table }: Plane): void {
  if (!table) return void scaleInto(target, slice, scale, intercept);
  const { first, entries } = table;
  for (let i = 0; i < slice.length; i++) {
    target[i] = entries[Math.min(Math.max((slice[i] as number) - first, 0), entries.length - 1)];
  }
}

/** Each plane has a slope and an intercept of its own, which in PET differ. Padding becomes NaN. */
export function rescale(
  stored: TypedArray,
  planes: Plane[],
  raw = false,
): { data: TypedArray } & Partial<GridMeta> {
  const size = stored.length / planes.length;
  const sliceOf = (values: TypedArray, z: number): TypedArray =>
    values.subarray(z * size, (z + 1) * size);
  const [{ scale, intercept }] = planes;
  const isShared = planes.every(
    (plane) => plane.scale === scale && plane.intercept === intercept && !plane.table,
  );
  const isUnscaled = isShared && scale === 1 && intercept === 0;
  const noData = planes.find((plane, z) => holdsPadding(sliceOf(stored, z), plane))?.padding![0];
  const isPadded = noData !== undefined;
  if (isUnscaled && !isPadded) return { data: stored };
  const facts = {
    ...(isShared && !isUnscaled && { scale, intercept }),
    ...(isPadded && { noData }),
  };
  if (raw) {
    const note =
      "the stored values have no common scale, so those of two slices may not be comparable";
    return { data: stored, raw, ...facts, ...noted(!isShared && note) };
  }
  const dtype = isUnscaled ? floatTypeFor(dtypeOf(stored)) : scaledType(stored, planes, isPadded);
  const isInPlace = dtype === "int16" && stored.BYTES_PER_ELEMENT === 2;
  const data = isInPlace
    ? new Int16Array(stored.buffer, stored.byteOffset, stored.length)
    : allocateForLoop(dtype, stored.length);
  if (isShared) scaleInto(data, stored, scale, intercept);
  planes.forEach((plane, z) => {
    if (!isShared) mapSlice(sliceOf(stored, z), sliceOf(data, z), plane);
    if (isPadded) blankPadding(sliceOf(stored, z), sliceOf(data, z) as Float32Array, plane);
  });
  return { data, ...facts, ...noted(isPadded && noDataNote(noData)) };
}
