import { u32At } from "../../../cpu/kernels/access";
import { STL_RECORD_BYTES, TASK_ITEMS } from "./layout";
import { indices, triangleCount } from "./uniforms";
import { coordinateOf } from "./vertices";

// Each thread has these variables for itself: twice the vector area of the last triangle of `findNormal`.
let normalX: f64 = 0;
let normalY: f64 = 0;
let normalZ: f64 = 0;

// @inline
function endOfTriangles(task: u32): u32 {
  return min((task + 1) * TASK_ITEMS, triangleCount);
}

// @inline
function sideOf(triangle: u32, corner: u32, axis: u32): f64 {
  return (
    coordinateOf(u32At(indices, 3 * triangle + corner), axis) -
    coordinateOf(u32At(indices, 3 * triangle), axis)
  );
}

/** Returns the normal's length. */
// @inline
function findNormal(triangle: u32): f64 {
  const ux = sideOf(triangle, 1, 0);
  const uy = sideOf(triangle, 1, 1);
  const uz = sideOf(triangle, 1, 2);
  const vx = sideOf(triangle, 2, 0);
  const vy = sideOf(triangle, 2, 1);
  const vz = sideOf(triangle, 2, 2);
  normalX = uy * vz - uz * vy;
  normalY = uz * vx - ux * vz;
  normalZ = ux * vy - uy * vx;
  return sqrt(normalX * normalX + normalY * normalY + normalZ * normalZ);
}

/** Leaves the area of the task's triangles in its slot, and their volume as seen from the mesh's first corner. */
export function measureTriangles(task: u32, slot: usize): void {
  const apex = u32At(indices, 0);
  let area: f64 = 0;
  let volume: f64 = 0;
  for (let triangle = task * TASK_ITEMS; triangle < endOfTriangles(task); triangle++) {
    const first = u32At(indices, 3 * triangle);
    area += findNormal(triangle);
    volume += normalX * (coordinateOf(first, 0) - coordinateOf(apex, 0));
    volume += normalY * (coordinateOf(first, 1) - coordinateOf(apex, 1));
    volume += normalZ * (coordinateOf(first, 2) - coordinateOf(apex, 2));
  }
  v128.store(slot, f64x2(area / 2, volume / 6));
}

/** Leaves the task's triangles in its slot, wound the other way. */
export function reverseTriangles(task: u32, slot: usize): void {
  for (
    let at = indices + 12 * task * TASK_ITEMS;
    at < indices + 12 * endOfTriangles(task);
    at += 12, slot += 12
  ) {
    store<u32>(slot, load<u32>(at));
    store<u64>(slot, rotl<u64>(load<u64>(at, 4), 32), 4);
  }
}

/** Leaves the records of a binary STL file in the slot. */
export function packStlRecords(task: u32, slot: usize): void {
  for (
    let triangle = task * TASK_ITEMS;
    triangle < endOfTriangles(task);
    triangle++, slot += STL_RECORD_BYTES
  ) {
    const length = findNormal(triangle);
    const scale = length > 0 ? 1 / length : 0;
    v128.store(slot, f32x4(f32(normalX * scale), f32(normalY * scale), f32(normalZ * scale), 0));
    for (let corner: u32 = 0; corner < 3; corner++) {
      const vertex = u32At(indices, 3 * triangle + corner);
      store<f32>(slot + 12 * corner, f32(coordinateOf(vertex, 0)), 12);
      store<f32>(slot + 12 * corner, f32(coordinateOf(vertex, 1)), 16);
      store<f32>(slot + 12 * corner, f32(coordinateOf(vertex, 2)), 20);
    }
    store<u16>(slot, 0, 48);
  }
}
