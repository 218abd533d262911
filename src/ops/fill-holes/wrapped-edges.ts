// The background is labelled without wrapping, and its pieces are then joined across the edges that wrap.
// Only so can one tell a hole that lies across an edge from a channel that winds around the axis.
import { type Box, ORIGIN, withAxis } from "../../core/boxes.js";
import type { GridLayout, Triple } from "../../core/grid.js";

/** The first and the last pixels along an axis. */
export interface Faces<T> {
  readonly axis: number;
  readonly first: T;
  readonly last: T;
}

export async function readFaces<T>(
  { size }: GridLayout,
  axis: number,
  read: (box: Box) => Promise<T>,
): Promise<Faces<T>> {
  const faceAt = (at: number): Box => ({
    start: withAxis(ORIGIN, axis, at),
    size: withAxis(size, axis, 1),
  });
  return { axis, first: await read(faceAt(0)), last: await read(faceAt(size[axis] - 1)) };
}

export interface JoinedPieces {
  /** For the pieces that lie on a face: the one piece that stands for all that they are joined to. */
  readonly roots: ReadonlyMap<number, number>;
  /** The pieces that are no part of a hole. */
  readonly open: ReadonlySet<number>;
}

/** A step to another piece, which passes the end of an axis in the direction 1 or -1. */
interface Crossing {
  readonly to: number;
  readonly axis: number;
  readonly direction: number;
}

export function joinPieces(
  faces: readonly Faces<Uint32Array>[],
  wraps: Triple<boolean>,
): JoinedPieces {
  const crossings = new Map<number, Crossing[]>();
  const crossingsOf = (piece: number): Crossing[] =>
    crossings.get(piece) ?? crossings.set(piece, []).get(piece)!;
  const atEdge = new Set<number>();
  for (const { axis, first, last } of faces) {
    for (let at = 0; at < first.length; at++) {
      const [low, high] = [first[at], last[at]];
      if (at > 0 && low === first[at - 1] && high === last[at - 1]) continue;
      if (!wraps[axis]) atEdge.add(low).add(high);
      else if (low > 0 && high > 0) {
        crossingsOf(high).push({ to: low, axis, direction: 1 });
        crossingsOf(low).push({ to: high, axis, direction: -1 });
      }
    }
  }
  atEdge.delete(0);

  const [roots, open] = [new Map<number, number>(), new Set(atEdge)];
  for (const root of crossings.keys()) {
    if (roots.has(root)) continue;
    // The copy of the grid in which each piece is reached. One that is reached in two winds around.
    const copies = new Map([[root, ORIGIN]]);
    let isOpen = false;
    for (const [piece, copy] of copies) {
      roots.set(piece, root);
      isOpen ||= atEdge.has(piece);
      for (const { to, axis, direction } of crossingsOf(piece)) {
        const [next, known] = [withAxis(copy, axis, copy[axis] + direction), copies.get(to)];
        if (!known) copies.set(to, next);
        else isOpen ||= known.some((at, other) => at !== next[other]);
      }
    }
    if (isOpen) for (const piece of copies.keys()) open.add(piece);
  }
  return { roots, open };
}
