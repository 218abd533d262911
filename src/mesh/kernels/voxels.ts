// Samples a mesh at the centres of voxels. A task leaves some rows in its slot.
import { closestTriangle, squareToTriangle } from "./closest";
import { crossesBeyond, nextCrossing, startLine } from "./crossings";
import { endOfRows } from "./cuts";
import { stepOf } from "./lattice";
import { STACK_BYTES } from "./layout";
import { isBehind, isInside } from "./sides";
import { firstVoxelX, firstVoxelY, firstVoxelZ, height, isClosed, originX } from "./uniforms";
import { rowsPerTask, voxelSize, width } from "./uniforms";
import { NONE } from "./walk";

// @inline
function centreOf(first: f64, voxel: u32): f64 {
  return (first + f64(voxel) + 0.5) * voxelSize;
}

/** For a closed mesh, one walk finds all crossings of a row. `flags` gets a byte for each voxel. */
function fillRow(flags: usize, y: f64, z: f64, scratch: usize): void {
  memory.fill(flags, 0, width);
  const line = startLine(y, z, scratch);
  while (nextCrossing(line, -1, scratch)) {
    let before: u32 = 0;
    for (let step: u32 = 1 << (31 - clz(width)); step > 0; step >>= 1) {
      const voxel = before + step - 1;
      if (voxel < width && crossesBeyond(stepOf(centreOf(firstVoxelX, voxel), originX)))
        before += step;
    }
    if (before > 0) store<u8>(flags + before - 1, load<u8>(flags + before - 1) ^ 1);
  }
  for (let at = flags + width - 1, isOdd: u8 = 0; at >= flags; at--) {
    isOdd ^= load<u8>(at);
    store<u8>(at, isOdd);
  }
}

export function fillRows(task: u32, slot: usize, scratch: usize): void {
  for (let row = task * rowsPerTask; row < endOfRows(task); row++, slot += width) {
    const y = centreOf(firstVoxelY, row % height);
    const z = centreOf(firstVoxelZ, row / height);
    if (isClosed) fillRow(slot, y, z, scratch);
    for (let voxel: u32 = 0; voxel < width && !isClosed; voxel++) {
      store<u8>(slot + voxel, u8(isInside(centreOf(firstVoxelX, voxel), y, z, scratch)));
    }
  }
}

/** The scratch has a byte for each voxel of a row, after the stack. */
export function measureRows(task: u32, slot: usize, scratch: usize): void {
  const flags = scratch + STACK_BYTES;
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    const y = centreOf(firstVoxelY, row % height);
    const z = centreOf(firstVoxelZ, row / height);
    if (isClosed) fillRow(flags, y, z, scratch);
    for (let voxel: u32 = 0, position = NONE; voxel < width; voxel++, slot += 4) {
      const x = centreOf(firstVoxelX, voxel);
      position = closestTriangle(x, y, z, position, scratch);
      const distance = f32(sqrt(squareToTriangle(position, x, y, z, Infinity)));
      const isNegative = isClosed
        ? load<u8>(flags + voxel) != 0
        : isBehind(position, x, y, z, scratch);
      store<f32>(slot, isNegative && distance > 0 ? -distance : distance);
    }
  }
}
