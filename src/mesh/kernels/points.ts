// Reads points as they were given, and finds their box and their voxels.
import { TASK_ITEMS } from "./layout";
import {
  depth,
  firstVoxelX,
  firstVoxelY,
  firstVoxelZ,
  height,
  pointCount,
  points,
} from "./uniforms";
import { pointsAreDoubles, pointStride, voxelCounts, voxelSize, width } from "./uniforms";

// @inline
export function numberAt(array: usize, areDoubles: bool, index: u32): f64 {
  return areDoubles ? load<f64>(array + 8 * index) : f64(load<f32>(array + 4 * index));
}

// @inline
export function coordinateOf(point: u32, axis: u32): f64 {
  return numberAt(points, pointsAreDoubles, point * pointStride + axis);
}

// @inline
export function areFinite(x: f64, y: f64, z: f64): bool {
  return 0 * x + 0 * y + 0 * z == 0;
}

// @inline
export function endOfItems(task: u32, count: u32): u32 {
  return min((task + 1) * TASK_ITEMS, count);
}

/** Leaves the least x, y and z of the task's finite points in its slot, and then the negated greatest. */
export function boundPoints(task: u32, slot: usize): void {
  let first = f64x2.splat(Infinity);
  let second = first;
  let third = first;
  for (let point = task * TASK_ITEMS; point < endOfItems(task, pointCount); point++) {
    const x = coordinateOf(point, 0);
    const y = coordinateOf(point, 1);
    const z = coordinateOf(point, 2);
    if (!areFinite(x, y, z)) continue;
    first = f64x2.pmin(first, f64x2(x, y));
    second = f64x2.pmin(second, f64x2(z, -x));
    third = f64x2.pmin(third, f64x2(-y, -z));
  }
  v128.store(slot, first);
  v128.store(slot, second, 16);
  v128.store(slot, third, 32);
}

export function countInVoxels(task: u32): void {
  for (let point = task * TASK_ITEMS; point < endOfItems(task, pointCount); point++) {
    const x = floor(coordinateOf(point, 0) / voxelSize) - firstVoxelX;
    const y = floor(coordinateOf(point, 1) / voxelSize) - firstVoxelY;
    const z = floor(coordinateOf(point, 2) / voxelSize) - firstVoxelZ;
    if (!(x >= 0 && x < f64(width) && y >= 0 && y < f64(height) && z >= 0 && z < f64(depth)))
      continue;
    atomic.add<u32>(voxelCounts + 4 * ((u32(z) * height + u32(y)) * width + u32(x)), 1);
  }
}
