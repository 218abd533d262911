// The passes that every flood is made of. Each engine has its own, and `floods.ts` puts them in order.
//
// A field has a 32-bit value for each cell. Beside its fields a flood keeps each cell's links: the
// neighbours that it may take a value from, and the flags of `kernels/layout.ts`.
import { positionIn } from "../core/boxes.js";
import type { GridLayout, Triple } from "../core/grid.js";
import type { MaskRule } from "../core/mask.js";

export interface Neighbourhood {
  /** Along how many axes at once two neighbours may differ. */
  readonly adjacency: number;
  readonly periodic: Triple<boolean>;
}

export const NO_WRAPPING: Triple<boolean> = [false, false, false];

/** The offset to the neighbour that each bit of the links stands for. */
export const STEPS: readonly Triple[] = /* @__PURE__ */ Array.from(
  { length: 27 },
  (_, direction) => {
    const [z, y, x] = positionIn([3, 3, 3], direction);
    return [z - 1, y - 1, x - 1];
  },
);

/** The bits of the directions in which a grid's cells have neighbours. */
export function directionsOf({ size }: GridLayout, { adjacency }: Neighbourhood): number {
  return STEPS.reduce((bits, step, direction) => {
    const axes = [0, 1, 2].filter((axis) => step[axis] !== 0);
    const exists =
      axes.length > 0 && axes.length <= adjacency && axes.every((axis) => size[axis] > 1);
    return exists ? bits | (1 << direction) : bits;
  }, 0);
}

/**
 * How far a local maximum must stand out to be a peak. It is `low` for a maximum below `lowBelow`. For
 * any other it is an eighth of its height, but from `least` to `most`.
 */
export interface Prominence {
  readonly lowBelow: number;
  readonly low: number;
  readonly least: number;
  readonly most: number;
}

export function evenProminence(prominence: number): Prominence {
  return { lowBelow: 0, low: prominence, least: prominence, most: prominence };
}

/** How cells become unsigned keys, of one word or two. */
export interface Keys {
  /** The highest value has the least key. */
  readonly descending: boolean;
  /**
   * If this is set, each cell also has a marker, which is the key of its value minus its
   * prominence, computed in float64. Both are then keys of floats. With one word they are float32,
   * and the marker is rounded up, which changes no comparison with a cell.
   */
  readonly lowered?: Prominence;
  readonly words: number;
}

/**
 * The length that a step in each direction adds. A path whose sum is above `limit` is not followed.
 */
export interface Lengths {
  readonly weights: Uint32Array;
  readonly limit: number;
}

/** A lower bound for each cell's value. */
export interface Floors<Field> {
  readonly floors: Field;
}

export interface StartOptions<Field> {
  readonly floors?: Field;
  /** Cells that are neither seeds, entered nor walls keep their values. */
  readonly keeps?: boolean;
}

export interface NarrowOptions {
  /** What a step in each direction adds to a neighbour's value. */
  readonly weights?: Uint32Array;
  /** Unreached cells lose all their links. */
  readonly dropsUnreached?: boolean;
}

export interface FloodPasses<Input extends GridLayout, Field> {
  /** Allocates a field, which is not zeroed. */
  field(): Field;
  free(...fields: Field[]): void;

  /** Resets the links, and makes a wall of each cell in the rule's background. */
  clearLinks(grid: Input, rule: MaskRule): Promise<void>;
  /** Adds a flag to the foreground of the rule, and takes the flags of `lifts` off it. */
  flag(grid: Input, rule: MaskRule, flag: number, options?: { lifts?: number }): Promise<void>;
  /**
   * Links each cell to its neighbours, except to walls and to cells of another class. It clears
   * every "entered" flag.
   */
  link(classes?: Field): Promise<void>;

  /**
   * Writes one word of the keys into `floors`, and of the markers into `levels`. For the second
   * word, `levels` holds the first word of each cell's level. A key that differs from that cannot
   * decide the second: its floor is 0, and its marker unreached.
   */
  writeKeys(grid: Input, keys: Keys, word: number, floors: Field, levels: Field): Promise<void>;
  /**
   * Seeds and entered cells get their floor, or 0 without one. Walls get 0. All others become
   * unreached, unless `keeps`.
   */
  start(values: Field, options?: StartOptions<Field>): Promise<void>;
  /**
   * Lowers each value to the least of its links' values, until none changes. With `floors`, none
   * falls below its floor; with `lengths`, each step adds its weight.
   */
  relax(values: Field, by: Floors<Field> | Lengths): Promise<void>;
  /**
   * Keeps each cell's links to its least neighbours, by their values plus any weights. A cell with
   * a lesser neighbour is entered. Seeds lose all links, and so do cells that are not entered and
   * less than all neighbours, or that are unreached if `dropsUnreached`.
   */
  narrow(values: Field, options?: NarrowOptions): Promise<void>;

  /** Makes seeds of the unreached cells, with the value 0. */
  seedUnreached(values: Field): Promise<void>;
  /** Gives each seed its index plus 1, unless it `keeps` its value, and all other cells 0. */
  markSeeds(values: Field, options?: { keeps?: boolean }): Promise<void>;
  /**
   * Gives each linked cell, which must hold 0, the value at the end of the chain of first links.
   */
  follow(values: Field): Promise<void>;

  /** Turns lengths into float32 times `unit`, and walls and the unreached into `Infinity`. */
  measure(lengths: Field, unit: number): Promise<void>;
  /** Whether any reached cell has a value of `least` or more. */
  reaches(values: Field, least: number): Promise<boolean>;
}
