// The passes along one axis, over as many whole lines at a time as fit a binding.
import { bytesOf } from "../../core/dtype.js";
import { maskRule } from "../../core/mask.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import { cellConstants, type DeviceGrid, ruleUniforms } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Paged, Part } from "../../gpu/paged.js";
import { lineTooLong, pencilsAlong, strideAlong } from "../../gpu/pencils.js";
import type { Constants } from "../../gpu/shader.js";
import type { DistancePlan } from "../plan.js";
import {
  envelope,
  firstHeights,
  markLines,
  measureGaps,
  nearby,
  staircase,
} from "../shaders.generated.js";
import type { Arithmetic, Finish } from "./arithmetic.js";
import { bandsFor, NEARBY_SLOTS, ringsFor, type Sharing, stairsFor, TUNING } from "./banding.js";

/** One workgroup finishes a line of this length well before a driver's watchdog would reset it. */
const LONGEST_AXIS = 2 ** 24;
/** Up to this length, both gaps of a word of marks fit 16 bits. */
const SHORT_AXIS = 65_000;
/** Leaves `nearby.wgsl` room to add a rise. The step to a nearest site takes 8 of its bits. */
const HIGHEST_NEARBY = 2 ** 29;

/** Heights or finished values, and each cell's nearest site where that is wanted. */
export interface Fields {
  readonly values: Paged;
  readonly nearest?: Paged;
}

export interface Transform {
  readonly job: GpuJob;
  readonly grid: DeviceGrid;
  readonly plan: DistancePlan;
  readonly finish: Finish;
  readonly arithmetic: Arithmetic;
  readonly constants: Constants;
  readonly overflow: Slice | undefined;
}

/** The uniforms of `lines.wgsl`. */
type Lines = {
  readonly count: number;
  readonly length: number;
  readonly words: number;
  readonly inner: number;
  readonly periodic: boolean;
  readonly border: boolean;
  readonly siteStride: number;
  readonly weight: readonly number[];
};

/** Whole lines along an axis, as many as fit a binding. */
interface Pencils {
  readonly lines: Lines;
  readonly part: Part;
}

function hasLongAxis({ size }: DeviceGrid): boolean {
  return Math.max(...size) > SHORT_AXIS;
}

export function constantsFor(
  grid: DeviceGrid,
  plan: DistancePlan,
  arithmetic: Arithmetic,
  { needsNearest: NEAREST }: { needsNearest: boolean },
): Constants {
  const LONG = hasLongAxis(grid);
  return {
    ...arithmetic.constants,
    ...cellConstants(grid.dtype),
    LONG,
    CHANGES: plan.multiLabel,
    NEAREST,
  };
}

export function splitPencils({ job, grid, plan, arithmetic }: Transform, axis: number): Pencils[] {
  const length = grid.size[axis];
  const words = Math.ceil(length / 32);
  const cellBytes = Math.max(arithmetic.heightBytes, bytesOf(grid.dtype));
  const lineBytes = Math.max(length * cellBytes, words * (hasLongAxis(grid) ? 16 : 8));
  if (length > LONGEST_AXIS) throw lineTooLong(grid);
  const along = {
    length,
    words,
    periodic: plan.periodic[axis],
    border: plan.border[axis],
    siteStride: strideAlong(grid, axis),
    weight: arithmetic.weights[axis],
  };
  return pencilsAlong(job, grid, axis, lineBytes).map(({ count, inner, part }) => ({
    lines: { ...along, count, inner },
    part,
  }));
}

export function mark(
  { job, grid, plan, constants }: Transform,
  lines: Lines,
  cells: Slice,
  what: "sites" | "changes",
): Slice {
  const CHANGES = what === "changes";
  const marks = job.scratch(lines.count * lines.words * (constants.LONG ? 16 : 8));
  const rule = ruleUniforms(grid.dtype, CHANGES ? maskRule(grid.dtype, {}) : plan.rule);
  job.forEach(
    markLines,
    lines.count * lines.words,
    { lines, cells, marks, rule },
    { ...constants, CHANGES },
  );
  job.startIfLong(lines.count * lines.length);
  const { groups, uniforms: sharing } = bandsFor(lines, lines.count >= 256 ? 32 : undefined);
  job.dispatch(measureGaps, groups, { lines, marks, sharing }, constants);
  return marks;
}

export function cellsIn({ grid }: Transform, part: Part): Slice {
  return part.read(grid.array, bytesOf(grid.dtype));
}

export function sweepFirstAxis(transform: Transform, { lines, part }: Pencils, to: Fields): void {
  const { job, plan, arithmetic, constants } = transform;
  const cells = cellsIn(transform, part);
  const args = {
    lines,
    marks: mark(transform, lines, cells, "sites"),
    changes: plan.multiLabel ? mark(transform, lines, cells, "changes") : undefined,
    results: part.write(to.values, arithmetic.heightBytes),
    nearest: to.nearest && part.write(to.nearest, 4),
  };
  job.forEach(firstHeights, lines.count * lines.length, args, constants);
}

/**
 * Finishes the lines whose sites are near, and returns a flag for each workgroup of `next` that is
 * still needed.
 */
function sweepNearby(
  { job, finish, arithmetic }: Transform,
  lines: Lines,
  next: Sharing<unknown>,
  args: Arguments,
  constants: Constants,
): Slice | undefined {
  const highest = constants.NEAREST ? HIGHEST_NEARBY / 256 : HIGHEST_NEARBY;
  const reach = Math.sqrt(highest / lines.weight[0]) - 9;
  const sharing = arithmetic.isNarrow && !lines.periodic && ringsFor(lines, reach);
  if (!sharing) return undefined;
  const leftOver = job.zeros(4 * (2 + next.groups));
  const enough = Math.min(finish.kind === "near" ? finish.squaredLimit : Infinity, highest);
  job.dispatch(
    nearby,
    sharing.groups,
    { ...args, leftOver, nearby: { ...sharing.uniforms, enough, linesTogether: next.groupLines } },
    { ...constants, LANES: sharing.lanes, SLOTS: NEARBY_SLOTS, HIGHEST: highest, QUADS: false },
  );
  return leftOver;
}

export function sweepEnvelopes(
  transform: Transform,
  { lines, part }: Pencils,
  input: Arguments,
  to: Fields,
  { isLast }: { isLast: boolean },
): void {
  const { job, plan, finish, arithmetic, overflow } = transform;
  const mayStep = arithmetic.hasHeadroom && !lines.periodic;
  const stairs = mayStep ? stairsFor(job.context, lines) : undefined;
  const sharing = stairs ?? bandsFor(lines);
  const SUBTRACT = isLast && finish.kind === "distance" && finish.subtract === true;
  const args = {
    ...input,
    lines,
    [stairs ? "stairs" : "banding"]: sharing.uniforms,
    finishing: arithmetic.finishing,
    overflow,
    changes: plan.multiLabel
      ? mark(transform, lines, cellsIn(transform, part), "changes")
      : undefined,
    stacks: stairs ? undefined : job.scratch(4 * lines.count * lines.words),
    results: SUBTRACT
      ? part.update(to.values, 4)
      : part.write(to.values, isLast ? 4 : arithmetic.heightBytes),
    nearest: to.nearest && part.write(to.nearest, 4),
  };
  const constants = {
    ...transform.constants,
    FROM_MARKS: "marks" in input,
    LANES: sharing.lanes,
    TURNS: stairs !== undefined && stairs.uniforms.lines < TUNING.turnsBelow,
    ACROSS: !isLast,
    PERIODIC: lines.periodic,
    BORDER: lines.border,
    KEEP_NEAREST: to.nearest !== undefined,
    LAST: isLast,
    QUADS: isLast && lines.length % 4 === 0,
    SQUARED: isLast && finish.kind === "squared",
    NEARNESS: isLast && finish.kind === "near",
    OVERFLOW: isLast && overflow !== undefined,
    SUBTRACT,
  };
  const isCheap = stairs && stairs.uniforms.levels < TUNING.levelsForRings;
  const leftOver = isCheap ? undefined : sweepNearby(transform, lines, sharing, args, constants);
  job.dispatch(
    stairs ? staircase : envelope,
    sharing.groups,
    { ...args, leftOver },
    { ...constants, LEFT_OVER: leftOver !== undefined },
  );
}

export async function forEachPencils(
  job: GpuJob,
  all: Pencils[],
  sweep: (pencils: Pencils) => void,
): Promise<void> {
  for (const pencils of all) {
    await job.scoped(() => {
      sweep(pencils);
      pencils.part.commit();
    });
    if (all.length > 1) await job.flush();
  }
}
