// The surfaces are sorted by small whole numbers. Most labels are such keys already, and others are ranked.
import {
  allocate,
  bytesOf,
  type DType,
  isBigInt,
  isFloat,
  type TypedArray,
} from "../../core/dtype.js";
import type { Value } from "../../core/mask.js";
import type { MeshParts } from "../../core/mesh.js";
import type { Extremes } from "../extremes/plan.js";
import type { RelabelOptions } from "../relabel/plan.js";

/** Larger labels are ranked, since there is an entry for every key up to the largest. */
const LARGEST_KEY = 2 ** 20;

export interface LabelKeys<G> {
  /** The grid itself, or a new one. */
  readonly grid: G;
  readonly keyCount: number;
  /** The label of each key from 1 on, unless the keys are the labels. */
  readonly labels?: TypedArray;
}

export interface KeyPasses<G> {
  extremes(): Promise<Extremes>;
  labels(): Promise<TypedArray>;
  relabel(selection: RelabelOptions<never>): Promise<G>;
}

export async function keysOf<G>(
  grid: G,
  dtype: DType,
  passes: KeyPasses<G>,
): Promise<LabelKeys<G>> {
  if (!isFloat(dtype)) {
    const { min, max } = await passes.extremes();
    if (min >= 0 && max <= LARGEST_KEY) return { grid, keyCount: Math.max(Number(max), 0) + 1 };
  }
  const labels = await passes.labels();
  // Keys are read as unsigned, so a rank that a short signed type cannot hold may wrap around.
  const ranks: TypedArray = allocate(bytesOf(dtype) < 4 ? dtype : "float64", labels.length);
  const keep = Array.from<Value>(labels);
  const map = keep.map((label, at): [Value, Value] => ((ranks[at] = at + 1), [label, ranks[at]]));
  return { grid: await passes.relabel({ keep, map }), keyCount: labels.length + 1, labels };
}

/** Leaves out the keys that no voxel has. */
export function partsOfLabels(
  { vertexOffsets, triangleOffsets }: MeshParts,
  { keyCount, labels }: LabelKeys<unknown>,
  dtype: DType,
): MeshParts & { count: number; label: TypedArray } {
  const keys: number[] = [];
  for (let key = 1; key < keyCount; key++) {
    if (vertexOffsets[key + 1] > vertexOffsets[key]) keys.push(key);
  }
  const label: TypedArray = allocate(dtype, keys.length);
  keys.forEach(
    (key, at) => (label[at] = labels?.[key - 1] ?? (isBigInt(dtype) ? BigInt(key) : key)),
  );
  const bounds = Uint32Array.from([...keys, keyCount]);
  return {
    count: keys.length,
    label,
    vertexOffsets: bounds.map((key) => vertexOffsets[key]),
    triangleOffsets: bounds.map((key) => triangleOffsets[key]),
  };
}
