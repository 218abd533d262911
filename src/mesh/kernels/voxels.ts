// Samples a mesh at the centres of voxels. A task leaves some rows in its slot.
import { setU32, u32At } from "../../cpu/kernels/access";
import { closestTriangle, squareToTriangle } from "./closest";
import { crossesBeyond, nextCrossing, signOfCrossing, startLine } from "./crossings";
import { endOfRows } from "./cuts";
import { dotOf, stepOf } from "./lattice";
import { STACK_BYTES } from "./layout";
import { isBehind } from "./sides";
import { firstVoxelX, firstVoxelY, firstVoxelZ, height, isClosed, originX } from "./uniforms";
import { rowsPerTask, scale, voxelSize, width } from "./uniforms";
import { NONE } from "./walk";
import { isSteady, leeway, onLattice, rimShareAt } from "./winding";

// @inline
function centreOf(first: f64, voxel: u32): f64 {
  return (first + f64(voxel) + 0.5) * voxelSize;
}

/** One walk finds all crossings of a row. Each voxel gets its `countCrossings`, after the stack in the scratch. */
function countRow(y: f64, z: f64, scratch: usize): usize {
  const counts = scratch + STACK_BYTES;
  memory.fill(counts, 0, 4 * width);
  const line = startLine(y, z, scratch);
  while (nextCrossing(line, -1, scratch)) {
    let before: u32 = 0;
    for (let step: u32 = 1 << (31 - clz(width)); step > 0; step >>= 1) {
      const voxel = before + step - 1;
      if (voxel < width && crossesBeyond(stepOf(centreOf(firstVoxelX, voxel), originX)))
        before += step;
    }
    if (before > 0) setU32(counts, before - 1, u32At(counts, before - 1) + signOfCrossing());
  }
  for (let voxel = width, sum: u32 = 0; voxel > 0; voxel--) {
    sum += u32At(counts, voxel - 1);
    setU32(counts, voxel - 1, sum);
  }
  return counts;
}

/** The rim's share of the winding number is found only once for each stretch in which it cannot matter more. */
function fillOpenRow(flags: usize, counts: usize, y: f64, z: f64): void {
  for (let voxel: u32 = 0, stretch = width; voxel < width;) {
    const point = onLattice(centreOf(firstVoxelX, voxel), y, z);
    const share = dotOf(point, point) < 1e30 ? rimShareAt(point, u32At(counts, voxel)) : NaN;
    stretch = isNaN(share) ? 1 : min(4 * stretch, width - voxel);
    while (stretch > 1 && !isSteady(point, f32(f64(stretch) * voxelSize * scale), leeway))
      stretch = (stretch + 3) >> 2;
    for (const end = voxel + stretch; voxel < end; voxel++)
      store<u8>(flags + voxel, u8(f64(i32(u32At(counts, voxel))) + share > 0.5));
  }
}

export function fillRows(task: u32, slot: usize, scratch: usize): void {
  for (let row = task * rowsPerTask; row < endOfRows(task); row++, slot += width) {
    const y = centreOf(firstVoxelY, row % height);
    const z = centreOf(firstVoxelZ, row / height);
    const counts = countRow(y, z, scratch);
    if (!isClosed) fillOpenRow(slot, counts, y, z);
    else
      for (let voxel: u32 = 0; voxel < width; voxel++)
        store<u8>(slot + voxel, u32At(counts, voxel) & 1);
  }
}

export function measureRows(task: u32, slot: usize, scratch: usize): void {
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    const y = centreOf(firstVoxelY, row % height);
    const z = centreOf(firstVoxelZ, row / height);
    const counts = isClosed ? countRow(y, z, scratch) : 0;
    for (let voxel: u32 = 0, position = NONE; voxel < width; voxel++, slot += 4) {
      const x = centreOf(firstVoxelX, voxel);
      position = closestTriangle(x, y, z, position, scratch);
      const distance = f32(sqrt(squareToTriangle(position, x, y, z, Infinity)));
      const isNegative = isClosed
        ? (u32At(counts, voxel) & 1) != 0
        : isBehind(position, x, y, z, scratch);
      store<f32>(slot, isNegative && distance > 0 ? -distance : distance);
    }
  }
}
