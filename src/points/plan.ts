// The checks on the options of searches, which both engines share.
import type { CloudLayout } from "../core/cloud.js";
import { checkCall, type Option } from "../core/declarations.js";
import { dtypeOf } from "../core/dtype.js";
import { invalid, invalidOption, show, showBytes, tooLarge } from "../core/errors.js";
import { checkKeys, listOf } from "../core/options.js";
import type {
  AlongRayOptions,
  CountOptions,
  NearestOptions,
  NearestToOptions,
  WithinOfOptions,
  WithinOptions,
} from "./octree.js";
import {
  ALONG_RAY_OPTIONS,
  COUNT_OPTIONS,
  NEAREST_OPTIONS,
  NEAREST_TO_OPTIONS,
  RADIUS_OPTIONS,
  WITHIN_OF_OPTIONS,
  WITHIN_OPTIONS,
} from "./options.js";

/** What a search knows of its queries. */
export interface QueryFacts {
  readonly size: number;
  readonly isSelf: boolean;
}

export interface NearestPlan {
  readonly k: number;
  readonly maxDistance: number;
  readonly epsilon: number;
  readonly excludeSelf: boolean;
}

export interface CountPlan {
  readonly radius: number | Float64Array;
  readonly excludeSelf: boolean;
}

export interface WithinPlan extends CountPlan {
  /** `Infinity` when there is none. */
  readonly limit: number;
  readonly sorted: boolean;
  readonly distances: boolean;
}

export interface ClusterPlan {
  readonly radius: number;
  readonly minPoints: number;
  readonly minSize: number;
  readonly maxSize: number;
}

/** Refuses a result of 2³² pairs or more, before it is allocated. */
export function checkPairs(pairs: number, bytesPerPair: number, remedy: string): void {
  if (pairs >= 2 ** 32) {
    throw tooLarge(
      `the result would have ${pairs} pairs (${showBytes(pairs * bytesPerPair)}), ` +
        `and memory holds under 2³²: ${remedy}`,
    );
  }
}

function checkExcludeSelf(excludeSelf: boolean, { isSelf }: QueryFacts): boolean {
  if (excludeSelf && !isSelf) {
    throw invalidOption("excludeSelf", 'is for the queries "self": pass "self", or leave it out');
  }
  return excludeSelf;
}

export function planNearest(queries: QueryFacts, options?: NearestOptions<unknown>): NearestPlan {
  const checked = checkCall("nearest", options, NEAREST_OPTIONS);
  const { k, maxDistance = Infinity, epsilon, excludeSelf } = checked;
  checkPairs(queries.size * k, 8, "ask for fewer queries at a time");
  return { k, maxDistance, epsilon, excludeSelf: checkExcludeSelf(excludeSelf, queries) };
}

// A single query takes about a microsecond, and `checkCall` copies its options, which would add much
// to that. So the next three functions call each declaration's check directly.
const NEAREST_TO_KEYS = Object.keys(NEAREST_TO_OPTIONS);
const WITHIN_OF_KEYS = Object.keys(WITHIN_OF_OPTIONS);
const ALONG_RAY_KEYS = Object.keys(ALONG_RAY_OPTIONS);

export function planNearestTo(options?: NearestToOptions): NearestPlan {
  const given = checkKeys("nearestTo", options, NEAREST_TO_KEYS);
  const { k, maxDistance, epsilon } = NEAREST_TO_OPTIONS;
  return {
    k: k.check("k", given.k ?? k.fallback),
    maxDistance: maxDistance.check("maxDistance", given.maxDistance ?? Infinity),
    epsilon: epsilon.check("epsilon", given.epsilon ?? epsilon.fallback),
    excludeSelf: false,
  };
}

export type WithinOfPlan = Required<WithinOfOptions>;

export function planWithinOf(options: WithinOfOptions): WithinOfPlan {
  const given = checkKeys("withinOf", options, WITHIN_OF_KEYS);
  const { radius, sorted, distances } = WITHIN_OF_OPTIONS;
  return {
    radius: radius.check("radius", given.radius),
    sorted: sorted.check("sorted", given.sorted ?? sorted.fallback),
    distances: distances.check("distances", given.distances ?? distances.fallback),
  };
}

/** Returns the radius. */
export function planAlongRay(options: AlongRayOptions): number {
  const given = checkKeys("alongRay", options, ALONG_RAY_KEYS);
  return ALONG_RAY_OPTIONS.radius.check("radius", given.radius);
}

/** Returns x, y and z. In 2D, z is 0. */
export function checkPoint(name: string, point: unknown, dimensions: number): number[] {
  const list = (point ?? {}) as Record<number | "length" | "x" | "y" | "z", unknown>;
  const isList = list.length === dimensions;
  const x = isList ? list[0] : list.x;
  const y = isList ? list[1] : list.y;
  const z = dimensions === 2 ? 0 : isList ? list[2] : list.z;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") {
    throw invalidOption(name, `must be ${dimensions} numbers, but is ${show(point)}`);
  }
  return [x, y, z];
}

/** Returns the minimum x, y and z, followed by the maximum. */
export function checkBox(box: unknown, dimensions: number): number[] {
  const list = Array.isArray(box) ? box : listOf(box);
  const { min, max } = list
    ? { min: list.slice(0, dimensions), max: list.slice(dimensions) }
    : ((box ?? {}) as Record<string, unknown>);
  if (!min || (list && list.length !== 2 * dimensions)) {
    throw invalid(`box must be ${2 * dimensions} numbers or { min, max }, but is ${show(box)}`);
  }
  const low = checkPoint("the box's minimum", min, dimensions);
  const high = checkPoint("the box's maximum", max, dimensions);
  return [low[0], low[1], low[2], high[0], high[1], high[2]];
}

/** Returns the origin, followed by the direction scaled to length 1. */
export function checkRay(origin: unknown, direction: unknown, dimensions: number): number[] {
  const start = checkPoint("origin", origin, dimensions);
  const toward = checkPoint("direction", direction, dimensions);
  const length = Math.hypot(...toward);
  if (!start.every(Number.isFinite) || !(length > 0 && length < Infinity)) {
    throw invalid(
      `a ray needs a finite origin and a direction, but has ${show(start)} and ${show(toward)}`,
    );
  }
  return [...start, ...toward.map((part) => part / length)];
}

/** The numbers of an array or a typed array, or `undefined` for anything else. */
function numbersOf(list: unknown): Float64Array | undefined {
  const isNumbers = Array.isArray(list)
    ? list.every((item) => typeof item === "number")
    : dtypeOf(list)?.endsWith("int64") === false;
  return isNumbers ? new Float64Array(list as ArrayLike<number>) : undefined;
}

/** The declared radius, which a call may also give as a list with one for each query. */
function radiusPerQuery(queries: QueryFacts): Option<CountPlan["radius"]> & { isRequired: true } {
  const { radius: single } = RADIUS_OPTIONS;
  const check = (name: string, value: unknown): CountPlan["radius"] => {
    const radii = numbersOf(value);
    if (!radii) return single.check(name, value);
    if (radii.length !== queries.size) {
      throw invalidOption(
        name,
        `has ${radii.length} values for ${queries.size} queries: give one, or one a query`,
      );
    }
    const wrong = radii.findIndex((radius) => !(radius >= 0));
    if (wrong >= 0) single.check(`${name}[${wrong}]`, radii[wrong]);
    return radii;
  };
  return { ...single, check };
}

export function planCount(queries: QueryFacts, options: CountOptions<unknown>): CountPlan {
  const declared = { ...COUNT_OPTIONS, radius: radiusPerQuery(queries) };
  const { radius, excludeSelf } = checkCall("count", options, declared);
  return { radius, excludeSelf: checkExcludeSelf(excludeSelf, queries) };
}

export function planWithin(queries: QueryFacts, options: WithinOptions<unknown>): WithinPlan {
  const declared = { ...WITHIN_OPTIONS, radius: radiusPerQuery(queries) };
  const {
    radius,
    excludeSelf,
    limit = Infinity,
    sorted,
    distances,
  } = checkCall("within", options, declared);
  return { radius, excludeSelf: checkExcludeSelf(excludeSelf, queries), limit, sorted, distances };
}

/** A box with a NaN, or with a minimum above its maximum, holds nothing. */
export function checkBoxes(boxes: unknown, dimensions: number): Float64Array {
  const corners = numbersOf(boxes);
  if (!corners || corners.length % (2 * dimensions) !== 0) {
    throw invalid(
      `boxes must be ${2 * dimensions} numbers each, the minimum and then the maximum, ` +
        `but are ${show(boxes)}`,
    );
  }
  return corners;
}

export function checkHasZ(call: string, { dimensions }: Pick<CloudLayout, "dimensions">): void {
  if (dimensions !== 3) throw invalid(`${call} needs xyz points, but these have 2 dimensions`);
}
