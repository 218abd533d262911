// The first triangle along each ray. One step of a walk is a long chain of instructions that wait for
// each other, so several rays take their steps in turn, and the processor overlaps them.
import { leaves } from "../../boxes/kernels/uniforms";
import { setU32, u32At } from "../../cpu/kernels/access";
import { endOfQueries, prefetch, prefetchHits, storeHit } from "./hits";
import { RAY_BYTES, RAYS_AT_ONCE, TASK_QUERIES } from "./layout";
import { areFinite, coordinateOf, numberAt } from "./points";
import { openNode, Ray, startWalk, testTriangle } from "./ray";
import {
  directions,
  directionsAreDoubles,
  directionStride,
  foundDistances,
  pairs,
} from "./uniforms";
import { NONE } from "./walk";

// Each thread has these for itself: the places of its task's next query, and of their end.
let next: u32 = 0;
let end: u32 = 0;

/** Starts the task's next ray, and returns false if there is none. What is no ray gets NaN at once. */
function takeRay(ray: Ray): bool {
  while (next < end) {
    const query = u32At(pairs, 2 * next++ + 1);
    const dx = numberAt(directions, directionsAreDoubles, query * directionStride);
    const dy = numberAt(directions, directionsAreDoubles, query * directionStride + 1);
    const dz = numberAt(directions, directionsAreDoubles, query * directionStride + 2);
    const length = sqrt(dx * dx + dy * dy + dz * dz);
    ray.query = query;
    ray.x = coordinateOf(query, 0);
    ray.y = coordinateOf(query, 1);
    ray.z = coordinateOf(query, 2);
    ray.dx = dx / length;
    ray.dy = dy / length;
    ray.dz = dz / length;
    if (areFinite(ray.x, ray.y, ray.z) && areFinite(ray.dx, ray.dy, ray.dz) && length < Infinity) {
      startWalk(ray);
      return true;
    }
    storeHit(query, NONE, NaN, NaN, NaN);
    store<f32>(foundDistances + 4 * query, NaN);
  }
  return false;
}

function finishRay(ray: Ray): void {
  const along = ray.best == NONE ? NaN : abs(ray.least);
  storeHit(
    ray.query,
    ray.best,
    ray.x + along * ray.dx,
    ray.y + along * ray.dy,
    ray.z + along * ray.dz,
  );
  store<f32>(foundDistances + 4 * ray.query, ray.best == NONE ? Infinity : f32(along));
}

/** Goes on until a node is on top of the stack, of this ray or of the next. Returns false if none is left. */
// @inline
function reachNode(ray: Ray): bool {
  let top = ray.top;
  for (let node = load<u32>(top); node != NONE; node = load<u32>((top -= 8))) {
    if (load<f32>(top, 4) > ray.bound) continue;
    if (node < 4 * leaves) {
      ray.top = top;
      return true;
    }
    testTriangle(ray, node - 4 * leaves);
  }
  finishRay(ray);
  return takeRay(ray);
}

/** The scratch has a list of the rays that stand at a node, one of the others, and then the rays. */
export function castRays(task: u32, _slot: usize, scratch: usize): void {
  const others = scratch + 4 * RAYS_AT_ONCE;
  const firstTriangle: u32 = 4 * leaves;
  prefetchHits(task, scratch);
  prefetch(task, directions, directionStride * (directionsAreDoubles ? 8 : 4), scratch);
  next = task * TASK_QUERIES;
  end = endOfQueries(task);
  let count: u32 = 0;
  for (let ray = others + 4 * RAYS_AT_ONCE; count < RAYS_AT_ONCE; ray += RAY_BYTES) {
    if (!takeRay(changetype<Ray>(ray))) break;
    setU32(scratch, count++, ray);
  }
  while (count > 0) {
    let kept: u32 = 0;
    for (let at: u32 = 0; at < count; at++) openNode(changetype<Ray>(u32At(scratch, at)));
    for (let at: u32 = 0; at < count; at++) {
      const ray = u32At(scratch, at);
      setU32(scratch, kept, ray);
      setU32(others, at - kept, ray);
      kept += u32(load<u32>(changetype<Ray>(ray).top) < firstTriangle);
    }
    const left = count - kept;
    for (let at: u32 = 0; at < left; at++) {
      const ray = u32At(others, at);
      setU32(scratch, kept, ray);
      kept += u32(reachNode(changetype<Ray>(ray)));
    }
    count = kept;
  }
}
