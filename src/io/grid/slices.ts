// A volume from one file a slice.
import { acquirePool } from "#codec-pool";
import { allocate, dtypeOf } from "../../core/dtype.js";
import { invalid, tooLarge } from "../../core/errors.js";
import { MAX_CELLS, showShape } from "../../core/grid.js";
import { allocateShared } from "../../core/shared.js";
import { type CodecPool, DECODING_EFFORT, inOrder } from "../pool/pool.js";
import type { PictureFormat } from "../pool/decoders.js";
import { missingSlices } from "./missing-slices.js";
import { flatSpacingNote, noted } from "../notes.js";
import { baseName } from "../binary/source.js";
import type { GridFile, ReadGridOptions } from "../types.js";
import { convertValues, floatTypeFor } from "../binary/values.js";

/** One thread decodes a file of these formats, so a pool takes whole slices. */
export function isPicture(format: string): format is PictureFormat {
  return ["png", "jpeg", "bmp"].includes(format);
}

/** A slice that has cells without data is in floats, and its neighbours may not be. */
function describe({ shape, data }: GridFile, asFloats = false): string {
  return `${showShape(shape)} ${asFloats ? floatTypeFor(dtypeOf(data)) : dtypeOf(data)}`;
}

const MOST_SLICES = 1_000_000;

/**
 * The place of each file in the volume. Names that differ only in their last number, and mostly
 * count in equal steps, tell of the slices that are missing between them.
 */
function placesOf(names: readonly string[], options: ReadGridOptions): number[] {
  const parts = names.map((name) => /^(.*?)(\d+)\D*$/.exec(baseName(name)));
  const numbers = parts.map((part) => (part?.[1] === parts[0]?.[1] ? Number(part?.[2]) : NaN));
  const steps = numbers.slice(1).map((number, z) => number - numbers[z]);
  const usual = steps.toSorted((a, b) => a - b)[steps.length >> 1];
  const gap = steps.findIndex((step) => step > usual);
  const places = numbers.map((number) => (number - numbers[0]) / usual);
  const isCounted = steps.every((step) => step > 0 && step % usual === 0);
  if (gap < 0 || !isCounted || places.at(-1)! >= MOST_SLICES) return [...names.keys()];
  const fault = `the numbering jumps from ${baseName(names[gap])} to ${baseName(names[gap + 1])}`;
  return missingSlices(options, fault) === "nearest" ? places : [...names.keys()];
}

export async function stackSlices(
  names: readonly string[],
  first: GridFile,
  read: (index: number, pool: CodecPool) => Promise<GridFile>,
  options: ReadGridOptions,
): Promise<GridFile> {
  const { shared, threads, onProgress, onHeader } = options;
  if (first.shape.length !== 2) {
    throw invalid(
      (name) =>
        `${names[0]} is ${describe(first)}, not one slice: open it on its own, ` +
        `or read each file as a frame (${name("axes")} tzyx)`,
    );
  }
  const places = placesOf(names, options);
  /** The first slice of the volume that is nearer to file `z` than to the one before it. */
  const startOf = (z: number): number =>
    z === 0 ? 0 : z === places.length ? places[z - 1] + 1 : ((places[z - 1] + places[z]) >> 1) + 1;
  const shape = [startOf(places.length), ...first.shape];
  const cells = shape[0] * first.data.length;
  if (cells > MAX_CELLS) {
    throw tooLarge(
      `the slices make ${showShape(shape)} voxels, and the limit is 2³¹ - 1: ` +
        "use fewer, or store them as Zarr",
    );
  }
  onHeader?.({ shape: [...shape], dtype: dtypeOf(first.data) });
  let data = (shared ? allocateShared : allocate)(dtypeOf(first.data), cells) as GridFile["data"];
  let noData: number | undefined;
  const notes = new Set<string>();
  const add = (slice: GridFile, z: number): void => {
    noData ??= slice.meta.noData;
    const asFloats = noData !== undefined && !first.meta.raw;
    if (describe(slice, asFloats) !== describe(first, asFloats)) {
      throw invalid(
        `${names[z]} is ${describe(slice)}, but ${names[0]} is ${describe(first)}: ` +
          "keep only the slices of one volume together",
      );
    }
    if (asFloats) data = convertValues(data, floatTypeFor(dtypeOf(data)));
    const values = convertValues(slice.data, dtypeOf(data));
    for (let at = startOf(z); at < startOf(z + 1); at++)
      data.set(values as never, at * values.length);
    slice.meta.notes?.forEach((note) => notes.add(note));
    onProgress?.((z + 1) / names.length);
  };
  // The readers of the slices find this pool, and share it.
  const pool = acquirePool(
    (isPicture(first.meta.format) ? DECODING_EFFORT : 1) * data.byteLength,
    threads,
  );
  const reads = names.map((_, z) => async () => (z === 0 ? first : read(z, pool)));
  try {
    let z = 0;
    for await (const slice of inOrder(reads, pool.concurrency)) add(slice, z++);
  } finally {
    pool.release();
  }
  const { format, unit, indexed, channels, frames, scale, intercept, raw } = first.meta;
  const kept = { indexed, channels, frames, scale, intercept, raw, noData };
  const meta = {
    format,
    ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)),
    ...noted(first.spacing && flatSpacingNote(first.spacing, unit), ...notes),
  };
  return { data, shape, meta };
}
