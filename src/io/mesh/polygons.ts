// Collects a file's polygons, and cuts them into triangles.
import earcut from "earcut";
import type { Coordinates } from "../../core/cloud.js";
import { allocate, type ArrayOf } from "../../core/dtype.js";
import { checkTriangleCount } from "../../core/mesh.js";
import { corrupt, unsupported } from "../faults.js";

/** Cutting a concave polygon can take time in the square of its corners. */
const MOST_CORNERS = 2 ** 14;

/** A typed array that grows as a text is read. */
export class GrowingList<D extends "uint32" | "float64"> {
  length = 0;
  private values: ArrayOf<D>;

  constructor(private readonly dtype: D) {
    this.values = allocate(dtype, 1024);
  }

  private reserve(more: number): void {
    if (this.length + more <= this.values.length) return;
    const longer = allocate(this.dtype, Math.max(2 * this.length, this.length + more));
    longer.set(this.values);
    this.values = longer;
  }

  push(value: number): void {
    this.reserve(1);
    this.values[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    this.reserve(values.length);
    this.values.set(values, this.length);
    this.length += values.length;
  }

  toArray(): ArrayOf<D> {
    return this.values.slice(0, this.length);
  }
}

export function strayIndex(index: number | string, vertices: number): Error {
  return corrupt(`a face has the index ${index}, but there are ${vertices} vertices`);
}

/** Twice the signed area of three points of a list of x and y. */
function turnOf(xy: number[], a: number, b: number, c: number): number {
  return (
    (xy[2 * b] - xy[2 * a]) * (xy[2 * c + 1] - xy[2 * a + 1]) -
    (xy[2 * b + 1] - xy[2 * a + 1]) * (xy[2 * c] - xy[2 * a])
  );
}

/** The polygon in the plane of two axes in which it is largest, running counter-clockwise. */
function flattened(positions: Coordinates, polygon: Uint32Array): number[] {
  const at = (corner: number, axis: number): number =>
    positions[3 * polygon[corner] + (axis % 3)] - positions[3 * polygon[0] + (axis % 3)];
  const areas = [0, 0, 0];
  for (let corner = 2; corner < polygon.length; corner++) {
    for (let axis = 0; axis < 3; axis++) {
      areas[axis] +=
        at(corner - 1, axis + 1) * at(corner, axis + 2) -
        at(corner - 1, axis + 2) * at(corner, axis + 1);
    }
  }
  const sizes = areas.map(Math.abs);
  const across = Math.max(sizes.indexOf(Math.max(...sizes)), 0);
  const xy: number[] = [];
  for (let corner = 0; corner < polygon.length; corner++) {
    xy.push(at(corner, across + 1), Math.sign(areas[across]) * at(corner, across + 2));
  }
  return xy;
}

/** Three places in the polygon for each triangle. It is a fan, unless that would cover what a concave polygon leaves out. */
function trianglesOf(positions: Coordinates, polygon: Uint32Array): number[] {
  const [xy, fan] = [flattened(positions, polygon), [] as number[]];
  for (let corner = 2; corner < polygon.length; corner++) {
    if (turnOf(xy, 0, corner - 1, corner) < 0) return earcut(xy);
    fan.push(0, corner - 1, corner);
  }
  return fan;
}

export class Polygons {
  private readonly corners = new GrowingList("uint32");
  private readonly sizes = new GrowingList("uint32");
  private start = 0;
  private triangles = 0;

  /** The caller has checked the index. */
  addCorner(index: number): void {
    this.corners.push(index);
  }

  endPolygon(): void {
    const size = this.corners.length - this.start;
    if (size < 3) throw corrupt(`face ${this.sizes.length + 1} has ${size} corners`);
    if (size > MOST_CORNERS) {
      throw unsupported(
        `a face has ${size} corners, and at most ${MOST_CORNERS} are read: export triangles`,
      );
    }
    checkTriangleCount((this.triangles += size - 2));
    this.sizes.push(size);
    this.start += size;
  }

  /** The caller has checked the indices. */
  addTriangles(indices: ArrayLike<number>): void {
    const count = indices.length / 3;
    checkTriangleCount((this.triangles += count));
    this.corners.append(indices);
    this.sizes.append(new Uint32Array(count).fill(3));
    this.start += indices.length;
  }

  toIndices(positions: Coordinates): Uint32Array {
    const corners = this.corners.toArray();
    if (this.triangles === this.sizes.length) return corners;
    const indices = new GrowingList("uint32");
    let start = 0;
    for (const size of this.sizes.toArray()) {
      const polygon = corners.subarray(start, (start += size));
      for (const place of size === 3 ? [0, 1, 2] : trianglesOf(positions, polygon))
        indices.push(polygon[place]);
    }
    return indices.toArray();
  }
}
