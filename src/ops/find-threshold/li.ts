// Li and Tam's iteration for the least cross entropy, with the start and the stop of scikit-image's
// `threshold_li`. It needs the means of the values on either side of a threshold. Bins that sum their
// values give those exactly, but for the bin in which the threshold falls. So where a bin can hold
// several values, the bins around a first answer are split, and the iteration is run again.
import type { StepBins } from "../../filter/histograms.js";
import { WORDS_PER_STEP_BIN } from "../../filter/kernels/layout.js";

/** Enough for each value of a 16-bit camera to have a bin of its own, also after scaling to floats. */
const BIN_BITS = 17;
const COARSE_SHIFT = 32;
/** 2 to the power of this many coarse bins are split. */
const SPLIT_BITS = 4;
/** Rounding could make the iteration go back and forth for ever. */
const MOST_ITERATIONS = 10_000;

/** The pixels of one bin, which count as lying at their mean, in steps. */
interface Group {
  readonly mean: number;
  readonly count: number;
}

function groupsOf({ first, shift, count: bins }: StepBins, words: Float64Array): Group[] {
  const groups: Group[] = [];
  for (let bin = 0, at = 0; bin < bins; bin++, at += WORDS_PER_STEP_BIN) {
    const count = words[at];
    const sum = words[at + 1] + words[at + 2] * 2 ** 32;
    if (count > 0) groups.push({ mean: first + bin * 2 ** shift + sum / count, count });
  }
  return groups;
}

function meanOf(groups: readonly Group[], first: number, end: number): number {
  let [sum, total] = [0, 0];
  for (let at = first; at < end; at++) {
    sum += groups[at].mean * groups[at].count;
    total += groups[at].count;
  }
  return sum / total;
}

function leastGap(groups: readonly Group[]): number {
  return groups.reduce(
    (least, { mean }, at) => (at > 0 ? Math.min(least, mean - groups[at - 1].mean) : least),
    Infinity,
  );
}

/** Stops at a move of at most half of `gap`. */
function iterate(groups: readonly Group[], gap = leastGap(groups)): number {
  let threshold = meanOf(groups, 0, groups.length);
  for (let turn = 0, move = Infinity; move > gap / 2 && turn < MOST_ITERATIONS; turn++) {
    const cut = groups.findIndex(({ mean }) => mean > threshold);
    const [below, above] = [meanOf(groups, 0, cut), meanOf(groups, cut, groups.length)];
    if (!(below > 0)) break;
    const next = (above - below) / Math.log(above / below);
    [threshold, move] = [next, Math.abs(next - threshold)];
  }
  return threshold;
}

/** The least `e` for which a positive number is below 2^e. */
function exponentAbove(value: number): number {
  const near = Math.round(Math.log2(value));
  return value < 2 ** near ? near : near + 1;
}

/** Yields the bins that it needs counted. `min` is below `max`. */
export function* searchLi(
  isInteger: boolean,
  min: number,
  max: number,
): Generator<StepBins, number, Float64Array> {
  // Without this scale, the range of very large floats and the steps of very small ones would overflow.
  const valueScale = 2 ** Math.min(-exponentAbove(Math.max(-min, max)), 1000);
  const origin = min * valueScale;
  const stepBits = BIN_BITS + COARSE_SHIFT - exponentAbove(max * valueScale - origin);
  const coarse = {
    valueScale,
    origin,
    stepBits,
    first: 0,
    shift: COARSE_SHIFT,
    count: 2 ** BIN_BITS,
  };
  const gap = isInteger ? valueScale * 2 ** stepBits : undefined;
  const groups = groupsOf(coarse, yield coarse);
  let steps = iterate(groups, gap);
  if (!gap || gap < 2 ** COARSE_SHIFT) {
    const bin = Math.max(Math.round(steps / 2 ** COARSE_SHIFT) - 2 ** (SPLIT_BITS - 1), 0);
    const [first, end] = [bin, bin + 2 ** SPLIT_BITS].map((at) => at * 2 ** COARSE_SHIFT);
    const fine = { ...coarse, first, shift: COARSE_SHIFT + SPLIT_BITS - BIN_BITS };
    const refined = groups
      .filter(({ mean }) => mean < first)
      .concat(
        groupsOf(fine, yield fine),
        groups.filter(({ mean }) => mean >= end),
      );
    steps = iterate(refined, gap);
  }
  return (origin + steps / 2 ** stepBits) / valueScale;
}
