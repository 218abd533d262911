// The passes of a flood on the CPU, where a field is the address of an array.
import type { TypedArray } from "../../core/dtype.js";
import { contiguousData, type HostGrid, packedLayout } from "../../core/grid.js";
import { invertRule, type MaskRule } from "../../core/mask.js";
import { setCells, setRule, slabCount, slabRange, slabsOf } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { Uniforms } from "../../cpu/space.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { GROUP_CELLS, UNREACHED, WALL } from "../kernels/layout.js";
import { splitUnit } from "../lengths.js";
import {
  directionsOf,
  type FloodPasses,
  type Floors,
  type Keys,
  type Lengths,
  type NarrowOptions,
  type Neighbourhood,
  type StartOptions,
  STEPS,
} from "../passes.js";
import { type FloodJob, relaxStripes } from "./relax.js";

/** The part of the remaining progress that a pass over all cells stands for. */
const PASS_SHARE = 0.08;

export class CpuFlood implements FloodPasses<HostGrid, number> {
  /** The directions' offsets, and then their weights. */
  private readonly offsets: number;

  constructor(
    private readonly job: FloodJob,
    private readonly grid: HostGrid,
    neighbourhood: Neighbourhood,
    private readonly hints = { staysNear: false },
  ) {
    const [depth, height, width] = grid.size;
    const [wrapsZ, wrapsY, wrapsX] = neighbourhood.periodic;
    const offsets = (this.offsets = job.allocate(8 * STEPS.length));
    job.write(
      offsets,
      Int32Array.from(STEPS, ([z, y, x]) => (z * height + y) * width + x),
    );
    const directions = directionsOf(grid, neighbourhood);
    job.set({
      depth,
      height,
      width,
      wrapsZ,
      wrapsY,
      wrapsX,
      directions,
      offsets,
      farthest: (depth > 1 ? height * width : 0) + width + 1,
      isPlanar: depth === 1 && !wrapsY && !wrapsX,
      links: this.field(),
      openVectors: job.allocate(8 * Math.ceil(grid.cells / GROUP_CELLS)),
    });
  }

  field(): number {
    return this.job.allocate(4 * this.grid.cells);
  }

  free(...fields: number[]): void {
    this.job.free(...fields);
  }

  clearLinks(grid: HostGrid, rule: MaskRule): Promise<void> {
    return this.flag(grid, invertRule(rule), WALL, { clears: true });
  }

  flag(
    grid: HostGrid,
    rule: MaskRule,
    flag: number,
    { clears = false, lifts = 0 } = {},
  ): Promise<void> {
    const { job } = this;
    setRule(job, grid, rule);
    job.set({ flag, clears, lifts });
    return job.run({ ...slabsOf(job, grid), kernel: "flagCells", scratchBytes: SLAB_CELLS / 8 });
  }

  link(classes = 0): Promise<void> {
    return this.forSlabs("linkCells", { classes });
  }

  writeKeys(
    grid: HostGrid,
    keys: Keys,
    keyWord: number,
    floors: number,
    values: number,
  ): Promise<void> {
    const { job } = this;
    const { descending, lowered, words: keyWords } = keys;
    setCells(job, grid);
    if (lowered) {
      const { lowBelow, low: lowDrop, least: leastDrop, most: mostDrop } = lowered;
      job.set({ lowBelow, lowDrop, leastDrop, mostDrop });
    }
    job.set({ descending, hasMarkers: lowered !== undefined, keyWords, keyWord, floors, values });
    return job.run({ ...slabsOf(job, grid), kernel: "writeKeys", scratchBytes: 8 * SLAB_CELLS });
  }

  start(values: number, { keeps = false, floors = 0 }: StartOptions<number> = {}): Promise<void> {
    return this.forSlabs("startValues", { values, keeps, floors });
  }

  relax(values: number, by: Floors<number> | Lengths): Promise<void> {
    const hasFloors = "floors" in by;
    this.job.set(
      hasFloors
        ? { values, floors: by.floors, limit: UNREACHED }
        : { values, floors: 0, limit: by.limit },
    );
    this.setWeights(hasFloors ? undefined : by.weights);
    return relaxStripes(this.job, this.grid, this.hints);
  }

  narrow(values: number, { dropsUnreached = false, weights }: NarrowOptions = {}): Promise<void> {
    this.setWeights(weights);
    return this.forSlabs("narrowLinks", { values, dropsUnreached });
  }

  seedUnreached(values: number): Promise<void> {
    return this.forSlabs("seedUnreached", { values });
  }

  markSeeds(values: number, { keeps = false } = {}): Promise<void> {
    return this.forSlabs("markSeeds", { values, keeps });
  }

  follow(values: number): Promise<void> {
    return this.forSlabs("followLinks", { values });
  }

  measure(values: number, unit: number): Promise<void> {
    const { digits, exponent } = splitUnit(unit);
    return this.forSlabs("measureLengths", {
      values,
      unitDigits: digits,
      unitScale: 2 ** exponent,
    });
  }

  async reaches(values: number, limit: number): Promise<boolean> {
    const { job } = this;
    let isFound = false;
    job.set({ values, limit });
    const drain = (_: number, slot: number): void =>
      void (isFound ||= job.heap.view("uint32", slot, 1)[0] !== 0);
    await job.run({ kernel: "findReach", tasks: slabCount(this.grid), slotBytes: 4, drain });
    return isFound;
  }

  /** A field as a grid for a nested call. It is valid until this job allocates again. */
  gridOf(field: number): HostGrid & { data: Uint32Array } {
    return {
      ...packedLayout(this.grid, "uint32"),
      data: this.job.heap.view("uint32", field, this.grid.cells),
    };
  }

  read(field: number, data: TypedArray): Promise<void> {
    return this.job.deliver(field, data);
  }

  /**
   * Gives each cell the value in `sources` of the seed that `field` names by its index plus 1. A
   * cell with no seed gets 0, or its own value.
   */
  async copyFromSeeds(
    field: number,
    sources: HostGrid,
    data: TypedArray,
    keepsOwn: boolean,
  ): Promise<void> {
    const table = contiguousData(sources);
    this.job.set({ values: field, keeps: keepsOwn });
    await this.job.run({
      kernel: "pointToSeeds",
      tasks: slabCount(this.grid),
      slotBytes: 4 * SLAB_CELLS,
      results: (slab, slot) => [
        [slot, data.subarray(...slabRange(this.grid, slab)), table.BYTES_PER_ELEMENT, table],
      ],
    });
  }

  private setWeights(weights: Uint32Array | undefined): void {
    if (weights) this.job.write(this.offsets + 4 * STEPS.length, weights);
    const [first = 0] = weights ?? [];
    const isEven = weights?.every((weight) => weight === first) ?? true;
    this.job.set({ isWeighted: !isEven || first > 0, isEven, evenWeight: first });
  }

  private forSlabs(kernel: Kernel, uniforms: Uniforms<Uniform>): Promise<void> {
    this.job.set(uniforms);
    return this.job.run({ kernel, tasks: slabCount(this.grid), share: PASS_SHARE });
  }
}
