// How a slice of a volume lies on the screen. An image is a volume of one slice.
import type { GridFacts } from "../../protocol.js";

export const AXES = ["z", "y", "x"];

/** Pairs are across, then down. */
export interface Plane {
  /** The index of the cell at the top left. */
  origin: number;
  /** Of the volume: 0 for z. */
  axes: number[];
  sizes: number[];
  /** Negative along an axis that is flipped. */
  strides: number[];
  spacing: number[];
  /** A patient's directions at the left, right, top and bottom. */
  marks: string[];
}

/** Against and along the world's x, y and z. */
const DIRECTIONS = ["LR", "PA", "IS"];

/** The axis of the world that is nearest to one of the volume, and whether it runs the same way. */
function bearingOf(anatomy: number[][], axis: number): { world: number; isAlong: boolean } {
  const steps = anatomy.slice(0, 3).map((row) => row[2 - axis]);
  const lengths = steps.map(Math.abs);
  const world = lengths.indexOf(Math.max(...lengths));
  return { world, isAlong: steps[world] > 0 };
}

/** Rows go down as they are stored, except that a patient's head is up, or else the face. */
export function planeOf(
  { shape, spacing = [1, 1], anatomy }: GridFacts,
  normal: number,
  at: number,
): Plane {
  const sizes = [1, ...shape].slice(-3);
  const strides = [sizes[1] * sizes[2], sizes[2], 1];
  const axes = [2, 1, 0].filter((axis) => axis !== normal);
  let [origin, marks] = [at * strides[normal], Array<string>()];
  if (anatomy) {
    axes.sort((a, b) => bearingOf(anatomy, a).world - bearingOf(anatomy, b).world);
    const [across, down] = axes.map((axis) => bearingOf(anatomy, axis));
    if (down.isAlong) {
      origin += (sizes[axes[1]] - 1) * strides[axes[1]];
      strides[axes[1]] *= -1;
    }
    const sides = [...DIRECTIONS[across.world]];
    marks = [
      ...(across.isAlong ? sides : sides.reverse()),
      ...[...DIRECTIONS[down.world]].reverse(),
    ];
  }
  const inPlane = (values: readonly number[]): number[] => axes.map((axis) => values[axis]);
  const steps = inPlane([1, ...spacing].slice(-3));
  return { origin, axes, marks, sizes: inPlane(sizes), strides: inPlane(strides), spacing: steps };
}

/** The corners, across and down, of the cells from `least` to `greatest`, which are z, y and x. */
export function cornersIn(
  { axes, sizes, strides }: Plane,
  least: number[],
  greatest: number[],
): number[][] {
  const spans = axes.map((axis, i) => {
    const [from, to] = [least[axis], greatest[axis] + 1];
    return strides[i] < 0 ? [sizes[i] - to, sizes[i] - from] : [from, to];
  });
  return [0, 1].map((end) => spans.map((span) => span[end]));
}

/** Turns a place along the plane's axes into one across and down, or back. They differ along a flipped axis. */
export function flipped({ sizes, strides }: Plane, place: number[]): number[] {
  return place.map((at, i) => (strides[i] < 0 ? sizes[i] - at : at));
}
