// Small meshes, and the checks that every surface and every answer of a tree must pass.
import assert from "node:assert/strict";
import { hash } from "../../bench/workloads.js";
import * as oracle from "../oracles/mesh.js";
import { assertClose } from "./checks.js";

export const unitAt = (number) => hash(number) / 2 ** 32;

/** A lumpy ring around the z axis, about 3 across. It is closed, and faces outward. */
export function ring(around = 10, across = 6, seed = 0) {
  const [positions, indices] = [[], []];
  for (let i = 0; i < around; i++) {
    for (let j = 0; j < across; j++) {
      const [u, v] = [(2 * Math.PI * i) / around, (2 * Math.PI * j) / across];
      const thickness = 0.3 + 0.25 * unitAt(seed * 9973 + i * across + j + 1);
      const reach = 1 + thickness * Math.cos(v);
      positions.push(reach * Math.cos(u), 1.2 * reach * Math.sin(u), thickness * Math.sin(v));
      const at = (di, dj) => ((i + di) % around) * across + ((j + dj) % across);
      indices.push(at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1));
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** From the origin to these sides, facing outward. */
export function box(x, y = x, z = x) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [
    (at & 1) * x,
    ((at >> 1) & 1) * y,
    (at >> 2) * z,
  ]);
  const faces = ["0462", "1375", "0154", "2673", "0231", "4576"];
  const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return { positions: Float32Array.from(corners), indices: Uint32Array.from(indices) };
}

/** The mesh with what `change(corners, number)` gives in place of each triangle's three indices. */
export function withTriangles(mesh, change) {
  return { ...mesh, indices: Uint32Array.from(oracle.triplesOf(mesh.indices).flatMap(change)) };
}

export function scattered(count, reach, seed = 0) {
  return new Float32Array(3 * count).map(
    (_, at) => reach * (2 * unitAt(7919 * seed + at + 11) - 1),
  );
}

/** Points on a mesh's triangles, evenly by area, each `offAt(point)` off it along the normal. */
export function scanOf(mesh, count, offAt = () => 0) {
  const triangles = oracle.trianglesOf(mesh);
  const each = oracle.areaOf(triangles) / count;
  const points = [];
  let area = 0;
  for (const triangle of triangles) {
    const [[a, b, c], normal, own] = [
      triangle,
      oracle.normalOf(triangle),
      oracle.areaOf([triangle]),
    ];
    for (area += own; points.length < area / each - 0.5;) {
      const [u, v] = [Math.sqrt(unitAt(2 * points.length + 1)), unitAt(2 * points.length + 2)];
      const point = a.map((at, axis) => (1 - u) * at + u * (1 - v) * b[axis] + u * v * c[axis]);
      const off = offAt(point, points.length);
      points.push(point.map((at, axis) => at + (off * normal[axis]) / (2 * own)));
    }
  }
  return Float32Array.from(points.flat());
}

export function partOf({ positions, indices, vertexOffsets, triangleOffsets }, part) {
  const [first, end] = vertexOffsets.subarray(part);
  const corners = indices.subarray(3 * triangleOffsets[part], 3 * triangleOffsets[part + 1]);
  assert.ok(
    corners.every((index) => index >= first && index < end),
    "a triangle has another label's vertex",
  );
  return {
    positions: positions.subarray(3 * first, 3 * end),
    indices: corners.map((index) => index - first),
  };
}

export function assertWatertight(mesh) {
  assert.deepEqual(oracle.unpairedEdges(oracle.trianglesOf(mesh)).slice(0, 3), []);
}

export function assertVertices({ positions, indices }, expected) {
  const inOrder = (points) =>
    points
      .map((point) => [point.map((at) => Math.round(512 * at + 0.123)).join(), point])
      .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
      .flatMap(([, point]) => point);
  assertClose(inOrder(oracle.triplesOf(positions)), inOrder(expected), "positions", () => 40);
  assert.equal(new Set(indices).size, expected.length);
}

/** The surface is closed, and winds once around each voxel that is inside, and not around any other. */
export function assertEncloses(mesh, grid, isInside) {
  assertWatertight(mesh);
  const triangles = oracle.trianglesOf(mesh);
  const step = Math.ceil((grid.data.length * triangles.length) / 20_000);
  let count = 0;
  oracle.forEachVoxel(grid, 0, (voxel, valueAt) => {
    if (count++ % step > 0) return;
    const winding = oracle.windingNumber(triangles, oracle.placeIn(grid, voxel));
    assert.ok(
      Math.abs(winding - Number(isInside(valueAt(voxel)))) < 1e-6,
      `it winds ${winding} times around ${voxel}`,
    );
  });
}

/** Each hit has the expected distance, and lies that far from its query, on its triangle. */
export function assertHits(found, expected, mesh, queries, tolerance) {
  assertClose(found.distances, expected, "distances", () => 1e6 * tolerance);
  const [triangles, positions] = [oracle.trianglesOf(mesh), oracle.triplesOf(found.positions)];
  oracle.triplesOf(queries).forEach((query, at) => {
    if (!Number.isFinite(expected[at]))
      return assert.deepEqual([found.triangles[at], ...positions[at]], [-1, NaN, NaN, NaN]);
    const triangle = triangles[found.triangles[at]];
    assert.ok(
      oracle.distanceTo([triangle], positions[at]) <= 2 * tolerance,
      `hit ${at} is off its triangle`,
    );
    assert.ok(
      Math.abs(oracle.apart(query, positions[at]) - Math.abs(expected[at])) <= 2 * tolerance,
      `hit ${at} is misplaced`,
    );
    if (!found.normals) return;
    const normal = oracle.normalOf(triangle);
    const unit = normal.map((part) => part / Math.hypot(...normal));
    assertClose(found.normals.subarray(3 * at, 3 * at + 3), unit, "normal", () => 30);
  });
}
