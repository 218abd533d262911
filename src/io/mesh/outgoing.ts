// The faces of a mesh that is being written.
import type { Coordinates } from "../../core/cloud.js";
import { dtypeOf, type TypedArray } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import { checkIndices, faultyTriangle, type MeshParts } from "../../core/mesh.js";
import { usualRange } from "../../core/usual-range.js";
import { rangeOnThreads } from "../../cpu/arrays.js";
import { allocateForLoop, forSegments } from "../../cpu/loops.js";
import type { MeshPart, OutgoingCloud } from "../cloud-types.js";

type Labelled = Partial<MeshParts> & { label?: TypedArray };

/** The first index that is not below `vertices`, or -1. */
export function firstStrayIndex(indices: Uint32Array, vertices: number): number {
  return indices.length > 0 && rangeOnThreads(indices)[1] >= vertices
    ? indices.findIndex((index) => index >= vertices)
    : -1;
}

function partsOf(
  { label, vertexOffsets, triangleOffsets }: Labelled,
  vertices: number,
  triangles: number,
): MeshPart[] | undefined {
  if (!label || !vertexOffsets || !triangleOffsets) return undefined;
  const covers = (offsets: Uint32Array, total: number): boolean =>
    offsets.length === label.length + 1 &&
    offsets.at(-1) === total &&
    offsets.every((offset, at) => (at === 0 ? offset === 0 : offset >= offsets[at - 1]));
  if (!covers(vertexOffsets, vertices) || !covers(triangleOffsets, triangles)) {
    throw invalid(
      "the mesh's offsets do not go with its labels, vertices and triangles: leave them out",
    );
  }
  return Array.from<number | bigint, MeshPart>(label, (value, at) => ({
    label: value,
    vertices: [vertexOffsets[at], vertexOffsets[at + 1]],
    triangles: [triangleOffsets[at], triangleOffsets[at + 1]],
  }));
}

function spreadLabels(
  first: number,
  end: number,
  labels: TypedArray,
  starts: Uint32Array,
  to: TypedArray,
): void {
  for (let part = first; part < end; part++)
    to.fill(labels[part] as never, starts[part], starts[part + 1]);
}

/** Adds the checked faces. A mesh with labels also gets each vertex's label as an attribute. */
export function withFaces(
  cloud: OutgoingCloud,
  mesh: Labelled & { indices?: unknown },
): OutgoingCloud {
  const indices = checkIndices(mesh.indices, cloud.count, "mesh");
  const stray = firstStrayIndex(indices, cloud.count);
  if (stray >= 0) throw faultyTriangle(Math.floor(stray / 3), cloud.count);
  const parts = partsOf(mesh, cloud.count, indices.length / 3);
  if (!parts) return { ...cloud, indices };
  const [label, starts] = [allocateForLoop(dtypeOf(mesh.label!), cloud.count), mesh.vertexOffsets!];
  forSegments(starts, spreadLabels, mesh.label!, starts, label);
  return { ...cloud, indices, parts, attributes: { label, ...cloud.attributes } };
}

/** Float32 loses too much of what lies this many of its sizes from the origin. */
const FAR = 64;

/** The middle of float64 vertices that float32 cannot hold, as those of a survey, or else undefined. */
export function farMiddleOf(positions: Coordinates): number[] | undefined {
  if (positions instanceof Float32Array) return undefined;
  const ranges = [0, 1, 2].map((axis) => usualRange(positions, axis) ?? [0, 0]);
  const size = Math.max(...ranges.map(([low, high]) => high - low));
  const middle = ranges.map(([low, high]) => (low + high) / 2);
  return size > 0 && middle.some((at) => Math.abs(at) > FAR * size) ? middle : undefined;
}
