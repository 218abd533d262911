// Answers queries in the order of their pairs, and writes each result to its query's place.
import { u32At } from "../../cpu/kernels/access";
import { closestTriangle, offsetX, offsetY, offsetZ, squareToTriangle } from "./closest";
import { crossesOddly } from "./crossings";
import { storeXyz } from "./cuts";
import { lengthOf, STEP } from "./lattice";
import { STACK_BYTES, TASK_QUERIES } from "./layout";
import { areaVectorOf } from "./pieces";
import { areFinite, coordinateOf, numberAt } from "./points";
import { firstHit, hitDistance } from "./rays";
import { isBehind, isInside } from "./sides";
import {
  corners,
  directions,
  directionsAreDoubles,
  directionStride,
  foundAreDoubles,
} from "./uniforms";
import { foundDistances, foundNormals, foundPositions, foundTriangles, isClosed } from "./uniforms";
import { isSigned, pairs, pointCount, scale } from "./uniforms";
import { NONE } from "./walk";

// @inline
function endOfQueries(task: u32): u32 {
  return min((task + 1) * TASK_QUERIES, pointCount);
}

function storeHit(query: u32, position: u32, x: f64, y: f64, z: f64): void {
  const isHit = position != NONE;
  store<u32>(foundTriangles + 4 * query, isHit ? u32At(corners, 4 * position + 3) : NONE);
  if (foundAreDoubles) {
    v128.store(foundPositions + 24 * query, f64x2(x, y));
    store<f64>(foundPositions + 24 * query, z, 16);
  } else storeXyz(foundPositions + 12 * query, f32x4(f32(x), f32(y), f32(z), 0));
  if (!foundNormals) return;
  const normal = isHit ? areaVectorOf(position) : f32x4.splat(NaN);
  const length = lengthOf(normal);
  storeXyz(foundNormals + 12 * query, f32x4.div(normal, f32x4.splat(length == 0 ? 1 : length)));
}

/** The lattice may move the surface by less than this many of its steps. */
const SURFACE_MARGIN: f64 = 8;

/**
 * No surface lies within a query's distance of it. Where that ball overlaps the last query's, both are on
 * one side of a closed mesh, which saves most of the rays.
 */
export function findClosest(task: u32, _slot: usize, scratch: usize): void {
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
      if (isSigned) {
        const radius = distance - margin;
        const apart = sqrt(
          (x - lastX) * (x - lastX) + (y - lastY) * (y - lastY) + (z - lastZ) * (z - lastZ),
        );
        const isBeside = isClosed && radius > 0 && lastRadius > 0 && apart < radius + lastRadius;
        if (!isBeside) isNegative = isBehind(position, x, y, z, scratch);
        if (isNegative && distance > 0) distance = -distance;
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

export function castRays(task: u32, _slot: usize, scratch: usize): void {
  const ray = scratch + STACK_BYTES - 48;
  for (let at = task * TASK_QUERIES; at < endOfQueries(task); at++) {
    const query = u32At(pairs, 2 * at + 1);
    const x = coordinateOf(query, 0);
    const y = coordinateOf(query, 1);
    const z = coordinateOf(query, 2);
    let dx = numberAt(directions, directionsAreDoubles, query * directionStride);
    let dy = numberAt(directions, directionsAreDoubles, query * directionStride + 1);
    let dz = numberAt(directions, directionsAreDoubles, query * directionStride + 2);
    const length = sqrt(dx * dx + dy * dy + dz * dz);
    dx /= length;
    dy /= length;
    dz /= length;
    v128.store(ray, f64x2(x, y));
    v128.store(ray, f64x2(z, dx), 16);
    v128.store(ray, f64x2(dy, dz), 32);
    const isRay = areFinite(x, y, z) && areFinite(dx, dy, dz) && length < Infinity;
    const position = isRay ? firstHit(ray, scratch) : NONE;
    const distance = position == NONE ? NaN : hitDistance;
    storeHit(query, position, x + distance * dx, y + distance * dy, z + distance * dz);
    store<f32>(foundDistances + 4 * query, isRay && position == NONE ? Infinity : f32(distance));
  }
}
