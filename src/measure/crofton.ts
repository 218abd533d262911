// What each pattern of a window adds to a region's surface and to its Euler number.
//
// Crofton's formula finds a surface from how often the lines of each direction cross it. A pattern
// has a bit for each corner of the window that the region holds, and a corner has a bit for each of
// z, y and x, which says that it lies one cell back.
import { triple } from "../core/boxes.js";
import { type GridLayout, toTriple, type Triple } from "../core/grid.js";
import { cellVolume } from "../core/table.js";

/**
 * Contributions to a surface are whole numbers up to this, so that their sum does not depend on the
 * order of adding.
 */
const LARGEST_SHARE = 2 ** 30;

const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scaled = (a: Triple, factor: number): Triple => triple((axis) => a[axis] * factor);
const plus = (a: Triple, b: Triple): Triple => triple((axis) => a[axis] + b[axis]);
const normalised = (a: Triple): Triple => scaled(a, 1 / Math.hypot(...a));
const cross = (a: Triple, b: Triple): Triple =>
  triple((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]);

/** The part of a convex polygon of directions that lies on the side to which `normal` points. */
function clipped(polygon: Triple[], normal: Triple): Triple[] {
  return polygon.flatMap((corner, at) => {
    const next = polygon[(at + 1) % polygon.length];
    const [own, other] = [dot(corner, normal), dot(next, normal)];
    const kept = own >= 0 ? [corner] : [];
    if (own >= 0 === other >= 0) return kept;
    return [
      ...kept,
      normalised(plus(scaled(corner, Math.abs(other)), scaled(next, Math.abs(own)))),
    ];
  });
}

/** The share of the sphere that is nearer to a direction, or its opposite, than to the `others`. */
function shareOfSphere(direction: Triple, others: Triple[]): number {
  const across = normalised(cross(direction, Math.abs(direction[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]));
  const up = cross(direction, across);
  // The axes are among the directions, so no Voronoi cell extends beyond 55°, and this square
  // contains it.
  const square = [across, up, scaled(across, -1), scaled(up, -1)].map((side) =>
    normalised(plus(direction, scaled(side, 4))),
  );
  const cell = others
    .flatMap((other) => [other, scaled(other, -1)])
    .reduce((polygon, other) => clipped(polygon, plus(direction, other)), square);
  const angles = cell.map((a, at) => {
    const b = cell[(at + 1) % cell.length];
    const cosines = 1 + dot(direction, a) + dot(a, b) + dot(b, direction);
    return 2 * Math.atan2(dot(direction, cross(a, b)), cosines);
  });
  return angles.reduce((sum, angle) => sum + angle, 0) / (2 * Math.PI);
}

/** The same for the circle, where the diagonals always take half. */
function shareOfCircle([, y, x]: Triple, [, height, width]: Triple): number {
  if (x !== 0 && y !== 0) return 1 / 4;
  return (y === 0 ? Math.atan2(height, width) : Math.atan2(width, height)) / Math.PI;
}

/** The vertex, edges, faces and cube that a window owns: those towards its last cell. */
function eulerOf(pattern: number, corners: number[]): number {
  const signOf = (axes: number): number => 1 - 2 * ((axes ^ (axes >> 1) ^ (axes >> 2)) & 1);
  const isHeld = (axes: number): boolean =>
    corners.some((corner) => (pattern >> corner) & 1 && !(corner & axes));
  return corners.reduce((sum, axes) => sum + (isHeld(axes) ? signOf(axes) : 0), 0);
}

export interface WindowWeights {
  /** Two numbers a pattern: its share of the surface, in `unit`, and of the Euler number. */
  readonly weights: Int32Array;
  /** The share of one crossing in each direction. An image has x, y and then its diagonals. */
  readonly crossings: readonly number[];
  readonly unit: number;
}

function findWeights(grid: Pick<GridLayout, "shape" | "spacing">): WindowWeights {
  const isVolume = grid.shape.length === 3;
  const spacing = toTriple(grid.spacing ?? [1, 1], 1);
  const corners = Array.from({ length: isVolume ? 8 : 4 }, (_, corner) => corner);
  // Taking only pairs of corners that share no bit counts each direction once.
  const pairs = corners.flatMap((b) => corners.filter((a) => a < b && !(a & b)).map((a) => [a, b]));
  const steps = pairs.map(([a, b]) =>
    triple((axis) => (((b >> (2 - axis)) & 1) - ((a >> (2 - axis)) & 1)) * spacing[axis]),
  );
  const directions = steps.map(normalised);
  const perCrossing = steps.map((step, at) => {
    const others = directions.filter((_, other) => other !== at);
    const share = isVolume
      ? 2 * shareOfSphere(directions[at], others)
      : (Math.PI / 2) * shareOfCircle(step, spacing);
    return (share * cellVolume(grid)) / Math.hypot(...step);
  });
  const unit = perCrossing.reduce((sum, area) => sum + area) / LARGEST_SHARE;
  const crossings = perCrossing.map((area) => Math.round(area / unit));
  const weights = new Int32Array(2 * 2 ** corners.length);
  for (let pattern = 0; 2 * pattern < weights.length; pattern++) {
    pairs.forEach(([a, b], at) => {
      const crosses = ((pattern >> a) ^ (pattern >> b)) & 1;
      weights[2 * pattern] += crosses * crossings[at];
    });
    weights[2 * pattern + 1] = eulerOf(pattern, corners);
  }
  return { weights, crossings, unit };
}

/** The last weights are cached, since computing them takes longer than measuring a small grid. */
let last: { key: string; found: WindowWeights } | undefined;

export function windowWeightsOf(grid: Pick<GridLayout, "shape" | "spacing">): WindowWeights {
  const key = `${grid.shape.length} ${grid.spacing}`;
  if (last?.key !== key) last = { key, found: findWeights(grid) };
  return last.found;
}
