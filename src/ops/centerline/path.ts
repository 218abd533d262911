// The steps of `centerline`, for both engines. A point is a place in the list of foreground pixels.
import { cellsIn, triple } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { type GridLayout, toTriple } from "../../core/grid.js";
import { distanceBetween, positionsOf, stepsIn } from "../../core/lines.js";
import { maskRule, type MaskRule } from "../../core/mask.js";
import { placeOf } from "../../core/sorted.js";
import type { DistancePlan } from "../../distance/plan.js";
import { STEPS } from "../../flood/passes.js";
import { moveLengths } from "../../skeleton/graph.js";
import { SATURATED } from "../../skeleton/kernels/layout.js";
import { framedPlan } from "../../skeleton/rounds.js";
import {
  LONGEST_WEIGHT,
  MOST_TOLL,
  type Search,
  stepCost,
  type TollMap,
  UNREACHED,
} from "../../skeleton/tolls.js";
import type { Centerline, CenterlinePlan } from "./plan.js";
import { smoothLine } from "./smoothing.js";

export interface CenterlinePasses<Input> {
  list(grid: Input, rule: MaskRule): Promise<Uint32Array>;
  listLargestComponent(): Promise<Uint32Array>;
  distancesAt(plan: DistancePlan, pixels: Uint32Array): Promise<Float32Array>;
  readonly search: Search;
}

/** A free end is cut back to the last point that lies within this many of its own radii of it. */
const END_RADII = 1.5;
/** Where a path's cost does not fit 32 bits, the tolls are divided by this. */
const COARSENING = 16;

/** The box around the foreground, with a wall around it. */
class Foreground {
  readonly map: TollMap;
  /** Each point's index in the map. They rise. */
  private readonly places: Uint32Array;

  constructor(
    positions: Float64Array,
    steps: readonly number[],
    private readonly search: Search,
  ) {
    const axes = steps.length;
    const [low, high] = [steps.map(() => Infinity), steps.map(() => 0)];
    for (let at = 0; at < positions.length; at++) {
      low[at % axes] = Math.min(low[at % axes], positions[at]);
      high[at % axes] = Math.max(high[at % axes], positions[at]);
    }
    const sides = high.map((last, axis) => last - low[axis] + 3);
    const size = toTriple(sides, 1);
    this.places = new Uint32Array(positions.length / axes).map((_, point) => {
      let place = 0;
      for (let axis = 0; axis < axes; axis++)
        place = place * sides[axis] + positions[axes * point + axis] - low[axis] + 1;
      return place;
    });
    const [first, end] = axes === 3 ? [0, 27] : [9, 18];
    const lengths = moveLengths(toTriple(steps, 0)).subarray(first, end);
    this.map = {
      size,
      tolls: allocate("uint32", cellsIn(size)),
      offsets: Int32Array.from(
        STEPS.slice(first, end),
        ([z, y, x]) => (z * size[1] + y) * size[2] + x,
      ),
      weights: Uint32Array.from(lengths, (length) =>
        Math.round((LONGEST_WEIGHT * length) / lengths[0]),
      ),
    };
  }

  /** The point with the longest shortest path from `source`. */
  async farthestFrom(source: number): Promise<number> {
    const { places } = this;
    const { point } = await this.withinRange(
      () => 1 / 256,
      source,
      undefined,
      (costs) => {
        let farthest = source;
        for (let point = 0; point < places.length; point++) {
          const cost = costs[places[point]];
          if (cost !== UNREACHED && cost > costs[places[farthest]]) farthest = point;
        }
        return farthest;
      },
    );
    return point;
  }

  /** The points of the cheapest path at a cost of 1/radius², or nothing if there is no path. */
  async cheapestPath(
    radii: Float32Array,
    source: number,
    target: number,
  ): Promise<number[] | undefined> {
    const { places, map } = this;
    const least = radii.reduce((one, other) => Math.min(one, other));
    const { costs } = await this.withinRange(
      (point) => (least / radii[point]) ** 2,
      source,
      target,
      () => target,
    );
    if (costs[places[target]] === UNREACHED) return undefined;
    const path = [places[target]];
    for (let here = path[0]; costs[here] > 0; path.push(here)) {
      const leadsHere = (offset: number, direction: number): boolean =>
        map.tolls[here + offset] !== 0 &&
        costs[here + offset] +
          stepCost(map.weights[direction], map.tolls[here], map.tolls[here + offset]) ===
          costs[here];
      here += map.offsets.find(leadsHere)!;
    }
    return path.reverse().map((place) => placeOf(places, place));
  }

  /** Searches with ever lower tolls, until the cost of the point that `choose` gives fits 32 bits. */
  private async withinRange(
    shareOf: (point: number) => number,
    source: number,
    target: number | undefined,
    choose: (costs: Uint32Array) => number,
  ): Promise<{ costs: Uint32Array; point: number }> {
    const { places, map } = this;
    for (let most = MOST_TOLL; ; most /= COARSENING) {
      for (let point = 0; point < places.length; point++)
        map.tolls[places[point]] = Math.max(Math.round(most * shareOf(point)), 1);
      const costs = await this.search(
        map,
        places[source],
        target === undefined ? target : places[target],
      );
      const point = choose(costs);
      if (costs[places[point]] !== SATURATED) return { costs, point };
    }
  }
}

/** The first of the points that are nearest to the centroid of some others. */
function nearestToCentroid(
  positions: Float64Array,
  steps: readonly number[],
  others: Float64Array,
): number {
  const axes = steps.length;
  const sums = steps.map(() => 0);
  others.forEach((value, at) => (sums[at % axes] += value));
  const centroid = sums.map((sum) => sum / (others.length / axes));
  let [nearest, least] = [0, Infinity];
  for (let point = 0; point < positions.length / axes; point++) {
    let square = 0;
    for (let axis = 0; axis < axes; axis++)
      square += (steps[axis] * (positions[axes * point + axis] - centroid[axis])) ** 2;
    if (square < least) [nearest, least] = [point, square];
  }
  return nearest;
}

export async function findCenterline<Input extends GridLayout>(
  plan: CenterlinePlan<Input>,
  passes: CenterlinePasses<Input>,
): Promise<Centerline> {
  const { grid, rule, from, to } = plan;
  const steps = stepsIn(grid);
  const pixels = await (from || to ? passes.list(grid, rule) : passes.listLargestComponent());
  if (pixels.length === 0)
    return { length: 0, positions: new Float64Array(), radii: new Float32Array() };
  // A vessel goes on beyond the frame, so that is background only if nothing else is.
  const framed = framedPlan(grid, rule);
  const border = triple((axis) => framed.border[axis] && pixels.length === grid.cells);
  const radii = await passes.distancesAt({ ...framed, border }, pixels);
  const positions = positionsOf(pixels, grid.shape);
  const foreground = new Foreground(positions, steps, passes.search);

  const pointAt = async (mask: Input, name: string): Promise<number> => {
    const marked = await passes.list(mask, maskRule(mask.dtype, {}));
    if (marked.length === 0)
      throw invalidOption(name, "has no foreground: mark the line's end in it");
    return nearestToCentroid(positions, steps, positionsOf(marked, grid.shape));
  };
  const [start, end] = [from && (await pointAt(from, "from")), to && (await pointAt(to, "to"))];
  const source = start ?? (await foreground.farthestFrom(end ?? 0));
  const target = end ?? (await foreground.farthestFrom(source));
  const path = await foreground.cheapestPath(radii, source, target);
  if (!path) {
    throw invalid(
      (name) =>
        `no path through the foreground joins ${name("from")} and ${name("to")}: close the gap, or move one of them`,
    );
  }

  const isNear =
    (tip: number) =>
    (point: number): boolean =>
      distanceBetween(positions, steps, point, tip) <= END_RADII * radii[point];
  const first = from ? 0 : path.findLastIndex(isNear(source));
  const last = to ? path.length - 1 : path.findIndex(isNear(target));
  // In a round object the two cuts pass each other, which leaves its deepest point.
  const kept =
    first <= last
      ? path.slice(first, last + 1)
      : [path.reduce((deepest, point) => (radii[point] > radii[deepest] ? point : deepest))];
  return smoothLine(
    positionsOf(
      Uint32Array.from(kept, (point) => pixels[point]),
      grid.shape,
    ),
    Float32Array.from(kept, (point) => radii[point]),
    steps,
  );
}
