import { allocate, type ArrayOf, type DType, dtypeOf, type TypedArray } from "./dtype.js";

function fits(
  used: unknown,
  dtype: DType | undefined,
  length: number,
  inputs: readonly unknown[],
): boolean {
  if (dtype === undefined || dtypeOf(used) !== dtype) return false;
  const { buffer, length: own } = used as TypedArray;
  return (
    own === length && !inputs.some((input) => (input as TypedArray | undefined)?.buffer === buffer)
  );
}

/** `used` if it fits as for `intoColumns`, or else a new array. */
export function columnFor<D extends DType>(
  dtype: D,
  length: number,
  used: unknown,
  inputs: readonly unknown[],
): ArrayOf<D> {
  return fits(used, dtype, length, inputs) ? (used as ArrayOf<D>) : allocate(dtype, length);
}

/**
 * For a result of columns, whose length the caller cannot foresee: moves each column into the one of
 * its name in `out`, if that fits and is not the memory of one of the `inputs`.
 */
export function intoColumns<T extends object>(
  result: T,
  out: object | undefined,
  inputs: readonly unknown[],
): T {
  const moved = Object.entries(result).map(([name, column]) => {
    const used = (out as Record<string, TypedArray | undefined> | undefined)?.[name];
    if (used === column || !fits(used, dtypeOf(column as unknown), column?.length, inputs))
      return [name, column];
    used!.set(column as never);
    return [name, used];
  });
  return Object.fromEntries(moved) as T;
}

/** One column after another: in their type, or as float64 if their types differ. */
export function concatenated(columns: readonly TypedArray[]): TypedArray {
  const [dtype = "uint32", ...others] = new Set(columns.map((column) => dtypeOf(column)));
  const length = columns.reduce((sum, column) => sum + column.length, 0);
  const all = allocate(others.length === 0 ? dtype : "float64", length);
  let at = 0;
  for (const column of columns) {
    all.set(
      (others.length === 0 ? column : Float64Array.from(column as Float64Array, Number)) as never,
      at,
    );
    at += column.length;
  }
  return all;
}
