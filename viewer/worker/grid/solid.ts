// A volume's surfaces or branches, as the page draws them in 3D.
import { offsetsOf } from "#internal/core/lines.js";
import type { LabelledMesh, StepValue, ValueOfKind } from "#internal/pipeline/values.js";
import type { Branches } from "vicinal";
import type { Solid } from "../../protocol.js";

const MOST_TRIANGLES = 20_000_000;

function labelsAlong(offsets: ArrayLike<number>, label: ArrayLike<number | bigint>): Uint32Array {
  const labels = new Uint32Array(offsets[label.length]);
  for (let at = 0; at < label.length; at++)
    labels.fill(Number(label[at]), offsets[at], offsets[at + 1]);
  return labels;
}

function surfacesOf({ positions, indices, vertexOffsets, label }: LabelledMesh): Solid {
  if (indices.length > 3 * MOST_TRIANGLES) {
    throw new Error(
      "the page draws at most 20 million triangles: drop some objects, or choose a view of slices",
    );
  }
  const labels = labelsAlong(vertexOffsets!, label!);
  return { positions: Float32Array.from(positions), indices, labels, areLines: false };
}

function linesOf({ lines, like: { spacing = [1, 1, 1], meta } }: ValueOfKind<"lines">): Solid {
  const offsets = offsetsOf(lines, 3);
  const positions = Float32Array.from(lines.positions, (_, at) => {
    const [axis, first] = [at % 3, at - (at % 3)];
    const [z, y, x] = lines.positions.subarray(first, first + 3);
    const row = meta.affine?.[axis];
    return row
      ? row[0] * x + row[1] * y + row[2] * z + row[3]
      : [x, y, z][axis] * spacing[2 - axis];
  });
  const starts = new Set(offsets);
  const ends = new Uint32Array(positions.length / 3)
    .map((_, at) => at)
    .filter((at) => !starts.has(at));
  const indices = new Uint32Array(2 * ends.length).map((_, at) => ends[at >> 1] - (at & 1));
  return {
    positions,
    indices,
    labels: labelsAlong(offsets, (lines as Branches).label),
    areLines: true,
  };
}

export function solidOf(value: StepValue): Solid {
  return value.kind === "cloud"
    ? surfacesOf(value.file as LabelledMesh)
    : linesOf(value as ValueOfKind<"lines">);
}
