// Runs a pass that includes `box.wgsl` over boxes whose cells fit a binding.
import { type Box, cellsIn, indexIn, triple, withAxis } from "../../core/boxes.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import { Part } from "../../gpu/paged.js";
import type { Constants, Shader } from "../../gpu/shader.js";
import { cellsAround } from "../tally.js";
import type { DeviceKeys } from "./keys.js";

/**
 * The number of rows that one invocation walks down. Consecutive equal keys cost only one update of
 * the table.
 */
const LANE_ROWS = 16;

export function halvesOf({ start, size }: Box): Box[] {
  const axis = size.indexOf(Math.max(...size));
  const half = Math.ceil(size[axis] / 2);
  return [
    { start, size: withAxis(size, axis, half) },
    {
      start: withAxis(start, axis, start[axis] + half),
      size: withAxis(size, axis, size[axis] - half),
    },
  ];
}

export function boxesOf(job: GpuJob, { grid }: DeviceKeys, positions: Box): Box[] {
  const split = (box: Box): Box[] =>
    4 * cellsIn(cellsAround(box, grid.size).size) <= job.context.bindingBytes
      ? [box]
      : halvesOf(box).flatMap(split);
  return grid.cells > 0 ? split(positions) : [];
}

/** Returns a function that dispatches a pass over the box. */
export function openBox(
  job: GpuJob,
  { start, size }: Box,
  first: DeviceKeys,
  second?: DeviceKeys,
): (shader: Shader, args: Arguments, constants?: Constants) => void {
  const { grid } = first;
  const cells = cellsAround({ start, size }, grid.size);
  const stride = [grid.size[1] * grid.size[2], grid.size[2], 1] as const;
  const view = { size: cells.size, stride, offset: indexIn(grid.size, cells.start) };
  const part = new Part(job, view, cellsIn(cells.size) === grid.cells);
  const isVolume = grid.shape.length === 3;
  const tile = isVolume ? [8, LANE_ROWS, 32] : [1, 8 * LANE_ROWS, 32];
  const tiles = triple((axis) => Math.ceil(size[axis] / tile[axis]));
  const keys = part.read(grid.array, 4);
  const own = {
    first: keys,
    second: second ? part.read(second.grid.array, 4) : keys,
    box: {
      start,
      end: triple((axis) => start[axis] + size[axis]),
      cellsStart: cells.start,
      cellsSize: cells.size,
      firstBlank: first.keying.blank,
      secondBlank: second?.keying.blank ?? 0,
      isVolume,
      tiles,
      stride,
    },
  };
  return (shader, args, constants) =>
    job.dispatch(shader, cellsIn(tiles), { ...own, ...args }, { LANE_ROWS, ...constants });
}
