import type { Bins } from "../core/otsu.js";

/**
 * Bins that also sum their values. Each finite value is first rounded down to a whole number of steps,
 * `(value * valueScale - origin) * 2^stepBits`, so that the sums depend on no order. A bin holds
 * 2^shift steps, and sums by how many its pixels lie above its start. Pixels outside the bins are left out.
 */
export interface StepBins {
  /** A power of two. */
  readonly valueScale: number;
  readonly origin: number;
  readonly stepBits: number;
  /** The step at which the first bin starts. */
  readonly first: number;
  readonly shift: number;
  readonly count: number;
}

/** The histograms of two parts of a grid add up, number by number, to that of both. */
export type AnyBins = Bins | StepBins;
