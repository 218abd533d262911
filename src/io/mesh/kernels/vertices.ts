import { TASK_ITEMS } from "./layout";
import { areDoubles, givesDoubles, matrix, positions, vertexCount } from "./uniforms";

// @inline
export function coordinateOf(vertex: u32, axis: u32): f64 {
  const at: usize = 3 * vertex + axis;
  return areDoubles ? load<f64>(positions + 8 * at) : f64(load<f32>(positions + 4 * at));
}

/** Leaves the task's vertices in its slot. */
export function moveVertices(task: u32, slot: usize): void {
  for (
    let vertex = task * TASK_ITEMS;
    vertex < min((task + 1) * TASK_ITEMS, vertexCount);
    vertex++
  ) {
    const x = coordinateOf(vertex, 0);
    const y = coordinateOf(vertex, 1);
    const z = coordinateOf(vertex, 2);
    for (let row = matrix; row < matrix + 96; row += 32, slot += givesDoubles ? 8 : 4) {
      const moved =
        load<f64>(row) * x + load<f64>(row, 8) * y + load<f64>(row, 16) * z + load<f64>(row, 24);
      if (givesDoubles) store<f64>(slot, moved);
      else store<f32>(slot, f32(moved));
    }
  }
}
