// The queries that are points: the nearest point of the mesh, and the side that they lie on.
import { u32At } from "../../cpu/kernels/access";
import { closestTriangle, offsetX, offsetY, offsetZ, squareToTriangle } from "./closest";
import { crossesOddly } from "./crossings";
import { endOfQueries, prefetchHits, storeHit } from "./hits";
import { STEP } from "./lattice";
import { TASK_QUERIES } from "./layout";
import { areFinite, coordinateOf } from "./points";
import { isBehind, isInside } from "./sides";
import { foundDistances, isClosed, isSigned, pairs, scale } from "./uniforms";
import { NONE } from "./walk";

/** The lattice may move the surface by less than this many of its steps. */
const SURFACE_MARGIN: f64 = 8;

/**
 * No surface lies within a query's distance of it. Where that ball overlaps the last query's, both are on
 * one side of a closed mesh, which saves most of the rays.
 */
export function findClosest(task: u32, _slot: usize, scratch: usize): void {
  prefetchHits(task, scratch);
  const margin = (SURFACE_MARGIN * f64(STEP)) / scale;
  let position = NONE;
  let lastX: f64 = 0;
  let lastY: f64 = 0;
  let lastZ: f64 = 0;
  let lastRadius: f64 = -Infinity;
  let isNegative = false;
  for (let at = task * TASK_QUERIES; at < endOfQueries(task); at++) {
    const query = u32At(pairs, 2 * at + 1);
    const x = coordinateOf(query, 0);
    const y = coordinateOf(query, 1);
    const z = coordinateOf(query, 2);
    const isPoint = areFinite(x, y, z);
    position = isPoint ? closestTriangle(x, y, z, position, scratch) : NONE;
    let distance: f64 = isPoint ? Infinity : NaN;
    if (position == NONE) {
      storeHit(query, NONE, NaN, NaN, NaN);
      if (isPoint && isSigned && isClosed && crossesOddly(x, y, z, scratch)) distance = -distance;
    } else {
      distance = sqrt(squareToTriangle(position, x, y, z, Infinity));
      storeHit(query, position, x + offsetX, y + offsetY, z + offsetZ);
      if (isSigned && distance > 0) {
        const radius = distance - margin;
        const apart = sqrt(
          (x - lastX) * (x - lastX) + (y - lastY) * (y - lastY) + (z - lastZ) * (z - lastZ),
        );
        const isBeside = isClosed && radius > 0 && lastRadius > 0 && apart < radius + lastRadius;
        if (!isBeside) isNegative = isBehind(position, x, y, z, scratch);
        if (isNegative) distance = -distance;
        lastX = x;
        lastY = y;
        lastZ = z;
        lastRadius = radius;
      }
    }
    store<f32>(foundDistances + 4 * query, f32(distance));
  }
}

/** Writes a byte for each query, in place of its distance. */
export function findInside(task: u32, _slot: usize, scratch: usize): void {
  for (let at = task * TASK_QUERIES; at < endOfQueries(task); at++) {
    const query = u32At(pairs, 2 * at + 1);
    const x = coordinateOf(query, 0);
    const y = coordinateOf(query, 1);
    const z = coordinateOf(query, 2);
    store<u8>(foundDistances + query, u8(areFinite(x, y, z) && isInside(x, y, z, scratch)));
  }
}
