// Runs passes of `segments.wgsl` one after another, back and forth between two fields.
import type { GridLayout } from "../../core/grid.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Paged } from "../../gpu/paged.js";
import { pencilsAlong } from "../../gpu/pencils.js";
import type { Constants, Shader } from "../../gpu/shader.js";

export interface LinePass {
  readonly shader: Shader;
  readonly axis: number;
  readonly wraps: boolean;
  readonly args: Arguments;
  readonly constants?: Constants;
}

/** Reads the first of `fields`, and gives them back with the result first. */
export async function filterLines(
  job: GpuJob,
  grid: GridLayout,
  passes: readonly LinePass[],
  fields: readonly Paged[],
  elementBytes = 4,
): Promise<Paged[]> {
  let [from, to] = fields;
  for (const { shader, axis, wraps, args, constants } of passes) {
    const length = grid.size[axis];
    for (const { count, inner, part } of pencilsAlong(job, grid, axis, length * elementBytes)) {
      await job.scoped(() => {
        const arrays = {
          source: part.read(from, elementBytes),
          filtered: part.write(to, elementBytes),
        };
        const all = { ...args, ...arrays, lines: { length, inner, wraps } };
        job.forEach(shader, count * Math.ceil(length / 8), all, {
          ...constants,
          WIDE: elementBytes === 8,
        });
        part.commit();
      });
      await job.flush();
    }
    [from, to] = [to, from];
  }
  return [from, to];
}
