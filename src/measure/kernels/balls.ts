// Finds the balls that no neighbour's covers, and paints each cell with the widest that holds it.
import { u32At } from "../../cpu/kernels/access";
import { listPair, openBox, rowAt, rowPitch, slicePitch } from "./box";
import { COVER_WORDS } from "./layout";
import { balls, boxBytes, covers, coverShift, depth, height, isVolume, layers } from "./uniforms";
import { layersPerTask, scale, weightX, weightY, weightZ, width } from "./uniforms";

/** The higher of the squares on either side along x. */
// @inline
function beside(at: usize): v128 {
  return i32x4.max_u(v128.load(at - 4), v128.load(at + 4));
}

/** For four cells, the highest square that each kind of step leads to. */
// @inline
function storeHighest(at: usize, up: usize, back: usize, to: usize): void {
  v128.store(to, beside(at), 16);
  v128.store(to, i32x4.max_u(v128.load(at - up), v128.load(at + up)), 32);
  v128.store(to, i32x4.max_u(beside(at - up), beside(at + up)), 48);
  const near = at - back;
  const far = at + back;
  v128.store(to, i32x4.max_u(v128.load(near), v128.load(far)), 64);
  v128.store(to, i32x4.max_u(beside(near), beside(far)), 80);
  const above = i32x4.max_u(v128.load(near - up), v128.load(far - up));
  v128.store(to, i32x4.max_u(above, i32x4.max_u(v128.load(near + up), v128.load(far + up))), 96);
  const corners = i32x4.max_u(beside(near - up), beside(far - up));
  v128.store(to, i32x4.max_u(corners, i32x4.max_u(beside(near + up), beside(far + up))), 112);
}

/** The first grid holds squared distances. Lists the cell and the square of each ball that counts. */
export function listBalls(_: u32, slot: usize, scratch: usize): void {
  const box = openBox(slot, scratch);
  const steps: u32 = isVolume ? 8 : 4;
  // There is no second grid and no record, so their room is free.
  const highest = scratch + boxBytes;
  for (let line = 0; line < box.slices * box.rows; line++) {
    const row = rowAt(box, scratch, line / box.rows, line % box.rows);
    const first = ((box.z + line / box.rows) * height + box.y + (line % box.rows)) * width + box.x;
    for (let x = 0, columns = box.columns; x < columns; x += 4) {
      if (!v128.any_true(v128.load(row + 4 * x))) continue;
      storeHighest(row + 4 * x, rowPitch(box), slicePitch(box), highest);
      for (let lane = 0, lanes = min(columns - x, 4); lane < lanes; lane++) {
        const square = u32At(row, x + lane);
        if (square == 0) continue;
        let cover = covers + 4 * COVER_WORDS * (square >> coverShift);
        if (u32At(cover, COVER_WORDS) < square) cover += 4 * COVER_WORDS;
        let isCovered: u32 = 0;
        for (let step: u32 = 1; step < steps; step++) {
          isCovered |= u32(u32At(highest, 4 * step + lane) > max(u32At(cover, step), square));
        }
        if (!isCovered) listPair(box, first + x + lane, square);
      }
    }
  }
}

/** The most steps of this weight whose square is at most `room`. */
// @inline
export function reachOf(room: f64, weight: f64): i32 {
  return i32(sqrt(room / weight));
}

// @inline
function raiseSpan(at: usize, length: i32, squares: v128): void {
  for (; length > 4; length -= 4, at += 16) v128.store(at, i32x4.max_u(v128.load(at), squares));
  const last = v128.and(squares, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(length)));
  v128.store(at, i32x4.max_u(v128.load(at), last));
}

/** Paints the rows from `top` up to `bottom` of a disc. `plane` is where row 0 would lie. */
// @inline
function paintDisc(plane: usize, top: i32, bottom: i32, cell: u32, room: f64, square: u32): void {
  const y = i32(cell / u32(width)) % height;
  const x = i32(cell % u32(width));
  const reach = reachOf(room, weightY);
  const squares = i32x4.splat(square);
  for (let row = max(y - reach, top), end = min(y + reach + 1, bottom); row < end; row++) {
    const half = reachOf(room - weightY * f64(row - y) * f64(row - y), weightX);
    const left = max(x - half, 0);
    raiseSpan(plane + 4 * (row * width + left), min(x + half + 1, width) - left, squares);
  }
}

export function squaresToDiameters(at: usize, bytes: usize): void {
  for (const end = at + bytes; at < end; at += 16) {
    v128.store(at, f32x4.mul(f32x4.sqrt(f32x4.convert_i32x4_u(v128.load(at))), f32x4.splat(scale)));
  }
}

/** Leaves the thickness of a task's layers in its slot. */
export function paintBalls(task: i32, slot: usize): void {
  const count = isVolume ? depth : height;
  const layerBytes = 4 * (isVolume ? height * width : width);
  const weight = isVolume ? weightZ : weightY;
  const first = task * layersPerTask;
  const end = min(first + layersPerTask, count);
  memory.fill(slot, 0, (end - first) * layerBytes);
  for (let layer = 0; layer < count; layer++) {
    const gap = f64(max(max(first - layer, layer + 1 - end), 0));
    if (weight * gap * gap >= f64(u32At(layers, 2 * layer + 1))) continue;
    for (let ball = u32At(layers, 2 * layer); ball < u32At(layers, 2 * layer + 2); ball++) {
      const cell = u32At(balls, 2 * ball);
      const square = u32At(balls, 2 * ball + 1);
      const room = f64(square - 1);
      if (weight * gap * gap > room) continue;
      if (!isVolume) paintDisc(slot - first * layerBytes, first, end, cell, room, square);
      for (let z = first; isVolume && z < end; z++) {
        const rest = room - weight * f64(z - layer) * f64(z - layer);
        if (rest >= 0) paintDisc(slot + (z - first) * layerBytes, 0, height, cell, rest, square);
      }
    }
  }
  squaresToDiameters(slot, (end - first) * layerBytes);
}
