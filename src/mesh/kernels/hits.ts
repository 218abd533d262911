// Queries are answered in the order of their pairs, and each result is written to its query's place.
import { u32At } from "../../cpu/kernels/access";
import { storeXyz } from "./cuts";
import { lengthOf } from "./lattice";
import { TASK_QUERIES } from "./layout";
import { areaVectorOf } from "./pieces";
import { corners, foundAreDoubles, foundNormals, foundPositions, foundTriangles } from "./uniforms";
import {
  foundDistances,
  pairs,
  pointCount,
  points,
  pointsAreDoubles,
  pointStride,
} from "./uniforms";
import { NONE } from "./walk";

// @inline
export function endOfQueries(task: u32): u32 {
  return min((task + 1) * TASK_QUERIES, pointCount);
}

export function storeHit(query: u32, position: u32, x: f64, y: f64, z: f64): void {
  const isHit = position != NONE;
  store<u32>(foundTriangles + 4 * query, isHit ? u32At(corners, 4 * position + 3) : NONE);
  if (foundAreDoubles) {
    v128.store(foundPositions + 24 * query, f64x2(x, y));
    store<f64>(foundPositions + 24 * query, z, 16);
  } else storeXyz(foundPositions + 12 * query, f32x4(f32(x), f32(y), f32(z), 0));
  if (!foundNormals) return;
  const normal = isHit ? areaVectorOf(position) : f32x4.splat(NaN);
  const length = lengthOf(normal);
  storeXyz(foundNormals + 12 * query, f32x4.div(normal, f32x4.splat(length == 0 ? 1 : length)));
}

/**
 * Brings a task's items of an array into the cache. Its queries lie all over that array, and only in a
 * short loop do the cache misses overlap. The sum is stored so that the compiler keeps the loads.
 */
export function prefetch(task: u32, array: usize, itemBytes: u32, scratch: usize): void {
  let sum: u32 = 0;
  for (let at = task * TASK_QUERIES, end = endOfQueries(task); at < end; at++)
    sum += load<u8>(array + itemBytes * u32At(pairs, 2 * at + 1));
  store<u32>(scratch, sum);
}

export function prefetchHits(task: u32, scratch: usize): void {
  prefetch(task, points, pointStride * (pointsAreDoubles ? 8 : 4), scratch);
  prefetch(task, foundDistances, 4, scratch);
  prefetch(task, foundTriangles, 4, scratch);
  prefetch(task, foundPositions, foundAreDoubles ? 24 : 12, scratch);
}
