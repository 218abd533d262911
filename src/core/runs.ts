import type { TypedArray } from "./dtype.js";

/** 32-bit words on their way from the GPU, as runs of equal words. */
export interface Runs {
  readonly count: number;
  /** Each mask has a bit for each of 32 words, which is set where a run starts. */
  readonly maskCount: number;
  /** The masks are in groups of this many. */
  readonly groupMasks: number;
  /** The number of runs that start before each group. */
  readonly ranks: Uint32Array;
  /** Fills the arrays with the masks, and with the word of each run. */
  fetch(masks: Uint32Array, values: Uint32Array): Promise<void>;
}

/** How the CPU's threads fill shared arrays for a GPU engine. */
export interface Fillers {
  readonly threads: number;
  withZeros(array: TypedArray): Promise<void>;
  fromRuns(target: Uint8Array, runs: Runs): Promise<void>;
}
