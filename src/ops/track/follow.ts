// The steps of `track`, which both engines run. Each is a call of its own, so the iterable of frames
// may use the engine too.
import { concatenated, intoColumns } from "../../core/columns.js";
import { checkCall } from "../../core/declarations.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { checkSameCells, type GridLayout, packedLayout, showShape } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { RegionTable } from "../../core/table.js";
import type { Overlaps } from "../overlaps/plan.js";
import { type Frames, TRACK_OPTIONS, type Tracking, type TrackOptions } from "./plan.js";
import { type LinkedFrame, Tracker } from "./tracker.js";

type Signal = Pick<CallOptions, "signal">;

/** What tracking needs of an engine, whose grids have the type `G`. */
export interface TrackCalls<G> {
  check(frame: G, name: string): GridLayout;
  /** The caller may overwrite or dispose a frame once it gives the next. */
  copy(frame: G, options: Signal): Promise<G>;
  measure(labels: G, options: Signal): Promise<RegionTable>;
  overlaps(a: G, b: G, options: Signal): Promise<Overlaps>;
  free(copy: G): void;
}

function checkFits(first: GridLayout, layout: GridLayout, name: string): void {
  const [shape, own] = [showShape(first.shape), showShape(layout.shape)];
  if (shape !== own)
    throw invalid(`${name} is ${own}, but frame 0 is ${shape}: give all frames the same shape`);
  checkSameCells(first, { [name]: layout });
}

export async function followFrames<G>(
  calls: TrackCalls<G>,
  frames: Frames<G>,
  options?: TrackOptions,
): Promise<Tracking> {
  const { maxDistance, signal, onProgress, out } = checkCall("track", options, TRACK_OPTIONS);
  if (!(Symbol.iterator in Object(frames) || Symbol.asyncIterator in Object(frames)))
    throw invalid(`frames must be a list or another iterable of grids, but is ${show(frames)}`);
  const [labels, tracks]: [TypedArray[], Uint32Array[]] = [[], []];
  let [first, tracker]: [GridLayout?, Tracker?] = [];
  let [current, previous, linked]: [G?, G?, LinkedFrame?] = [];
  try {
    signal?.throwIfAborted();
    for await (const frame of frames) {
      const name = `frame ${labels.length}`;
      const layout = calls.check(frame, name);
      // The layout of the first frame is kept without its pixels.
      checkFits((first ??= packedLayout(layout, layout.dtype)), layout, name);
      tracker ??= new Tracker(layout, maxDistance);
      current = await calls.copy(frame, { signal });
      const before = linked && {
        linked,
        overlaps: await calls.overlaps(current, previous!, { signal }),
      };
      linked = tracker.link(await calls.measure(current, { signal }), before);
      labels.push(linked.label);
      tracks.push(linked.track);
      if (previous) calls.free(previous);
      [previous, current] = [current, undefined];
      if (Array.isArray(frames)) onProgress?.(labels.length / (frames.length + 1));
    }
  } finally {
    for (const copy of [previous, current]) if (copy) calls.free(copy);
  }
  const [label, track] = [concatenated(labels), concatenated(tracks) as Uint32Array];
  const frame = allocate("uint32", track.length);
  tracks.reduce(
    (start, { length }, at) => (frame.fill(at, start, start + length), start + length),
    0,
  );
  onProgress?.(1);
  return {
    objects: intoColumns({ count: track.length, frame, label, track }, out?.objects, []),
    tracks: intoColumns((tracker ?? new Tracker({ shape: [] }, 0)).tracks(), out?.tracks, []),
  };
}
