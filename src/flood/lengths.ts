// Represents the lengths of steps between neighbours as whole numbers, so that a path has the same
// length on every engine.
import { tooLarge } from "../core/errors.js";
import { toTriple } from "../core/grid.js";
import { commonDenominator, wholeRatioOf } from "../core/metric.js";
import { UNREACHED } from "./kernels/layout.js";
import { type Lengths, STEPS } from "./passes.js";

export interface StepLengths extends Lengths {
  /** The length of a weight of 1, in the spacing's unit. */
  readonly unit: number;
  /**
   * From this length on, one more step might overflow 32 bits. It is `Infinity` if the limit on
   * paths is lower.
   */
  readonly crowded: number;
}

/** The fine weights can represent paths of up to 32,768 of the shortest steps. */
const FINE_PARTS = 2 ** 17;
const FINE_ERROR = 2e-5;
const MOST_FACTOR = 1000;
/**
 * The coarse weights allow paths that are as long as possible within the promised relative error of
 * 1e-4.
 */
const COARSE_ERROR = 9e-5;

export function pathTooLong(): Error {
  return tooLarge("a path through this grid is too long to measure in 32 bits: work in parts");
}

/** The greatest whole number whose square divides this one. */
function wholeFactorOfRoot(square: number): number {
  let factor = Math.floor(Math.sqrt(Math.min(square, MOST_FACTOR ** 2)));
  while (factor > 1 && square % factor ** 2 !== 0) factor--;
  return Math.max(factor, 1);
}

/**
 * If the sides of a cell have an integer ratio, each step's length is a multiple of some square
 * root, and gets that multiple of the root's weight. So paths of equal length tie exactly, such as
 * three steps of √2 and one of √18.
 */
function fineWeights(
  ratios: readonly number[],
  whole: number,
): { parts: number; weights: number[] } {
  if (whole > FINE_PARTS) return fineWeights(ratios, 0);
  const parts = whole > 0 ? whole * Math.floor(FINE_PARTS / whole) : FINE_PARTS;
  const weights = ratios.map((ratio) => {
    const factor = wholeFactorOfRoot(Math.round((whole * ratio) ** 2));
    const multiple = factor * Math.round((parts * ratio) / factor);
    return Math.abs(multiple - parts * ratio) <= FINE_ERROR * multiple
      ? multiple
      : Math.round(parts * ratio);
  });
  return { parts, weights };
}

function coarseWeights(ratios: readonly number[]): { parts: number; weights: number[] } {
  const parts = commonDenominator([...new Set(ratios)], COARSE_ERROR);
  return { parts, weights: ratios.map((ratio) => Math.round(parts * ratio)) };
}

/** Weights to try in turn: fine ones, and then coarse ones for longer paths. */
export function* stepLengths(
  spacing: readonly number[],
  directions: number,
  distance: number,
): Generator<StepLengths> {
  const sides = toTriple(spacing, 0);
  const least = Math.min(...spacing);
  const ratios = STEPS.map((step, direction) => {
    const squares = sides.map((side, axis) => ((step[axis] * side) / least) ** 2);
    return directions & (1 << direction) ? Math.sqrt(squares[0] + squares[1] + squares[2]) : 0;
  });
  const whole = Math.round(least / (wholeRatioOf(spacing)?.unit ?? Infinity));
  for (const isFine of [true, false]) {
    const { parts, weights } = isFine ? fineWeights(ratios, whole) : coarseWeights(ratios);
    const longest = Math.max(...weights);
    if (longest >= 2 ** 31) continue;
    const unit = least / parts;
    // A path of just the given length must pass, however its steps were rounded.
    const excess = Math.max(...weights.map((weight, at) => weight / (parts * ratios[at]) || 1), 1);
    const limit = Math.floor((distance / unit) * excess * (1 + 1e-12));
    yield {
      weights: Uint32Array.from(weights),
      limit: Math.min(limit, UNREACHED - 1),
      unit,
      crowded: limit < UNREACHED ? Infinity : UNREACHED - longest,
    };
  }
}

/** A unit as a float32 near 1 and a power of two, so that a GPU can scale by it as the CPU does. */
export function splitUnit(unit: number): { digits: number; exponent: number } {
  const exponent = Math.floor(Math.log2(unit));
  return { digits: Math.fround(unit / 2 ** exponent), exponent };
}
