// Stores labels in fewer bytes.
import { acquirePool } from "#codec-pool";
import { allocate, dtypeOf, isFloat, type TypedArray } from "../../core/dtype.js";
import { invalidOption } from "../../core/errors.js";
import { labelTypeFor, labelTypeOption } from "../../core/label-types.js";
import { allocateShared, isShared } from "../../core/shared.js";
import { doAll, inOrder } from "../pool/pool.js";
import type { WriteGridOptions } from "../types.js";

const VALUES_PER_TASK = 2 ** 20;

export async function narrowed(
  data: TypedArray,
  { dtype, threads }: WriteGridOptions,
): Promise<TypedArray> {
  if (dtype === undefined || dtype === dtypeOf(data)) return data;
  labelTypeOption().check("dtype", dtype);
  if (isFloat(dtypeOf(data))) {
    throw invalidOption(
      "dtype",
      `is for whole numbers, but the grid is ${dtypeOf(data)}: leave it out`,
    );
  }
  const pool = acquirePool(data.byteLength, isShared(data) ? threads : 1);
  const partsOf = (values: TypedArray): TypedArray[] =>
    Array.from({ length: Math.ceil(values.length / VALUES_PER_TASK) }, (_, part) =>
      values.subarray(part * VALUES_PER_TASK, (part + 1) * VALUES_PER_TASK),
    );
  try {
    const parts = partsOf(data);
    let [least, greatest] = [0, 0];
    const ranging = parts.map((part) => () => pool.run("rangeOf", part));
    for await (const [low, high] of inOrder(ranging, pool.concurrency)) {
      [least, greatest] = [Math.min(least, low), Math.max(greatest, high)];
    }
    const chosen = labelTypeFor(dtype, greatest, least);
    if (chosen === dtypeOf(data)) return data;
    const narrow = (isShared(data) ? allocateShared : allocate)(chosen, data.length);
    const copying = partsOf(narrow).map(
      (to, at) => () => pool.run("copyValues", { from: parts[at], to }),
    );
    await doAll(copying, pool.concurrency);
    return narrow;
  } finally {
    pool.release();
  }
}
