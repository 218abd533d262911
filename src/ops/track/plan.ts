import { length, type OptionsOf, orElse } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { CallOptions } from "../../core/options.js";
import type { OtherGridIn } from "../../core/places.js";

/** Row i is track i + 1. Tracks are numbered by their first frame, and then by their label in it. */
export interface Tracks {
  count: number;
  /** Its first and its last frame, counted from 0. It has one object in each frame between them. */
  first: Uint32Array;
  last: Uint32Array;
  /** The track that divided into it, or 0. */
  parent: Uint32Array;
}

export interface Tracking {
  /** One row for each label of each frame. Labels are in the frames' type, or float64 if they differ. */
  objects: { count: number; frame: Uint32Array; label: TypedArray; track: Uint32Array };
  tracks: Tracks;
}

export const TRACK_OPTIONS = {
  /** An object that overlaps none of the frame before may continue one whose centroid is within this distance. */
  maxDistance: orElse(length(), 0),
};

export interface TrackOptions extends OptionsOf<typeof TRACK_OPTIONS>, CallOptions<Tracking> {}

export type Frames<G> = Iterable<G> | AsyncIterable<G>;

export interface TrackOperation<P> {
  /** Follows labelled objects from frame to frame, and finds their divisions. It holds two frames at a time. */
  track(frames: Frames<OtherGridIn<P>>, options?: TrackOptions): Promise<Tracking>;
}
