// The forms in which a pipeline gives its tracks.
import type { Tracks } from "./plan.js";

export function lineageColumns({ first, last, parent }: Tracks): Record<string, Uint32Array> {
  return { track: first.map((_, row) => row + 1), first, last, parent };
}

/** The text of the Cell Tracking Challenge. It is made only once it is read, which is after the last frame. */
export function* lineageText(tracks: () => Tracks): Generator<Uint8Array> {
  const { first, last, parent } = tracks();
  const lines = Array.from(
    first,
    (frame, row) => `${row + 1} ${frame} ${last[row]} ${parent[row]}\n`,
  );
  yield new TextEncoder().encode(lines.join(""));
}
