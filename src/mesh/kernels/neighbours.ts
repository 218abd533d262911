// Lists each vertex's neighbours. In a closed surface, those are the corners that follow it in its triangles.
// A task owns some vertices and reads only the spans of triangles that have them, so it needs no atomics.
import { setU32, u32At } from "../../cpu/kernels/access";
import { TASK_ITEMS, SPAN_TRIANGLES } from "./layout";
import { indices, neighbours, neighbourStarts, spanVertices } from "./uniforms";
import { triangleCount, vertexCount } from "./uniforms";

export function boundSpans(task: u32): void {
  const end = min((task + 1) * TASK_ITEMS, triangleCount);
  for (let first = task * TASK_ITEMS; first < end; first += SPAN_TRIANGLES) {
    let least = u32.MAX_VALUE;
    let greatest: u32 = 0;
    for (let corner = 3 * first; corner < 3 * min(first + SPAN_TRIANGLES, end); corner++) {
      least = min(least, u32At(indices, corner));
      greatest = max(greatest, u32At(indices, corner));
    }
    store<u64>(spanVertices + 8 * (first / SPAN_TRIANGLES), u64(least) | (u64(greatest) << 32));
  }
}

/** The word after a vertex's start first counts its neighbours, and then moves from their start to their end. */
// @inline
function visitCorner(cursors: usize, first: u32, vertex: u32, next: u32, lists: bool): void {
  if (vertex - first >= TASK_ITEMS) return;
  const place = u32At(cursors, vertex);
  setU32(cursors, vertex, place + 1);
  if (lists) setU32(neighbours, place, 16 * next);
}

// @inline
function visitCorners(task: u32, lists: bool): void {
  const first = task * TASK_ITEMS;
  const cursors = neighbourStarts + 4;
  for (let span: u32 = 0; span * SPAN_TRIANGLES < triangleCount; span++) {
    if (u32At(spanVertices, 2 * span) >= first + TASK_ITEMS) continue;
    if (u32At(spanVertices, 2 * span + 1) < first) continue;
    const end = indices + 12 * min((span + 1) * SPAN_TRIANGLES, triangleCount);
    for (let at = indices + 12 * span * SPAN_TRIANGLES; at < end; at += 12) {
      visitCorner(cursors, first, load<u32>(at), load<u32>(at, 4), lists);
      visitCorner(cursors, first, load<u32>(at, 4), load<u32>(at, 8), lists);
      visitCorner(cursors, first, load<u32>(at, 8), load<u32>(at), lists);
    }
  }
}

export function countNeighbours(task: u32): void {
  const first = task * TASK_ITEMS;
  memory.fill(neighbourStarts + 4 * first + 4, 0, 4 * min(TASK_ITEMS, vertexCount - first));
  visitCorners(task, false);
}

export function numberNeighbours(): void {
  setU32(neighbourStarts, 0, 0);
  for (let vertex: u32 = 1, start: u32 = 0; vertex <= vertexCount; vertex++) {
    const count = u32At(neighbourStarts, vertex);
    setU32(neighbourStarts, vertex, start);
    start += count;
  }
}

/** A neighbour is stored as its offset in bytes. */
export function listNeighbours(task: u32): void {
  visitCorners(task, true);
}
