// The union of the small Delaunay triangles of some points, as valid polygons.
import Delaunator from "delaunator";
import { UnionFind } from "../../core/union-find.js";

/** The outer ring, anticlockwise, and then the holes. A ring lists its points, without the first again. */
export type Polygon = number[][];

/** The next edge of the same triangle. */
const nextOf = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);

function isSmall(xy: Float64Array, a: number, b: number, c: number, radius: number): boolean {
  const [ux, uy] = [xy[2 * b] - xy[2 * a], xy[2 * b + 1] - xy[2 * a + 1]];
  const [vx, vy] = [xy[2 * c] - xy[2 * a], xy[2 * c + 1] - xy[2 * a + 1]];
  const sides = (ux * ux + uy * uy) * (vx * vx + vy * vy) * ((ux - vx) ** 2 + (uy - vy) ** 2);
  return sides <= (2 * (ux * vy - uy * vx) * radius) ** 2;
}

/** It is positive for a ring that runs anticlockwise. */
function areaOf(xy: Float64Array, ring: readonly number[]): number {
  const [x, y] = [xy[2 * ring[0]], xy[2 * ring[0] + 1]];
  let twice = 0;
  for (let at = 2; at < ring.length; at++) {
    const [a, b] = [2 * ring[at - 1], 2 * ring[at]];
    twice += (xy[a] - x) * (xy[b + 1] - y) - (xy[a + 1] - y) * (xy[b] - x);
  }
  return twice / 2;
}

/** Triangles that share an edge are in one polygon. `xy` has finite points. */
export function alphaShape(xy: Float64Array, radius: number): Polygon[] {
  if (xy.length < 6) return [];
  const { triangles: starts, halfedges: twins } = new Delaunator(xy);
  const isKept = new Uint8Array(starts.length / 3).map((_, at) =>
    Number(isSmall(xy, starts[3 * at], starts[3 * at + 1], starts[3 * at + 2], radius)),
  );
  const triangleOf = (edge: number): number => Math.floor(edge / 3);
  const isInner = (edge: number): boolean =>
    twins[edge] >= 0 && isKept[triangleOf(twins[edge])] === 1;
  const pieces = new UnionFind(isKept.length);
  const isOpen = new Uint8Array(starts.length);
  for (let edge = 0; edge < starts.length; edge++) {
    if (!isKept[triangleOf(edge)]) continue;
    if (!isInner(edge)) isOpen[edge] = 1;
    else if (twins[edge] < edge) pieces.unite(triangleOf(edge), triangleOf(twins[edge]));
  }
  const [pieceOf, polygons] = [pieces.toRoots(), new Map<number, Polygon>()];
  const placeOnPath = new Int32Array(xy.length / 2).fill(-1);
  for (let first = isOpen.indexOf(1); first >= 0; first = isOpen.indexOf(1, first)) {
    const piece = pieceOf[triangleOf(first)];
    const rings = polygons.get(piece) ?? polygons.set(piece, []).get(piece)!;
    const path: number[] = [];
    // A boundary that meets itself in a point is cut into rings there, as Simple Features demands.
    for (let edge = first; ;) {
      const point = starts[edge];
      if (placeOnPath[point] >= 0) {
        const ring = path.splice(placeOnPath[point]);
        for (const own of ring) placeOnPath[own] = -1;
        // Delaunator's triangles run clockwise where y rises.
        rings.push(ring.reverse());
      }
      if (!isOpen[edge]) break;
      isOpen[edge] = 0;
      placeOnPath[point] = path.push(point) - 1;
      for (edge = nextOf(edge); isInner(edge);) edge = nextOf(twins[edge]);
    }
  }
  return Array.from(polygons.values(), (rings) => {
    const areas = new Map(rings.map((ring) => [ring, areaOf(xy, ring)]));
    return rings.sort((a, b) => areas.get(b)! - areas.get(a)!);
  });
}
