// The lengths that an alignment works with, and the source's points that steer it, from a sample of
// each cloud. Nothing here depends on the clouds' unit.
import { invalid } from "../../core/errors.js";
import { rowsWhere, takeRows } from "../../cpu/rows.js";
import { mixed, type Sample, spreadOf } from "../../points/sample.js";

export interface Scales {
  /** The source's middle, and the distance from it within which most of its points lie. */
  readonly middle: readonly number[];
  readonly radius: number;
  /** The side of the voxels that have a normal each. */
  readonly voxelSize: number;
  /** The target's middle, and the same distance for it. */
  readonly target: { readonly middle: readonly number[]; readonly radius: number };
  /** At most one a voxel, so that what is near the scanner does not outweigh the rest. */
  readonly steering: Float64Array;
  /** The side of those voxels. */
  readonly side: number;
}

/** The voxels to whose centroids a normal is fitted, by the number of dimensions. */
export const NORMAL_NEIGHBORS = { 2: 5, 3: 10 };

/** A search from any start needs the sparse parts of a scan too. */
export const GLOBAL_SAMPLE = 2 ** 16;

export function sampleSizeFor(size: number): number {
  return Math.min(Math.max(Math.ceil(size / 64), 8192), 65_536);
}

/**
 * Where the first point of each voxel starts in `points`. Voxels are told apart by a hash, which takes
 * about one pair in two billion for the same.
 */
function firstInVoxels(points: Float64Array, voxelSize: number, most = Infinity): number[] {
  const table = new Int32Array(2 ** Math.ceil(Math.log2(points.length)));
  const firsts = [];
  const [scale, mask] = [1 / voxelSize, table.length - 1];
  for (let at = 0; at < points.length && firsts.length < most; at += 3) {
    const x = Math.imul(Math.floor(points[at] * scale), 0x9e3779b1);
    const y = Math.imul(Math.floor(points[at + 1] * scale), 0x85ebca77);
    const z = Math.imul(Math.floor(points[at + 2] * scale), 0xc2b2ae3d);
    const hash = mixed((x + y + z) | 0) | 1;
    let place = (hash >> 1) & mask;
    while (table[place] !== 0 && table[place] !== hash) place = (place + 1) & mask;
    if (table[place] === 0) firsts.push(at);
    table[place] = hash;
  }
  return firsts;
}

function thinned(points: Float64Array, voxelSize: number): Float64Array {
  const firsts = firstInVoxels(points, voxelSize);
  const kept = new Float64Array(3 * firsts.length);
  for (let at = 0; at < kept.length; at++) kept[at] = points[firsts[(at / 3) | 0] + (at % 3)];
  return kept;
}

const MOST_GUESSES = 12;

/** The side at which a voxel has about two of the sample's places, or at which there are `most` voxels if that is larger. */
export function spacingOf(points: Float64Array, radius: number, most = Infinity): number {
  const wanted = firstInVoxels(points, radius / 2 ** 20, 2 * most).length / 2;
  let side = (4 * radius) / Math.sqrt(wanted);
  for (let guess = 0; guess < MOST_GUESSES; guess++) {
    const excess = firstInVoxels(points, side).length / wanted;
    side *= Math.sqrt(excess);
    if (Math.abs(excess - 1) < 0.25) break;
  }
  return side;
}

/** Fewer points could not hold a pose. */
const FEWEST_SPREAD = 200;

/**
 * About a twentieth of the steering points, at most one in a much larger voxel. Most of a lidar sweep
 * lies on the road around the scanner, whose rings hold the pose where it started.
 */
export function spreadPoints({ steering, side }: Scales): Float64Array {
  const wanted = Math.max(steering.length / 20, 3 * FEWEST_SPREAD);
  let few = steering;
  for (let guess = 1; guess <= MOST_GUESSES; guess++) {
    const fewer = thinned(few, side * 1.3 ** guess);
    if (fewer.length < wanted) break;
    few = fewer;
  }
  return few;
}

const FEWEST_POINTS = 10;

function measure(name: string, { points, finite }: Sample): Scales["target"] & { side: number } {
  const spread = finite >= FEWEST_POINTS ? spreadOf(points, 0.9) : undefined;
  if (!spread?.radius) {
    const fault = spread ? "all its points in one place" : `${finite} finite points`;
    throw invalid(
      `the ${name} has ${fault}, and an alignment needs ${FEWEST_POINTS} that lie apart: check the selection`,
    );
  }
  return { ...spread, side: spacingOf(points, spread.radius) };
}

/** A match this many radii away has such a lever that it alone would hold the turn. */
const FARTHEST = 64;

function withoutStrays(points: Float64Array, { middle, radius }: Scales["target"]): Float64Array {
  const size = points.length / 3;
  const isNear = (point: number): boolean =>
    middle.every((at, axis) => Math.abs(points[3 * point + axis] - at) <= FARTHEST * radius);
  return takeRows(points, size, rowsWhere(size, isNear));
}

export function scalesOf(source: Sample, target: Sample): Scales {
  const [own, other] = [measure("source", source), measure("target", target)];
  // A small source in a large scene gets finer voxels, as far as the scene has points for them.
  const finest = other.side * Math.sqrt(target.points.length / 3 / target.finite);
  const voxelSize = Math.min(Math.max(own.side, finest), other.side);
  const steering = thinned(withoutStrays(source.points, own), own.side);
  return { ...own, voxelSize, target: other, steering };
}
