// The ground filter's two passes over the points.
import { high, low } from "../../../cpu/kernels/access";
import { CHUNK_POINTS } from "./layout";
import { isFinitePoint, lower, pointsIn, stepsAcross, stepsUp, xyAt, zAt } from "./points";
import { cellOf, heightAt } from "./terrain";
import {
  height,
  other,
  pointBytes,
  resultOffset,
  setting,
  source,
  target,
  unit,
  width,
} from "./uniforms";

/** With a raster in `other`, only the points above its heights count. */
export function findLowest(chunk: u32, slot: usize): void {
  for (let at = slot, end = slot + pointsIn(chunk) * pointBytes; at < end; at += pointBytes) {
    const xy = xyAt(at);
    const z = zAt(at);
    if (!isFinitePoint(xy, z)) continue;
    const steps = stepsAcross(xy);
    const cell = (i32(high(steps)) >> 8) * width + (i32(low(steps)) >> 8);
    const up = i32(stepsUp(z));
    if (!other || up > load<i32>(other + (cell << 2))) lower(target + (cell << 2), up);
  }
}

/** One and a half times the rise across a cell, with an octagon for the circle. */
// @inline
function slopeAllowance(x: i32, y: i32): i32 {
  const across = abs(
    cellOf(source, width, height, x + 1, y) - cellOf(source, width, height, x - 1, y),
  );
  const along = abs(
    cellOf(source, width, height, x, y + 1) - cellOf(source, width, height, x, y - 1),
  );
  return (3 * (max(across, along) + ((3 * min(across, along)) >> 3))) >> 2;
}

/**
 * Writes an f32 height for each point, followed by a flag byte for each point. `setting` is the
 * threshold.
 */
export function classifyPoints(chunk: u32, slot: usize): void {
  const heights = slot + resultOffset;
  const flags = heights + 4 * CHUNK_POINTS;
  for (let point: u32 = 0, count = pointsIn(chunk); point < count; point++) {
    const xy = xyAt(slot + point * pointBytes);
    const z = zAt(slot + point * pointBytes);
    let above: f32 = NaN;
    let isGround = false;
    if (isFinitePoint(xy, z)) {
      const across = i32(low(stepsAcross(xy)));
      const along = i32(high(stepsAcross(xy)));
      const steps = i32(stepsUp(z)) - heightAt(source, width, height, across, along);
      const limit = setting + slopeAllowance(across >> 8, along >> 8);
      above = f32(steps) * unit;
      isGround = u32(steps + 2 * limit) <= u32(3 * limit);
    }
    store<f32>(heights + 4 * point, above);
    store<u8>(flags + point, isGround);
  }
}
