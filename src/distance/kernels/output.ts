// Turns a row of squared distances into the call's result.
import { setU32, u32At } from "../../cpu/kernels/access";
import { bitAt } from "../../cpu/kernels/pack";
import { CEILING } from "./layout";
import { Line, setValue, unreached, valueAt } from "./line";
import { Output } from "./output-kind";
import {
  cellChanges,
  enough,
  multiLabel,
  nearestOffset,
  output,
  overflow,
  rootsInFloat64,
  unit,
  width,
} from "./uniforms";

const NO_SQUARED_DISTANCE: f64 = 0xffffffff;

// A distance is the float32 root of the square's nearest float32, times the unit as a float32. The
// shaders take the same three steps, so that both engines give the same bits.

// @inline
export function distancesOf(squares: v128, scale: v128): v128 {
  const isUnreached = i32x4.ge_s(squares, i32x4.splat(CEILING));
  const floats = v128.bitselect(f32x4.splat(Infinity), f32x4.convert_i32x4_s(squares), isUnreached);
  return f32x4.mul(f32x4.sqrt(floats), scale);
}

// @inline
function squareAt<T>(squares: usize, x: i32): f64 {
  const square = valueAt<T>(squares, x);
  return square < unreached<T>() ? f64(square) : Infinity;
}

function writeDistances<T>(squares: usize, length: i32, to: usize, subtracts: bool): void {
  let x = 0;
  if (sizeof<T>() == 4) {
    for (const scale = f32x4.splat(f32(unit)); x + 4 <= length; x += 4) {
      const distances = distancesOf(v128.load(squares + 4 * x), scale);
      v128.store(to + 4 * x, subtracts ? f32x4.sub(distances, v128.load(to + 4 * x)) : distances);
    }
  }
  for (; x < length; x++) {
    const square = squareAt<T>(squares, x);
    const distance = rootsInFloat64 ? f32(sqrt(square) * unit) : sqrt(f32(square)) * f32(unit);
    setValue<f32>(to, x, subtracts ? distance - valueAt<f32>(to, x) : distance);
  }
}

function writeSquares<T>(squares: usize, length: i32, to: usize): void {
  const scale = unit * unit;
  for (let x = 0; x < length; x++) {
    const square = squareAt<T>(squares, x);
    const scaled = square * scale;
    if (scaled < NO_SQUARED_DISTANCE) {
      setValue<u32>(to, x, u32(i64(scaled)));
    } else {
      setValue<u32>(to, x, -1);
      if (square < Infinity) store<u8>(overflow, 1);
    }
  }
}

function writeNearness<T>(squares: usize, length: i32, to: usize, flip: bool): void {
  const squaredLimit = <T>min(enough, sizeof<T>() == 4 ? f64(CEILING - 1) : f64.MAX_VALUE);
  for (let x = 0; x < length; x++) {
    store<u8>(to + x, valueAt<T>(squares, x) <= squaredLimit != flip);
  }
}

/** A pixel without a near site gets `far` plus `step` times its x. */
function writeSites(line: Line, siteRows: usize, to: usize, far: i32, step: i32): void {
  const squaredLimit = min(enough, f64.MAX_VALUE);
  for (let x = 0; x < line.length; x++) {
    const winner = valueAt<i32>(line.winners, x);
    const site = valueAt<i32>(siteRows, winner) * line.length + winner;
    setValue<i32>(to, x, valueAt<f64>(line.result, x) <= squaredLimit ? site : far + step * x);
  }
}

/** `siteRows` has, for each of the line's heights, the row of its site counted through all layers. */
export function writeRow<T>(line: Line, siteRows: usize, slot: usize, cell: i32, row: i32): void {
  const to = slot + 4 * cell;
  if (output == Output.Squared) {
    writeSquares<T>(line.result, line.length, to);
  } else if (output == Output.Near || output == Output.NotNear) {
    writeNearness<T>(line.result, line.length, slot + cell, output == Output.NotNear);
  } else if (output == Output.NearSite) {
    writeSites(line, siteRows, to, row * line.length, 1);
  } else {
    writeDistances<T>(line.result, line.length, to, output == Output.Difference);
    if (output == Output.Voronoi) writeSites(line, siteRows, to + nearestOffset, -1, 0);
  }
}

/** After `count` rows of distances from `firstRow` on, writes the length of the list of `RunPeaks`, and the list. */
export function listRunPeaks(slot: usize, firstRow: i32, count: i32): void {
  const list = slot + nearestOffset;
  const changes = multiLabel ? cellChanges : 0;
  const first = <u32>firstRow * width;
  let listed: u32 = 0;
  for (let end = <u32>width, at: u32 = 0; count > 0; count--, end += width) {
    while (at < end) {
      // Distances order as their bits do.
      let peak = u32At(slot, at);
      let best = at++;
      if (peak == 0) continue;
      for (; at < end; at++) {
        const bits = u32At(slot, at);
        if (bits == 0 || (changes && bitAt(changes, first + at))) break;
        best = select(at, best, bits > peak);
        peak = max(peak, bits);
      }
      setU32(list, ++listed, best);
    }
  }
  setU32(list, 0, listed);
}
