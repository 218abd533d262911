// Cuts a grid into whole lines along one axis, as many at a time as fit a binding.
import { tooLarge } from "../core/errors.js";
import { type GridLayout, showShape } from "../core/grid.js";
import type { GpuJob } from "./job.js";
import { Part } from "./paged.js";

export interface Pencil {
  /** The number of lines. */
  readonly count: number;
  /** The number of lines that lie side by side, which is also the stride between a line's cells. */
  readonly inner: number;
  readonly part: Part;
}

export function lineTooLong({ shape }: GridLayout): Error {
  return tooLarge(`a line of a ${showShape(shape)} grid is too long for this GPU: use the CPU`);
}

/** The step between neighbours along an axis, in C order. */
export function strideAlong({ size }: GridLayout, axis: number): number {
  return size.slice(axis + 1).reduce((cells, side) => cells * side, 1);
}

export function pencilsAlong(
  job: GpuJob,
  grid: GridLayout,
  axis: number,
  lineBytes: number,
): Pencil[] {
  const [length, inner] = [grid.size[axis], strideAlong(grid, axis)];
  const outer = grid.cells / length / inner;
  const most = Math.floor(job.context.bindingBytes / lineBytes);
  if (most === 0) throw lineTooLong(grid);
  const [outerStep, innerStep] = [Math.max(Math.floor(most / inner), 1), Math.min(most, inner)];
  const pencils: Pencil[] = [];
  for (let slab = 0; slab < outer; slab += outerStep) {
    for (let column = 0; column < inner; column += innerStep) {
      const size = [
        Math.min(outerStep, outer - slab),
        length,
        Math.min(innerStep, inner - column),
      ] as const;
      const box = {
        size,
        stride: [length * inner, inner, 1] as const,
        offset: slab * length * inner + column,
      };
      const count = size[0] * size[2];
      pencils.push({ count, inner: size[2], part: new Part(job, box, count === outer * inner) });
    }
  }
  return pencils;
}
