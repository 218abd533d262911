// What glTF needs of each part of a mesh: its box, and indices that count from its own first vertex.
import { invalid } from "../../../core/errors.js";
import { piecesOf } from "../../../cpu/arrays.js";
import { allocateForLoop, forSegments, totalOf } from "../../../cpu/loops.js";
import type { MeshPart } from "../../cloud-types.js";

/** The parts of a mesh follow each other without gaps. */
export type Part = Omit<MeshPart, "label"> & Partial<MeshPart>;

/** glTF reserves the highest index of 16 bits. */
export function isWide({ vertices: [first, end] }: Part): boolean {
  return end - first >= 2 ** 16;
}

function boundPieces(
  first: number,
  end: number,
  positions: Float32Array,
  starts: Uint32Array,
  boxes: Float32Array,
): void {
  for (let piece = first; piece < end; piece++) {
    for (let axis = 0; axis < 3; axis++) {
      let [min, max] = [Infinity, -Infinity];
      for (let at = 3 * starts[piece] + axis, stop = 3 * starts[piece + 1]; at < stop; at += 3) {
        const value = positions[at];
        if (value < min && value > -Infinity) min = value;
        if (value > max && value < Infinity) max = value;
      }
      boxes[6 * piece + axis] = min;
      boxes[6 * piece + 3 + axis] = max;
    }
  }
}

/** The box around each part's finite coordinates. */
export function boxesOf(
  parts: readonly Part[],
  positions: Float32Array,
): Record<"min" | "max", number[]>[] {
  const { starts, segments } = piecesOf([0, ...parts.map(({ vertices }) => vertices[1])]);
  const found = new Float32Array(6 * segments.length);
  forSegments(starts, boundPieces, positions, starts, found);
  const boxes = parts.map(() => ({ min: Array(3).fill(Infinity), max: Array(3).fill(-Infinity) }));
  segments.forEach((part, piece) => {
    const { min, max } = boxes[part];
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], found[6 * piece + axis]);
      max[axis] = Math.max(max[axis], found[6 * piece + 3 + axis]);
    }
  });
  return boxes;
}

/**
 * `moves` has three numbers for each piece: its part's first vertex and number of vertices, and where
 * its corners go. Gives how many corners belong to another part.
 */
function rebasePieces(
  first: number,
  end: number,
  indices: Uint32Array,
  starts: Uint32Array,
  moves: Uint32Array,
  narrow: Uint16Array,
  wide: Uint32Array,
): number[] {
  let strays = 0;
  for (let piece = first; piece < end; piece++) {
    const [base, vertices] = [moves[3 * piece], moves[3 * piece + 1]];
    const corners = vertices >= 2 ** 16 ? wide : narrow;
    for (let at = starts[piece], to = moves[3 * piece + 2]; at < starts[piece + 1]; at++) {
      const index = (corners[to++] = indices[at] - base);
      if (index < 0 || index >= vertices) strays++;
    }
  }
  return [strays];
}

/** Each part's corners are in `wide` or in `narrow`, from its place in `starts` on. */
export function cornersOf(
  parts: readonly Part[],
  indices: Uint32Array,
): { narrow: Uint16Array; wide: Uint32Array; starts: number[] } {
  const offsets = [0, ...parts.map(({ triangles }) => 3 * triangles[1])];
  const lengths = [0, 0];
  const starts = parts.map((part, at) => {
    const length = offsets[at + 1] - offsets[at];
    return (lengths[Number(isWide(part))] += length) - length;
  });
  const pieces = piecesOf(offsets);
  const moves = new Uint32Array(3 * pieces.segments.length);
  pieces.segments.forEach((part, piece) => {
    const [first, end] = parts[part].vertices;
    moves.set([first, end - first, starts[part] + pieces.starts[piece] - offsets[part]], 3 * piece);
  });
  const [narrow, wide] = [
    allocateForLoop("uint16", lengths[0]),
    allocateForLoop("uint32", lengths[1]),
  ];
  const strays = forSegments(
    pieces.starts,
    rebasePieces,
    indices,
    pieces.starts,
    moves,
    narrow,
    wide,
  );
  if (totalOf(strays) > 0)
    throw invalid("a triangle of one label has a vertex of another: leave the mesh's offsets out");
  return { narrow, wide, starts };
}
