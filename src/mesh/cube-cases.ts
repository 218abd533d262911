// The triangles of marching cubes, derived for each of the 256 cases.
//
// Corner `dx + 2 dy + 4 dz` of a cube is bit number `corner` of its case, which is set if the corner is
// inside. Edge `4 axis + k` runs along that axis, where k numbers the other two coordinates, x before y
// before z. On a face with two inside corners across from each other, the surface keeps those apart.
// That depends on the face alone, so neighbouring cubes agree and the surface is closed.
import { CASE_BYTES } from "./kernels/layout.js";

/** A vertex of a case: the corner inside, and the corner outside. */
type Crossing = readonly [inside: number, outside: number];

/** Twice the edge's number, plus 1 if its higher end is the one inside. */
function codeOf([inside, outside]: Crossing): number {
  const axis = Math.log2(inside ^ outside);
  const k = (inside & ((1 << axis) - 1)) | ((inside >> (axis + 1)) << axis);
  return 2 * (4 * axis + k) + Number(inside > outside);
}

/** The corners of each face, counter-clockwise as seen from outside the cube. */
function cubeFaces(): number[][] {
  return [0, 1, 2].flatMap((axis) => {
    const [u, v] = [1, 2].map((step) => 1 << ((axis + step) % 3));
    return [[0, v, u | v, u], [0, u, u | v, v].map((corner) => corner | (1 << axis))];
  });
}

/** The closed polygons of a case, counter-clockwise as seen from outside the surface. */
function polygonsOf(cubeCase: number, faces: number[][]): Crossing[][] {
  const isInside = (corner: number): boolean => ((cubeCase >> corner) & 1) === 1;
  const following = new Map<number, Crossing>();
  for (const face of faces) {
    for (let at = 0; at < 4; at++) {
      const before = face[(at + 3) % 4];
      if (!isInside(face[at]) || isInside(before)) continue;
      let last = at;
      while (isInside(face[(last + 1) % 4])) last++;
      following.set(codeOf([face[at], before]), [face[last % 4], face[(last + 1) % 4]]);
    }
  }
  const polygons: Crossing[][] = [];
  for (const start of following.keys()) {
    const polygon: Crossing[] = [];
    for (let code = start, next; (next = following.get(code)); code = codeOf(next)) {
      following.delete(code);
      polygon.push(next);
    }
    polygons.push(polygon);
  }
  return polygons;
}

/** A diagonal within a face could be the neighbour's too, and would then have four triangles. */
const IN_A_FACE = 1000;

function costOf(a: Crossing, b: Crossing): number {
  let squared = 0;
  for (let bit = 1; bit < 8; bit *= 2) {
    const [one, other] = [a, b].map((ends) => ((ends[0] & bit) + (ends[1] & bit)) / bit);
    if (one === other && one !== 1) return IN_A_FACE;
    squared += (one - other) ** 2;
  }
  return -squared;
}

/** The cheapest triangles between the vertices from `first` to `last`. */
function triangulate(
  polygon: Crossing[],
  first: number,
  last: number,
): { cost: number; corners: Crossing[] } {
  if (last - first < 2) return { cost: 0, corners: [] };
  let best = { cost: Infinity, corners: [] as Crossing[] };
  for (let apex = first + 1; apex < last; apex++) {
    const [left, right] = [triangulate(polygon, first, apex), triangulate(polygon, apex, last)];
    const cost = left.cost + right.cost;
    if (cost >= best.cost) continue;
    const own = [polygon[first], polygon[apex], polygon[last]];
    best = { cost, corners: [...left.corners, ...own, ...right.corners] };
  }
  return { ...best, cost: best.cost + costOf(polygon[first], polygon[last]) };
}

let table: Uint8Array | undefined;

/** For each case, the codes of its triangles' corners, and in the last byte the number of triangles. */
export function cubeCases(): Uint8Array {
  if (table) return table;
  const faces = cubeFaces();
  table = new Uint8Array(256 * CASE_BYTES);
  for (let cubeCase = 0; cubeCase < 256; cubeCase++) {
    const corners = polygonsOf(cubeCase, faces).flatMap(
      (polygon) => triangulate(polygon, 0, polygon.length - 1).corners,
    );
    table.set(corners.map(codeOf), cubeCase * CASE_BYTES);
    table[(cubeCase + 1) * CASE_BYTES - 1] = corners.length / 3;
  }
  return table;
}
