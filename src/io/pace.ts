// The options that say how a file is worked through, and not what it means.
import { invalidOption, show } from "../core/errors.js";
import { checkWhole } from "../core/options.js";
import type { ByteSource } from "./binary/source.js";
import type { Pace, Parts, ReadOptions } from "./types.js";

export const PACE_OPTIONS = ["threads", "onProgress"];
export const READ_OPTIONS = [...PACE_OPTIONS, "onHeader"];

/** Each piece is a step of the progress. */
const PIECE_BYTES = 2 ** 25;

export function checkPace({ threads = 1, onProgress, onHeader }: ReadOptions): void {
  checkWhole("threads", threads, 1);
  for (const [name, listener] of Object.entries({ onProgress, onHeader })) {
    if (listener !== undefined && typeof listener !== "function") {
      throw invalidOption(name, `must be a function, but is ${show(listener)}`);
    }
  }
}

/** A source that reports the share of its bytes that has been read. */
export function metered(source: ByteSource, { onProgress }: Pace): ByteSource {
  if (!onProgress) return source;
  let done = 0;
  return {
    ...source,
    async fill(target, offset) {
      for (let at = 0; at < target.length; at += PIECE_BYTES) {
        const piece = target.subarray(at, at + PIECE_BYTES);
        await source.fill(piece, offset + at);
        done += piece.length;
        onProgress(Math.min(done / source.size, 1));
      }
    },
  };
}

/** Parts that report the share of `total` bytes that has been taken, and 1 at their end. */
export async function* meteredParts(
  parts: Parts,
  total: number,
  onProgress: NonNullable<Pace["onProgress"]>,
): AsyncGenerator<Uint8Array> {
  let done = 0;
  for await (const part of parts) {
    for (let at = 0; at < part.length; at += PIECE_BYTES) {
      const piece = part.subarray(at, at + PIECE_BYTES);
      yield piece;
      done += piece.length;
      onProgress(Math.min(done / total, 1));
    }
  }
  onProgress(1);
}

/** Leaves out the reports that would go back, as those of packing and of writing do in turn. */
export function rising(onProgress: Pace["onProgress"]): Pace["onProgress"] {
  let last = -1;
  return onProgress && ((fraction) => void (fraction > last && onProgress((last = fraction))));
}
