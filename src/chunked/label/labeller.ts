// Labels one block at a time. The CPU engine has faster direct calls, and any other engine makes a
// label image first.
import { cellsIn, copyCells, ORIGIN, packedView, withAxis } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import { checkGrid, type Grid, toTriple } from "../../core/grid.js";
import { Cpu } from "../../cpu/runtime.js";
import type { Engine } from "../../engine/operations.js";
import type { Rename } from "../../label/cpu/components.js";
import { type Section, summarise, type Summary } from "../../label/cpu/summary.js";
import type { Labels } from "../../label/plan.js";
import { type LabelOptions, planLabel } from "../../ops/label/plan.js";
import { labelRenamed } from "../../ops/label/cpu.js";

function summaryOf(
  { labels: { data, shape }, count }: Labels,
  sections: readonly Section[],
  withSizes: boolean,
): Summary {
  const size = toTriple(shape, 1);
  const firsts = new Uint32Array(count);
  for (let piece = 0, cell = 0; piece < count; piece++)
    firsts[piece] = cell = data.indexOf(piece + 1, cell);
  const sizes = withSizes ? new Uint32Array(count) : undefined;
  for (let cell = 0; sizes && cell < data.length; cell++)
    if (data[cell] > 0) sizes[data[cell] - 1]++;
  const sample = ({ axis, at }: Section): Uint32Array => {
    const flat = withAxis(size, axis, 1);
    const pieces = new Uint32Array(cellsIn(flat));
    copyCells(packedView(pieces, flat), packedView(data, size, withAxis(ORIGIN, axis, at)), flat);
    return pieces;
  };
  return { firsts, sizes, sections: sections.map(sample) };
}

export class Labeller {
  private readonly cpu = new Cpu(1);
  private room?: Uint32Array;

  constructor(
    private readonly options: LabelOptions,
    private readonly blockCells: number,
  ) {}

  /** The labels are valid until the next call. */
  async paint(engine: Engine, grid: Grid, rename?: Rename): Promise<Labels> {
    const data = (this.room ??= allocate("uint32", this.blockCells)).subarray(0, grid.data.length);
    const options = { ...this.options, out: { labels: { data, shape: grid.shape }, count: 0 } };
    if (engine.info.backend === "cpu") return labelRenamed(this.cpu, grid, options, rename);
    const result = await engine.label(grid, options);
    rename?.(result.labels.data);
    return result;
  }

  async summarise(
    engine: Engine,
    grid: Grid,
    sections: readonly Section[],
    withSizes: boolean,
  ): Promise<Summary> {
    return engine.info.backend === "cpu"
      ? summarise(this.cpu, grid, planLabel(checkGrid(grid), this.options), sections, withSizes)
      : summaryOf(await this.paint(engine, grid), sections, withSizes);
  }
}
