// What the suites of point calls share: random clouds of every type and layout, and their trees.
import assert from "node:assert/strict";
import fc from "fast-check";
import { hash } from "../../bench/workloads.js";
import { assertClose, assertSame } from "./checks.js";
import { oneOf, seeds } from "./grids.js";

/** Each places a point from a number in [0, 1) an axis; `step` is a typical radius. */
const KINDS = [
  { step: 0.1, place: (u) => u },
  { step: 1, place: (u) => Math.floor(u * 7) - 3 },
  { step: 0.1, place: (u) => Math.floor(u * 8) * 0.1 },
  { step: 0.01, place: (u) => (2 * u - 1) ** 9 },
  { step: 0.05, place: (u, axis) => (axis === 1 ? 2 : u) },
  { step: 0.5, place: (u) => Math.floor(u * 2) },
  { step: 0.002, place: (u, axis) => Math.floor(u * 20) * 0.001 + [5e5, 54e5, 300][axis] },
];

function randomCloud({ kind, dimensions }, { Type, size, padding, seed, hasGaps }) {
  const stride = dimensions + padding;
  const positions = Type.from({ length: size * stride }, (_, at) => {
    const random = hash(seed + at);
    if (at % stride >= dimensions) return NaN;
    if (hasGaps && random % 31 < 2) return random % 31 ? NaN : -Infinity;
    return kind.place(random / 2 ** 32, at % stride);
  });
  return dimensions === 3 && !padding ? positions : { positions, stride, dimensions };
}

/** Two clouds of one kind, each with a type and layout of its own, and options that suit them. */
export function scenes(optionsOf, dimensionChoices = [3, 3, 2]) {
  const layouts = fc.record({
    Type: oneOf(Float32Array, Float64Array),
    size: oneOf(0, 1, 2, 20, 33, 70, 150, 150, 300, 300, 500),
    padding: oneOf(0, 0, 1),
    seed: seeds,
    hasGaps: oneOf(false, false, true),
  });
  const spaces = fc.record({ kind: oneOf(...KINDS), dimensions: oneOf(...dimensionChoices) });
  return spaces.chain((space) => {
    const clouds = layouts.map((layout) => randomCloud(space, layout));
    const radii = oneOf(0, 1, 1, 1.5, 2, 3, 1e4).map((steps) => steps * space.kind.step);
    return fc.record({ cloud: clouds, other: clouds, options: optionsOf(radii) });
  });
}

export async function withTree(engine, cloud, use) {
  const tree = await engine.buildOctree(cloud);
  try {
    return await use(tree);
  } finally {
    tree.dispose();
  }
}

export function assertNeighbors(found, expected) {
  assertSame(found.indices, expected.indices, "indices");
  assert.ok(found.distances instanceof Float32Array);
  assertClose(found.distances, expected.distances, "distances");
}

/** Points that cover a sphere around the origin evenly, on a Fibonacci spiral. */
export function ball(radius, size = 400) {
  const points = Array.from({ length: size }, (_, at) => {
    const [z, angle] = [1 - (2 * at + 1) / size, at * Math.PI * (3 - Math.sqrt(5))];
    const across = Math.sqrt(1 - z * z);
    return [across * Math.cos(angle), across * Math.sin(angle), z].map((part) => radius * part);
  });
  return Float32Array.from(points.flat());
}
