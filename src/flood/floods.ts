// Watersheds, local maxima and geodesic distances, each as a series of passes that either engine
// can run. The result of a pass does not depend on the order in which it visits the cells.
import { bytesOf, isFloat } from "../core/dtype.js";
import type { GridLayout } from "../core/grid.js";
import { invertRule, type MaskRule, maskRule } from "../core/mask.js";
import { SEED, UNREACHED, WALL } from "./kernels/layout.js";
import { pathTooLong, type StepLengths, stepLengths } from "./lengths.js";
import {
  directionsOf,
  type FloodPasses,
  type Keys,
  type Lengths,
  type Neighbourhood,
  type Prominence,
} from "./passes.js";

const everyStep = (weight: number): Lengths => ({
  weights: new Uint32Array(27).fill(weight),
  limit: UNREACHED,
});

/** This rule selects the cells that `findPeaks` leaves unreached, which are the peaks. */
export const PEAK_RULE: MaskRule = /* @__PURE__ */ maskRule("uint32", { threshold: UNREACHED - 1 });

function ownKeys({ dtype }: GridLayout, { descending }: Pick<Keys, "descending">): Keys {
  return { descending, words: bytesOf(dtype) === 8 ? 2 : 1 };
}

function loweredKeys({ dtype }: GridLayout, lowered: Prominence): Keys {
  return { descending: true, lowered, words: bytesOf(dtype) <= 2 || dtype === "float32" ? 1 : 2 };
}

/**
 * Gives each cell its level, which is the minimum, over all paths from a seed or a marker, of the
 * greatest key on the path. Each cell is left linked to its neighbours of the lowest level.
 */
async function floodLevels<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  relief: Input,
  keys: Keys,
  levels: Field,
): Promise<void> {
  const floors = passes.field();
  for (let word = 0; word < keys.words; word++) {
    await passes.writeKeys(relief, keys, word, floors, levels);
    await passes.start(levels, { floors, keeps: keys.lowered !== undefined });
    await passes.relax(levels, { floors });
    await passes.narrow(levels);
  }
  passes.free(floors);
}

/** Counts each cell's steps across its plateau, from the cells that have a lower neighbour. */
async function floodSteps<Field>(
  passes: FloodPasses<GridLayout, Field>,
  steps: Field,
): Promise<void> {
  await passes.start(steps);
  await passes.relax(steps, everyStep(1));
}

/**
 * A peak is a plateau that the flood enters nowhere, so its cells stay unreached in the returned
 * field.
 */
export async function findPeaks<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  grid: Input,
  rule: MaskRule,
  prominence: Prominence,
): Promise<Field> {
  await passes.clearLinks(grid, rule);
  if (rule.nan) await passes.flag(grid, invertRule(anyNumber(grid)), WALL);
  await passes.link();
  const field = passes.field();
  await floodLevels(passes, grid, loweredKeys(grid, prominence), field);
  await floodSteps(passes, field);
  return field;
}

/** Returns the rule whose foreground is every value but NaN. */
export function anyNumber({ dtype }: GridLayout): MaskRule {
  return maskRule(dtype, { range: [-Infinity, Infinity] });
}

const nonZero = ({ dtype }: GridLayout): MaskRule => maskRule(dtype, {});

/** Gives each cell the index of its seed plus 1, or 0. */
export async function floodFromSeeds<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  { relief, seeds, within }: { relief: Input; seeds: Input; within: Input | undefined },
  descending: boolean,
): Promise<Field> {
  await passes.clearLinks(relief, anyNumber(relief));
  if (within) await passes.flag(within, invertRule(nonZero(within)), WALL);
  await passes.flag(seeds, nonZero(seeds), SEED);
  return floodFromFlags(passes, relief, descending);
}

/** As `floodFromSeeds` downhill, but a seed outside `within` floods too. */
export async function growFromSeeds<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  { relief, seeds, within }: { relief: Input; seeds: Input; within: Input | undefined },
): Promise<Field> {
  await passes.clearLinks(within ?? relief, within ? nonZero(within) : anyNumber(relief));
  await passes.flag(seeds, nonZero(seeds), SEED, { lifts: WALL });
  await wallInNaN(passes, relief);
  return floodFromFlags(passes, relief, true);
}

async function wallInNaN<Input extends GridLayout>(
  passes: FloodPasses<Input, unknown>,
  grid: Input,
): Promise<void> {
  if (isFloat(grid.dtype)) await passes.flag(grid, invertRule(anyNumber(grid)), WALL);
}

async function floodFromFlags<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  relief: Input,
  descending: boolean,
): Promise<Field> {
  await passes.link();
  const field = passes.field();
  await floodLevels(passes, relief, ownKeys(relief, { descending }), field);
  await floodSteps(passes, field);
  await passes.narrow(field, { dropsUnreached: true });
  await passes.markSeeds(field);
  await passes.follow(field);
  return field;
}

/** What `floodParts` needs of the labelling. */
export interface PartLabeller<Field> {
  /** Writes the components of the grid, if it has several values. */
  readonly writeClasses: ((classes: Field) => Promise<unknown>) | undefined;
  /** Writes the components of what is not 0 in a field: of each value, or of all as one. */
  readonly writeComponents: (marks: Field, byValue: boolean, labels: Field) => Promise<unknown>;
}

/**
 * Numbers the parts of a split. The descending watershed from the peaks needs no second flood,
 * because outside the peaks it has the same levels and steps as the flood that found them. Only keys
 * of two words are flooded again, since one field cannot hold their levels.
 */
export async function floodParts<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  {
    grid,
    rule,
    depths,
    prominence,
    mayHoldNaN,
  }: { grid: Input; rule: MaskRule; depths: Input; prominence: Prominence; mayHoldNaN: boolean },
  { writeClasses, writeComponents }: PartLabeller<Field>,
): Promise<Field> {
  const link = async (): Promise<void> => {
    if (!writeClasses) return passes.link();
    const classes = passes.field();
    await writeClasses(classes);
    await passes.link(classes);
    passes.free(classes);
  };
  const keys = loweredKeys(depths, prominence);
  await passes.clearLinks(grid, rule);
  if (mayHoldNaN) await wallInNaN(passes, depths);
  await link();
  const levels = passes.field();
  await floodLevels(passes, depths, keys, levels);
  const steps = passes.field();
  await floodSteps(passes, steps);
  await passes.seedUnreached(steps);
  await link();
  if (keys.words === 1) {
    // A seed starts at its own depth, where it had its peak's marker. Integers have keys of floats
    // only together with markers, which are not wanted here.
    const floors = passes.field();
    const markers = isFloat(depths.dtype) ? undefined : passes.field();
    const ownDepths = markers === undefined ? ownKeys(depths, { descending: true }) : keys;
    await passes.writeKeys(depths, ownDepths, 0, floors, markers ?? levels);
    await passes.start(levels, { floors, keeps: true });
    passes.free(floors, ...(markers === undefined ? [] : [markers]));
    await passes.narrow(levels);
  } else {
    await floodLevels(passes, depths, ownKeys(depths, { descending: true }), levels);
    await floodSteps(passes, steps);
  }
  await passes.narrow(steps);
  // The peaks of two classes may touch.
  await writeClasses?.(steps);
  await passes.markSeeds(steps, { keeps: writeClasses !== undefined });
  await writeComponents(steps, writeClasses !== undefined, levels);
  passes.free(steps);
  await passes.follow(levels);
  return levels;
}

export interface Paths<Input> extends Neighbourhood {
  /** The paths lead through the foreground of this grid, from the foreground of `sources`. */
  readonly grid: Input;
  readonly rule: MaskRule;
  readonly sources: Input;
  readonly sourceRule: MaskRule;
  readonly spacing: readonly number[] | undefined;
  /** Paths that are longer than this are not followed. */
  readonly distance: number;
  /** The flags that the sources lose. With `WALL`, those outside the foreground count too. */
  readonly lifts?: number;
}

async function floodLengths<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  paths: Paths<Input>,
  field: Field,
): Promise<StepLengths> {
  const { grid, spacing = grid.shape.map(() => 1) } = paths;
  await passes.clearLinks(grid, paths.rule);
  await passes.flag(paths.sources, paths.sourceRule, SEED, { lifts: paths.lifts });
  await passes.link();
  for (const lengths of stepLengths(spacing, directionsOf(grid, paths), paths.distance)) {
    await passes.start(field);
    await passes.relax(field, lengths);
    if (lengths.crowded === Infinity || !(await passes.reaches(field, lengths.crowded)))
      return lengths;
  }
  throw pathTooLong();
}

/** Fills `field` with the length of each cell's shortest path, as float32. */
export async function measurePaths<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  paths: Paths<Input>,
  field: Field,
): Promise<void> {
  await passes.measure(field, (await floodLengths(passes, paths, field)).unit);
}

/** Gives each cell the index plus 1 of its nearest source, the one of lowest value among equals; or 0. */
export async function floodNearest<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  paths: Paths<Input>,
): Promise<Field> {
  const field = passes.field();
  const { weights } = await floodLengths(passes, paths, field);
  await passes.narrow(field, { weights, dropsUnreached: true });
  const keys = ownKeys(paths.sources, { descending: false });
  for (let word = 0; word < keys.words; word++) {
    const floors = passes.field();
    await passes.writeKeys(paths.sources, keys, word, floors, field);
    await passes.start(field, { floors });
    passes.free(floors);
    await passes.relax(field, everyStep(0));
    await passes.narrow(field);
  }
  await passes.markSeeds(field);
  await passes.follow(field);
  return field;
}
