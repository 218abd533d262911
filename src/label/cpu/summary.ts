// What it takes to join a grid's components with those of the grids beside it, without painting them.
import { checkGrid, type Grid } from "../../core/grid.js";
import { type Cpu, runSerially } from "../../cpu/runtime.js";
import type { Choice } from "../choices.js";
import { kernels } from "../kernels.generated.js";
import { AT_BORDER } from "../kernels/layout.js";
import type { LabelPlan } from "../plan.js";
import { labelRuns } from "./components.js";

/** The cells whose coordinate along z, y or x is `at`. */
export interface Section {
  readonly axis: number;
  readonly at: number;
}

export interface Summary {
  /** Each component's first cell, in order of label. */
  readonly firsts: Uint32Array;
  readonly sizes?: Uint32Array;
  /** The labels in each section, in C order. */
  readonly sections: Uint32Array[];
}

/** The grid must have cells, and the plan no limit on sizes. */
export function summarise(
  cpu: Cpu,
  input: Grid,
  plan: LabelPlan,
  sections: readonly Section[],
  withSizes: boolean,
): Promise<Summary> {
  const grid = checkGrid(input);
  const steps = [grid.size[1] * grid.size[2], grid.size[2], 1];
  return runSerially(cpu, kernels, async (job) => {
    let sizes: Uint32Array | undefined;
    const noteSizes: Choice = (all) =>
      (sizes = all.filter(Boolean).map((size) => size % AT_BORDER));
    const count = await labelRuns(job, grid, plan, withSizes ? noteSizes : undefined);
    const listed = (length: number, write: (address: number) => void): Uint32Array => {
      const [address, list] = [job.allocate(4 * length), new Uint32Array(length)];
      write(address);
      job.read(address, list);
      job.free(address);
      return list;
    };
    const sample = ({ axis, at }: Section): Uint32Array => {
      const [rowAxis, columnAxis] = [0, 1, 2].filter((other) => other !== axis);
      const [rows, columns] = [grid.size[rowAxis], grid.size[columnAxis]];
      return listed(rows * columns, (address) => {
        for (let row = 0; row < rows; row++) {
          const first = at * steps[axis] + row * steps[rowAxis];
          job.kernels.sampleLabels(address + 4 * row * columns, first, steps[columnAxis], columns);
        }
      });
    };
    const firsts = listed(count, (address) => job.kernels.listFirsts(address, count));
    return { firsts, sizes, sections: sections.map(sample) };
  });
}
