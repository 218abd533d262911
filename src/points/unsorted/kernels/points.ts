// Reads points in the cloud's own type. A 2D point has z = 0.
import { CHUNK_POINTS, DOUBLE_SLACK, LEAST_SLACK, MOST_SLACK, SINGLE_SLACK } from "./layout";
import { cornerX, cornerY, cornerZ, dimensions, isFloat64, scaleAcross } from "./uniforms";
import { cellSize, scaleUp, size } from "./uniforms";

// @inline
export function pointsIn(chunk: u32): u32 {
  return min(CHUNK_POINTS, size - chunk * CHUNK_POINTS);
}

// @inline
export function xyAt(at: usize): v128 {
  return isFloat64 ? v128.load(at) : f64x2.promote_low_f32x4(v128.load64_zero(at));
}

// @inline
export function zAt(at: usize): f64 {
  return dimensions == 2 ? 0 : isFloat64 ? load<f64>(at, 16) : f64(load<f32>(at, 8));
}

// @inline
export function isFinitePoint(xy: v128, z: f64): bool {
  return i64x2.all_true(f64x2.eq(f64x2.sub(xy, xy), f64x2.splat(z - z)));
}

/** Computes the host's `cellNumber` for two coordinates. */
// @inline
export function cellNumbers(pair: v128): v128 {
  const quotient = f64x2.div(pair, f64x2.splat(cellSize));
  const slack = f64x2.mul(
    f64x2.abs(quotient),
    f64x2.splat(isFloat64 ? DOUBLE_SLACK : SINGLE_SLACK),
  );
  return f64x2.floor(
    f64x2.add(
      quotient,
      f64x2.pmin(f64x2.pmax(slack, f64x2.splat(LEAST_SLACK)), f64x2.splat(MOST_SLACK)),
    ),
  );
}

/** Returns a point's x and y in lattice steps, before rounding. */
// @inline
export function stepsAcross(xy: v128): v128 {
  return f64x2.mul(f64x2.sub(xy, f64x2(cornerX, cornerY)), f64x2.splat(scaleAcross));
}

// @inline
export function stepsUp(z: f64): f64 {
  return (z - cornerZ) * scaleUp;
}

/**
 * Lowers a word atomically. Most values are not lower, and a load is much cheaper than an exchange.
 */
// @inline
export function lower(word: usize, value: u32): void {
  for (let held = atomic.load<u32>(word); value < held; held = atomic.load<u32>(word)) {
    atomic.cmpxchg<u32>(word, held, value);
  }
}
