import { allocate, type ArrayOf, type DType, dtypeOf, type TypedArray } from "./dtype.js";
import { invalid, invalidOption, show } from "./errors.js";

/** What every call takes. */
export interface CallOptions<Result = unknown> {
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal;
  /** Called with fractions that never fall, the last of them 1. */
  onProgress?: (fraction: number) => void;
  /** An earlier result of the same call and size, whose memory is used again. */
  out?: Result;
}

const CALL_OPTIONS = ["signal", "onProgress", "out"];

/** Refuses anything but an object whose keys are all `known`. */
export function checkKeys<T extends object>(
  call: string,
  options: T | undefined,
  known: readonly string[],
): Partial<T> {
  if (options === undefined) return {};
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw invalid(`the options of ${call} must be an object, but are ${show(options)}`);
  }
  for (const key of Object.keys(options)) {
    if (!known.includes(key)) {
      throw invalid(`${call} has no option ${show(key)}: it takes ${known.join(", ")}`);
    }
  }
  return options;
}

/** For a call without options. The index that `Array.prototype.map` passes on is none. */
export function refuseOptions(call: string, extra: unknown): void {
  const [key] = typeof extra === "object" ? Object.keys(extra ?? {}) : [];
  if (key !== undefined) throw invalid(`${call} has no option ${show(key)}: it takes none`);
}

/** Checks the keys of a call's options, and the options that all calls share. */
export function checkOptions<T extends CallOptions>(
  call: string,
  options: T | undefined,
  known: readonly string[],
): Partial<T> {
  const checked = checkKeys(call, options, [...known, ...CALL_OPTIONS]);
  const { signal, onProgress, out } = checked;
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw invalidOption("signal", `must be an AbortSignal, but is ${show(signal)}`);
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw invalidOption("onProgress", `must be a function, but is ${show(onProgress)}`);
  }
  if (out !== undefined && (typeof out !== "object" || out === null)) {
    throw invalidOption("out", `must be an earlier result of ${call}, but is ${show(out)}`);
  }
  signal?.throwIfAborted();
  return checked;
}

export function checkFlag(name: string, value: unknown, fallback = false): boolean {
  if (value === undefined) return fallback;
  if (typeof value !== "boolean") {
    throw invalidOption(name, `must be true or false, but is ${show(value)}`);
  }
  return value;
}

export function checkWhole(name: string, value: unknown, least: number, most = Infinity): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most) {
    const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
    throw invalidOption(name, `must be a whole number ${range}, but is ${show(value)}`);
  }
  return value;
}

/** A distance: 0 and `Infinity` are allowed. */
export function checkLength(name: string, value: unknown): number {
  if (typeof value !== "number" || !(value >= 0)) {
    throw invalidOption(name, `must be a number of 0 or more, but is ${show(value)}`);
  }
  return value;
}

/** The items of an array or a typed array, or `undefined` for anything else. */
export function listOf(value: unknown): unknown[] | undefined {
  const isList = Array.isArray(value) || dtypeOf(value) !== undefined;
  return isList ? Array.from(value as ArrayLike<unknown>) : undefined;
}

/**
 * The array for one part of a result: the one that `pick` finds in `out`, or a new one.
 * A used array still holds its old values.
 */
export function resultArray<D extends DType, Result>(
  dtype: D,
  length: number,
  out: Result | undefined,
  pick: (out: Result) => unknown,
  inputs: readonly (TypedArray | undefined)[] = [],
): ArrayOf<D> {
  if (out === undefined) return allocate(dtype, length);
  const used = pick(out) as ArrayOf<D>;
  if (dtypeOf(used) !== dtype || used.length !== length) {
    throw invalidOption(
      "out",
      `holds ${show(used)} where ${length} ${dtype} values belong: ` +
        "pass an earlier result of the same call and size",
    );
  }
  checkApartFrom({ data: used }, inputs);
  return used;
}

/** Refuses a grid or a handle as `out` if it lies in the memory of an input: a typed array, or a GPU buffer. */
export function checkApartFrom(out: unknown, inputs: readonly unknown[]): void {
  const { data, buffer = data?.buffer } = (out ?? {}) as { data?: TypedArray; buffer?: unknown };
  if (
    buffer &&
    inputs.some((input) => (ArrayBuffer.isView(input) ? input.buffer : input) === buffer)
  ) {
    throw invalidOption(
      "out",
      "shares its memory with the input, which is never changed: pass another",
    );
  }
}

export function checkFinite(name: string, value: unknown): number {
  if (!Number.isFinite(value))
    throw invalidOption(name, `must be a finite number, but is ${show(value)}`);
  return value as number;
}

/** An upper limit on a count, which is `Infinity` unless it is given. */
export function checkLimit(name: string, value: unknown): number {
  return value === undefined || value === Infinity ? Infinity : checkWhole(name, value, 0);
}

/** The sizes, inclusive, of the components or clusters that stay. */
export interface SizeRange {
  readonly minSize: number;
  readonly maxSize: number;
}

export function checkSizeRange(options: Partial<SizeRange>): SizeRange {
  const minSize = checkWhole("minSize", options.minSize ?? 0, 0);
  const maxSize = checkLimit("maxSize", options.maxSize);
  if (minSize > maxSize) {
    throw invalid(
      (name) =>
        `${name("minSize")} ${minSize} is above ${name("maxSize")} ${maxSize}: nothing could stay`,
    );
  }
  return { minSize, maxSize };
}

export const ANY_SIZE: SizeRange = { minSize: 0, maxSize: Infinity };

export function dropsSomeSizes({ minSize, maxSize }: SizeRange): boolean {
  return minSize > 1 || maxSize < Infinity;
}

export function checkPositive(name: string, value: unknown): number {
  if (typeof value !== "number" || !(value > 0 && value < Infinity)) {
    throw invalidOption(name, `must be a finite number above 0, but is ${show(value)}`);
  }
  return value;
}
