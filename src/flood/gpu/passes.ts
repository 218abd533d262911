// The passes of a flood on the GPU, for grids of any size.
import { cellsIn } from "../../core/boxes.js";
import { bytesOf } from "../../core/dtype.js";
import { type GridLayout, packedLayout } from "../../core/grid.js";
import { invertRule, type MaskRule } from "../../core/mask.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { cellConstants, type DeviceGrid, ruleUniforms, wordsOf } from "../../gpu/grids.js";
import { type HaloBlock, HaloBlocks } from "../../gpu/halo.js";
import type { GpuJob } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import type { Constants } from "../../gpu/shader.js";
import { UNREACHED, WALL } from "../kernels/layout.js";
import { splitUnit } from "../lengths.js";
import {
  directionsOf,
  evenProminence,
  type FloodPasses,
  type Floors,
  type Keys,
  type Lengths,
  type NarrowOptions,
  type Neighbourhood,
  type StartOptions,
} from "../passes.js";
import * as shaders from "../shaders.generated.js";
import { relaxBlock } from "./relax.js";

/** In the order of `update-cells.wgsl`. */
const UPDATES = [
  "start",
  "start-on-floors",
  "seed-unreached",
  "mark-seeds",
  "measure",
  "reaches",
] as const;

/**
 * The directions within a slice that increase neither axis, x, y, or both. Adding 9 to one also
 * increases z.
 */
const FLAT_DIRECTIONS = [13, 14, 16, 17];

/** The part of the remaining progress that a relaxation stands for. */
const RELAX_SHARE = 0.4;

export class GpuFlood implements FloodPasses<DeviceGrid, Paged> {
  private readonly links: Paged;
  private readonly blocks: HaloBlocks;
  private readonly directions: number;
  private readonly constants: Constants;
  private progress = 0;

  constructor(
    private readonly job: GpuJob,
    private readonly grid: GridLayout,
    neighbourhood: Neighbourhood,
  ) {
    const VOLUME = grid.size[0] > 1;
    this.links = this.field();
    this.blocks = new HaloBlocks(job, grid.size, neighbourhood.periodic);
    this.directions = directionsOf(grid, neighbourhood);
    this.constants = { VOLUME, DIRECTION_COUNT: VOLUME ? 27 : 9 };
  }

  field(): Paged {
    return scratchPaged(this.job, 4 * this.grid.cells);
  }

  free(...fields: Paged[]): void {
    this.job.release(...fields.flatMap(({ pages }) => pages));
  }

  /** Frees the links, for when only the fields are still needed. */
  finish(): void {
    this.free(this.links);
  }

  gridOf(array: Paged, dtype: "uint32" | "float32" = "uint32"): DeviceGrid {
    return { ...packedLayout(this.grid, dtype), array };
  }

  clearLinks(grid: DeviceGrid, rule: MaskRule): Promise<void> {
    return this.flag(grid, invertRule(rule), WALL, { clears: true });
  }

  async flag(
    { array, dtype, cells }: DeviceGrid,
    rule: MaskRule,
    flag: number,
    { clears = false, lifts = 0 } = {},
  ): Promise<void> {
    const uniforms = { rule: ruleUniforms(dtype, rule), flagging: { flag, clears, lifts } };
    forEachSpan(this.job, cells, (count, span) => {
      const arrays = { cells: span(array, bytesOf(dtype)), links: span(this.links, 4) };
      this.job.forEach(shaders.flagCells, count, { ...uniforms, ...arrays }, cellConstants(dtype));
    });
  }

  link(classes?: Paged): Promise<void> {
    return this.blocks.forEach((block) => {
      const args = {
        space: this.spaceOf(block),
        links: block.update(this.links),
        classes: classes && block.read(classes),
      };
      this.job.forEach(shaders.linkCells, cellsIn(block.size), args, {
        ...this.constants,
        CLASSES: classes !== undefined,
      });
    });
  }

  async writeKeys(
    { array, dtype, cells }: DeviceGrid,
    { descending, lowered }: Keys,
    word: number,
    floors: Paged,
    levels: Paged,
  ): Promise<void> {
    const prominence = Object.entries(lowered ?? evenProminence(0)).map(([name, value]) => [
      name,
      wordsOf("float64", value),
    ]);
    const uniforms = {
      order: orderUniforms(dtype, descending),
      keys: { ...Object.fromEntries(prominence), word },
    };
    const constants = { ...cellConstants(dtype), LOWERED: lowered !== undefined };
    forEachSpan(this.job, cells, (count, span) => {
      const arrays = {
        cells: span(array, bytesOf(dtype)),
        floors: span(floors, 4),
        levels: span(levels, 4),
      };
      this.job.forEach(shaders.writeKeys, count, { ...uniforms, ...arrays }, constants);
    });
  }

  async start(values: Paged, { keeps = false, floors }: StartOptions<Paged> = {}): Promise<void> {
    this.update(floors ? "start-on-floors" : "start", values, { keeps }, floors);
  }

  async relax(values: Paged, by: Floors<Paged> | Lengths): Promise<void> {
    const { floors, weights, limit = UNREACHED }: Partial<Floors<Paged> & Lengths> = by;
    await this.blocks.untilStable((block) => {
      const arrays = {
        links: block.read(this.links),
        floors: floors && block.read(floors),
        values: block.update(values),
      };
      const args = { ...arrays, space: this.spaceOf(block, weights) };
      return relaxBlock(this.job, block.size, args, limit, {
        ...this.constants,
        FLOORS: floors !== undefined,
      });
    });
    this.job.progress((this.progress += (1 - this.progress) * RELAX_SHARE));
  }

  narrow(values: Paged, { dropsUnreached = false, weights }: NarrowOptions = {}): Promise<void> {
    return this.blocks.forEach((block) => {
      const arrays = { values: block.read(values), links: block.update(this.links) };
      const args = {
        ...arrays,
        space: this.spaceOf(block, weights),
        narrowing: { dropsUnreached },
      };
      this.job.forEach(shaders.narrowLinks, cellsIn(block.size), args, this.constants);
    });
  }

  async seedUnreached(values: Paged): Promise<void> {
    this.update("seed-unreached", values, {});
  }

  async markSeeds(values: Paged, { keeps = false } = {}): Promise<void> {
    this.update("mark-seeds", values, { keeps });
  }

  follow(field: Paged): Promise<void> {
    const { job } = this;
    return this.blocks.untilStable(async (block) => {
      const cells = cellsIn(block.size);
      const [links, values, parents] = [
        block.read(this.links),
        block.update(field),
        job.scratch(4 * cells),
      ];
      job.forEach(
        shaders.pointToParents,
        cells,
        { space: this.spaceOf(block), links, parents },
        { DIRECTION_COUNT: 27 },
      );
      // Each pass of pointer jumping shortens every path many times over.
      for (let hasChanged = false; ;) {
        const notes = job.zeros(8);
        job.forEach(shaders.jumpToRoots, cells, {
          parents,
          values,
          notes,
          jumping: { notesChanges: !block.isWhole },
        });
        const [isShort, changed] = await job.readWords(notes, 2);
        hasChanged ||= changed !== 0;
        if (!isShort) return hasChanged;
      }
    });
  }

  async measure(lengths: Paged, unit: number): Promise<void> {
    this.update("measure", lengths, splitUnit(unit));
  }

  async reaches(values: Paged, least: number): Promise<boolean> {
    const found = this.job.zeros(4);
    this.update("reaches", values, { least }, found);
    return (await this.job.readWords(found, 1))[0] !== 0;
  }

  private spaceOf({ size }: HaloBlock, weights?: Uint32Array): Uniforms {
    const [flatWeights, steepWeights] = [0, 9].map((up) =>
      FLAT_DIRECTIONS.map((direction) => weights?.[direction + up] ?? 0),
    );
    return { size, directions: this.directions, flatWeights, steepWeights };
  }

  private update(
    kind: (typeof UPDATES)[number],
    values: Paged,
    given: Uniforms,
    other?: Paged | Slice,
  ): void {
    const spare = other ? undefined : this.job.scratch(4);
    forEachSpan(this.job, this.grid.cells, (count, span, first) => {
      const update = {
        kind: UPDATES.indexOf(kind),
        keeps: false,
        first,
        least: 0,
        digits: 0,
        exponent: 0,
        ...given,
      };
      const arrays = { links: span(this.links, 4), values: span(values, 4) };
      const third = other && "pages" in other ? span(other, 4) : (other ?? spare);
      this.job.forEach(shaders.updateCells, count, { ...arrays, update, other: third });
    });
    this.job.release(spare);
  }
}
