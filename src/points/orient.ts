// Turns normals so that they agree along each surface. The steps run on the host for every engine,
// which only finds the neighbours.
//
// Neighbours whose normals are nearly parallel are joined into patches, the most parallel first, as in
// the spanning tree of Hoppe and others (1992). Each patch then gets its side as a whole.
import type { HostCloud } from "../core/cloud.js";
import { allocate } from "../core/dtype.js";
import { rowsWhere } from "../cpu/rows.js";

export interface Orienting {
  /** The points that the normals belong to. It is called only if some normal is steep. */
  cloud(): Promise<HostCloud>;
  /** The indices of the `k` nearest of each of some points among those, itself included, padded with -1. */
  findNeighbors(points: HostCloud, k: number): Promise<Int32Array>;
  /** Yields between two passes over the points, so that the caller can notice an abort. */
  pause(): Promise<void> | void;
}

const NEIGHBORS = 12;
/** Above this curvature the points form no surface, as in a bush, and their normals are left alone. */
const MOST_CURVATURE = 0.15;
/** The least cosine between the normals of an edge, for each round of joining. */
const AGREEMENTS = [0.985, 0.94];
/** The least cosine in the last round, in which a few leftover points join a patch. */
const LOOSE_AGREEMENT = 0.7;
/** An edge that leaves the surface by more than this sine may cross to the back of a thin wall. */
const MOST_RISE = 0.5;
/** The longest edge, as a multiple of the point spacing at its denser end. */
const LONGEST_EDGE = 16;
/**
 * Limits on a normal's z. Below the first the surface is steep, and from the second on the normal
 * shows which side is up.
 */
const [STEEP, TELLING] = [0.6, 0.3];
/** A wall whose normals have a mean z above this leans, and so has an upper side. */
const LEANING = 0.05;
/** Above this mean z a patch is a slope, which is flipped only by normals that agree very well. */
const SLOPING = 0.25;
const SMALL_PATCH = 4 * NEIGHBORS;
/** A surface with normals that point this far down may go on overhead, beyond the steep points. */
const OVERHANGING = -0.5;
/**
 * Tree crowns also have some downward normals. So a patch counts as overhanging only with many of
 * them, or with a large share of the steep points.
 */
const [FEW_OVERHEAD, MANY_OVERHEAD, LARGE_SHARE] = [5, 100, 0.1];

/** A union-find in which each point also knows whether its normal is opposite to its root's. */
class Patches {
  private readonly parents: Uint32Array;
  readonly sizes: Uint32Array;
  /** Whether a point's normal is opposite to its parent's. After `find`, the parent is the root. */
  readonly isOpposite: Uint8Array;

  /** For a root: the sum of the z of its patch's normals, each turned as the root's is. */
  private readonly rises: Float64Array;

  constructor(normals: Float32Array) {
    const size = normals.length / 3;
    this.rises = new Float64Array(size).map((_, point) => normals[3 * point + 2]);
    this.parents = new Uint32Array(size).map((_, point) => point);
    this.sizes = new Uint32Array(size).fill(1);
    this.isOpposite = new Uint8Array(size);
  }

  find(point: number): number {
    const parent = this.parents[point];
    if (this.parents[parent] === parent) return parent;
    const root = this.find(parent);
    this.isOpposite[point] ^= this.isOpposite[parent];
    return (this.parents[point] = root);
  }

  /** Whether both patches clearly have an upper side, and joining them would turn one of those down. */
  wouldOverturn(a: number, b: number, areOpposite: boolean): boolean {
    const [root, other] = [this.find(a), this.find(b)];
    const [rise, otherRise] = [
      this.rises[root] / this.sizes[root],
      this.rises[other] / this.sizes[other],
    ];
    const sign = this.isOpposite[a] ^ this.isOpposite[b] ^ Number(areOpposite) ? -1 : 1;
    return Math.min(Math.abs(rise), Math.abs(otherRise)) > SLOPING && sign * rise * otherRise < 0;
  }

  join(a: number, b: number, areOpposite: boolean): void {
    let [root, other] = [this.find(a), this.find(b)];
    if (this.sizes[root] < this.sizes[other]) [root, other] = [other, root];
    this.isOpposite[other] = this.isOpposite[a] ^ this.isOpposite[b] ^ Number(areOpposite);
    this.rises[root] += this.isOpposite[other] ? -this.rises[other] : this.rises[other];
    this.parents[other] = root;
    this.sizes[root] += this.sizes[other];
  }
}

/** Some of the cloud's points, packed, with their normals. */
interface Subset {
  readonly positions: HostCloud["positions"];
  readonly normals: Float32Array;
}

/**
 * Returns the squared distance to a point's fourth neighbour, or Infinity if that is no measure of
 * the spacing.
 */
function squaredSpacing(
  positions: Subset["positions"],
  neighbors: Int32Array,
  point: number,
): number {
  const other = neighbors[point * NEIGHBORS + 4];
  let squared = 0;
  for (let axis = 0; axis < 3; axis++)
    squared += (positions[3 * other + axis] - positions[3 * point + axis]) ** 2;
  return squared || Infinity;
}

function joinEdges(
  { positions, normals }: Subset,
  neighbors: Int32Array,
  patches: Patches,
  least: number,
): void {
  for (let edge = 0; edge < neighbors.length; edge++) {
    const [from, to] = [Math.floor(edge / NEIGHBORS), neighbors[edge]];
    if (to < 0) continue;
    const [root, other] = [patches.find(from), patches.find(to)];
    if (root === other) continue;
    let [cosine, rise, squared] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const step = positions[3 * to + axis] - positions[3 * from + axis];
      cosine += normals[3 * from + axis] * normals[3 * to + axis];
      rise += normals[3 * from + axis] * step;
      squared += step * step;
    }
    // The two slopes of a ridge have nearly opposite normals too, and each rightly faces up.
    const isRidge = least === LOOSE_AGREEMENT && patches.wouldOverturn(from, to, cosine < 0);
    const isAllowed =
      least === LOOSE_AGREEMENT
        ? Math.min(patches.sizes[root], patches.sizes[other]) < NEIGHBORS
        : rise * rise <= MOST_RISE ** 2 * squared;
    if (!isAllowed || isRidge || Math.abs(cosine) < least) continue;
    // A stray point has neighbours too, and would move their patch's centre.
    const spacing = Math.min(
      squaredSpacing(positions, neighbors, from),
      squaredSpacing(positions, neighbors, to),
    );
    if (squared <= LONGEST_EDGE ** 2 * spacing) patches.join(from, to, cosine < 0);
  }
}

/**
 * Whether a patch, with its normals as its root has them, faces the wrong way. It should face up. One
 * that is closed or upright should face outward, and a flat wall towards +x and +y.
 */
function facesAway(
  { positions, normals }: Subset,
  members: Uint32Array,
  isOpposite: Uint8Array,
): boolean {
  const [centre, sum] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (const point of members) {
    for (let axis = 0; axis < 3; axis++)
      centre[axis] += positions[3 * point + axis] / members.length;
  }
  let [upward, votes, outward, spread] = [0, 0, 0, 0];
  for (const point of members) {
    const sign = isOpposite[point] ? -1 : 1;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const [part, offset] = [
        sign * normals[3 * point + axis],
        positions[3 * point + axis] - centre[axis],
      ];
      sum[axis] += part;
      outward += part * offset;
      squared += offset * offset;
    }
    spread += Math.sqrt(squared);
    const z = sign * normals[3 * point + 2];
    if (Math.abs(z) < TELLING) continue;
    upward += z;
    votes += Math.abs(z);
  }
  if (Math.abs(upward) > Math.max(votes / 2, members.length / 200)) return upward < 0;
  if (members.length >= NEIGHBORS && Math.abs(outward) > spread / 3) return outward < 0;
  if (Math.abs(sum[2]) > LEANING * members.length) return sum[2] < 0;
  // Walls often run along an axis or a diagonal, and this direction lies in none of those.
  return 0.6 * sum[0] + 0.8 * sum[1] < 0;
}

/** The points of each patch. */
function* membersOf(patches: Patches): Generator<Uint32Array> {
  const { sizes } = patches;
  const [ends, sorted] = [new Uint32Array(sizes.length), new Uint32Array(sizes.length)];
  const roots = rowsWhere(sizes.length, (point) => patches.find(point) === point);
  roots.reduce((start, root) => (ends[root] = start) + sizes[root], 0);
  for (let point = 0; point < sizes.length; point++) sorted[ends[patches.find(point)]++] = point;
  for (const root of roots) yield sorted.subarray(ends[root] - sizes[root], ends[root]);
}

/** 1 for each of the points at `indices` whose normal must be turned, and whether a patch overhangs. */
async function findTurns(
  cloud: HostCloud,
  normals: Float32Array,
  indices: Uint32Array,
  engine: Orienting,
): Promise<{ turns: Uint8Array; overhangs: boolean }> {
  const size = indices.length;
  const subset = {
    positions: allocate(cloud.dtype, 3 * size),
    normals: allocate("float32", 3 * size),
  };
  for (let at = 0; at < size; at++) {
    for (let axis = 0; axis < 3; axis++) {
      subset.positions[3 * at + axis] = cloud.positions[indices[at] * cloud.stride + axis];
      subset.normals[3 * at + axis] = normals[3 * indices[at] + axis];
    }
  }
  const neighbors = await engine.findNeighbors(
    { ...cloud, positions: subset.positions, size, stride: 3 },
    NEIGHBORS,
  );
  const patches = new Patches(subset.normals);
  for (const least of [...AGREEMENTS, LOOSE_AGREEMENT]) {
    joinEdges(subset, neighbors, patches, least);
    await engine.pause();
  }
  const turns = new Uint8Array(size);
  let overhangs = false;
  for (const members of membersOf(patches)) {
    // A few noisy normals may agree by chance, which is no reason to turn over a small slope.
    const rise =
      members.reduce((sum, point) => sum + subset.normals[3 * point + 2], 0) / members.length;
    if (members.length < SMALL_PATCH && rise > SLOPING) continue;
    const isAway = Number(facesAway(subset, members, patches.isOpposite));
    let overhead = 0;
    for (const point of members) {
      turns[point] = patches.isOpposite[point] ^ isAway;
      overhead += turns[point] & Number(-subset.normals[3 * point + 2] < OVERHANGING);
    }
    overhangs ||= overhead >= (members.length >= LARGE_SHARE * size ? FEW_OVERHEAD : MANY_OVERHEAD);
  }
  return { turns, overhangs };
}

/**
 * Takes normals that face +z, flips some of them in place, and returns whether it flipped any. It
 * looks only at the steep ones, of which a survey has few, unless they show that a surface
 * continues overhead.
 */
export async function orientAlongSurfaces(
  normals: Float32Array,
  curvature: Float32Array,
  engine: Orienting,
): Promise<boolean> {
  const pointsBelow = (z: number): Uint32Array =>
    rowsWhere(
      curvature.length,
      (point) => normals[3 * point + 2] < z && curvature[point] <= MOST_CURVATURE,
    );
  let indices = pointsBelow(STEEP);
  if (indices.length === 0) return false;
  const cloud = await engine.cloud();
  let found = await findTurns(cloud, normals, indices, engine);
  if (found.overhangs)
    found = await findTurns(cloud, normals, (indices = pointsBelow(Infinity)), engine);
  for (let at = 0; at < indices.length; at++) {
    for (let axis = 0; found.turns[at] && axis < 3; axis++) normals[3 * indices[at] + axis] *= -1;
  }
  return found.turns.includes(1);
}
