// Traces the outlines of the regions, keeping the region on the right. Directions, and the
// quadrants around a corner, are numbered from +x towards +y.
import { setU32, u32At } from "../../cpu/kernels/access";
import { bitAt, bitsAt } from "../../cpu/kernels/pack";
import { CHUNK, chunkMask, runsBefore, stripeEnd } from "../../label/kernels/runs";
import { foreground, height, runs, starts, stripeRows, width } from "../../label/kernels/uniforms";
import { followed, points, rings } from "./uniforms";

const UP = 3;

/** The run that holds a cell, or -1. */
// @inline
function runAt(x: i32, y: i32): i32 {
  if (u32(x) >= width || u32(y) >= height) return -1;
  const cell = u32(y) * width + u32(x);
  return (i32(runsBefore(cell + 1)) & -i32(bitAt(foreground, cell))) - 1;
}

// @inline
function runInQuarter(x: i32, y: i32, quarter: i32): i32 {
  return runAt(x - ((quarter ^ (quarter >> 1)) & 1), y - (quarter >> 1));
}

// @inline
function regionOf(run: i32): u32 {
  return u32At(runs, run) & ~(run >> 31);
}

/**
 * Starts at the top of a run's left edge. Where a region meets itself at a corner the ring crosses
 * over, so that it bounds one face-connected part of the rest and never touches itself. It also has a
 * point wherever its neighbour changes. Returns the end of its points.
 */
function traceRing(firstRun: i32, x: i32, y: i32, first: usize): usize {
  const region = regionOf(firstRun);
  let run = firstRun;
  let beside = regionOf(runAt(x - 1, y));
  let heading = UP;
  let to = first;
  do {
    const outerRun = runInQuarter(x, y, (heading + 3) & 3);
    const innerRun = runInQuarter(x, y, heading);
    const outer = regionOf(outerRun);
    const inner = regionOf(innerRun);
    const turnsLeft = outer == region;
    const goesOn = inner == region;
    store<i32>(to, x);
    store<i32>(to, y, 4);
    to += select<usize>(0, 8, i32(goesOn) & i32(outer == beside));
    beside = select(beside, select(outer, inner, goesOn), turnsLeft);
    run = select(outerRun, select(innerRun, run, goesOn), turnsLeft);
    heading = (heading + select(3, i32(!goesOn), turnsLeft)) & 3;
    x += (1 - heading) & ((heading & 1) - 1);
    y += (2 - heading) & -(heading & 1);
    store<u8>(followed + select(run, firstRun, heading == UP), 1);
  } while ((run ^ firstRun) | (heading ^ UP));
  store<u64>(to, load<u64>(first));
  return to + 8;
}

/** A region's outer ring is met before its holes. Tasks must run one at a time. */
export function traceStripe(stripe: u32): void {
  let run = runsBefore(stripe * stripeRows * width);
  let count = load<u32>(rings);
  let to = points + (count ? 8 * u32At(rings, 2 * count) : 0);
  for (let y = stripe * stripeRows; y < stripeEnd(stripe); y++) {
    for (let x: u32 = 0; x < width; x += CHUNK) {
      let heads = bitsAt(starts, y * width + x) & chunkMask(x);
      for (; heads; heads &= heads - 1, run++) {
        if (load<u8>(followed + run)) continue;
        to = traceRing(run, x + i32(ctz(heads)), y, to);
        setU32(rings, 2 * count + 1, regionOf(run) - 1);
        setU32(rings, 2 * ++count, (to - points) >> 3);
      }
    }
  }
  store<u32>(rings, count);
}
