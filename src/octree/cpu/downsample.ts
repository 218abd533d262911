// One centroid a voxel, by a hash table on the voxels' float64 coordinates, which cannot overflow.
import type { HostCloud } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import type { Job } from "../../cpu/job.js";

/** The points between two chances for the event loop to run. */
const CHUNK_POINTS = 65_536;

const key = new Float64Array(3);
const keyWords = new Int32Array(key.buffer);

function hashOfKey(): number {
  let hash = 0;
  for (let word = 0; word < 6; word++) {
    hash = Math.imul(hash ^ keyWords[word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Fills `voxelOf`, and returns each voxel's first point. */
export async function assignVoxels(
  job: Job,
  { positions, size, stride, dimensions }: HostCloud,
  voxelSize: number,
  voxelOf: Int32Array,
): Promise<Int32Array> {
  const places = 2 ** Math.min(Math.ceil(Math.log2(1.5 * size + 1)), 31);
  /** A voxel's row plus 1, or 0. */
  const table = allocate("int32", places);
  const firstPoints = allocate("int32", size);
  // Adding 0 turns -0 into 0.
  const voxelAlong = (point: number, axis: number): number =>
    axis < dimensions ? Math.floor(positions[point * stride + axis] / voxelSize) + 0 : 0;
  const holdsKey = (point: number): boolean =>
    voxelAlong(point, 0) === key[0] &&
    voxelAlong(point, 1) === key[1] &&
    voxelAlong(point, 2) === key[2];
  let count = 0;
  const rowOf = (point: number): number => {
    for (let axis = 0; axis < 3; axis++) {
      if (axis < dimensions && !Number.isFinite(positions[point * stride + axis])) return -1;
      key[axis] = voxelAlong(point, axis);
    }
    let place = hashOfKey() & (places - 1);
    while (table[place] && !holdsKey(firstPoints[table[place] - 1]))
      place = (place + 1) & (places - 1);
    if (!table[place]) {
      firstPoints[count] = point;
      table[place] = ++count;
    }
    return table[place] - 1;
  };
  for (let first = 0; first < size; first += CHUNK_POINTS) {
    const end = Math.min(first + CHUNK_POINTS, size);
    for (let point = first; point < end; point++) voxelOf[point] = rowOf(point);
    await job.breathe(end / size);
  }
  return firstPoints.subarray(0, count);
}

/** Sums offsets from each voxel's first point, so that survey coordinates keep their digits. */
export function centroidsOf(
  { positions, size, stride, dimensions }: HostCloud,
  voxelOf: Int32Array,
  firstPoints: Int32Array,
  centroids: Float32Array | Float64Array,
): void {
  const sums = allocate("float64", centroids.length);
  const members = allocate("uint32", firstPoints.length);
  for (let point = 0; point < size; point++) {
    const row = voxelOf[point];
    if (row < 0) continue;
    members[row]++;
    for (let axis = 0; axis < dimensions; axis++) {
      sums[row * dimensions + axis] +=
        positions[point * stride + axis] - positions[firstPoints[row] * stride + axis];
    }
  }
  firstPoints.forEach((first, row) => {
    for (let axis = 0, at = row * dimensions; axis < dimensions; axis++, at++) {
      centroids[at] = positions[first * stride + axis] + sums[at] / members[row];
    }
  });
}
