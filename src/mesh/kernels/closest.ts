// The nearest point of the mesh. Boxes are tested in float32 with a margin, and triangles in float64.
import { leaves } from "../../boxes/kernels/uniforms";
import { u32At } from "../../cpu/kernels/access";
import { inCube, STEP } from "./lattice";
import { corners, maxDistance, scale, vertices } from "./uniforms";
import { boxesBelow, NONE, pushInOrder, pushRoots, squaresTo } from "./walk";

// Each thread has these variables for itself. They hold the last result of `squareToTriangle`: the
// offset from the query to the nearest point, and whether that lies within the triangle's edges.
export let offsetX: f64 = 0;
export let offsetY: f64 = 0;
export let offsetZ: f64 = 0;
export let isOnFace = false;
let leastSquare: f64 = 0;

// @inline
export function vertexOf(position: u32, corner: u32): usize {
  return vertices + 24 * u32At(corners, 4 * position + corner);
}

// @inline
function tryOffset(x: f64, y: f64, z: f64): void {
  const square = x * x + y * y + z * z;
  if (square >= leastSquare) return;
  leastSquare = square;
  offsetX = x;
  offsetY = y;
  offsetZ = z;
}

// @inline
function trySegment(ax: f64, ay: f64, az: f64, bx: f64, by: f64, bz: f64): void {
  const x = bx - ax;
  const y = by - ay;
  const z = bz - az;
  const along = -(ax * x + ay * y + az * z);
  const square = x * x + y * y + z * z;
  if (along <= 0) tryOffset(ax, ay, az);
  else if (along >= square) tryOffset(bx, by, bz);
  else {
    const share = along / square;
    tryOffset(ax + share * x, ay + share * y, az + share * z);
  }
}

/** A triangle whose squared sine is below this has no reliable plane, and counts as its three edges. */
const FLAT: f64 = 1e-16;

/** The squared distance to the triangle at a position, or infinity if its plane is beyond `limit`. */
export function squareToTriangle(position: u32, x: f64, y: f64, z: f64, limit: f64): f64 {
  const a = vertexOf(position, 0);
  const b = vertexOf(position, 1);
  const c = vertexOf(position, 2);
  const ux = load<f64>(b) - load<f64>(a);
  const uy = load<f64>(b, 8) - load<f64>(a, 8);
  const uz = load<f64>(b, 16) - load<f64>(a, 16);
  const vx = load<f64>(c) - load<f64>(a);
  const vy = load<f64>(c, 8) - load<f64>(a, 8);
  const vz = load<f64>(c, 16) - load<f64>(a, 16);
  const ax = load<f64>(a) - x;
  const ay = load<f64>(a, 8) - y;
  const az = load<f64>(a, 16) - z;
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const area = nx * nx + ny * ny + nz * nz;
  const height = nx * ax + ny * ay + nz * az;
  const hasPlane = area > FLAT * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz);
  if (hasPlane && height * height > 1.000001 * limit * area) return Infinity;
  // The barycentric weights of b and c, times `area`.
  const wx = ny * az - nz * ay;
  const wy = nz * ax - nx * az;
  const wz = nx * ay - ny * ax;
  const ofB = -(wx * vx + wy * vy + wz * vz);
  const ofC = wx * ux + wy * uy + wz * uz;
  leastSquare = Infinity;
  isOnFace = hasPlane && ofB > 0 && ofC > 0 && ofB + ofC < area;
  if (isOnFace) {
    const share = height / area;
    tryOffset(share * nx, share * ny, share * nz);
    return leastSquare;
  }
  const bx = load<f64>(b) - x;
  const by = load<f64>(b, 8) - y;
  const bz = load<f64>(b, 16) - z;
  const cx = load<f64>(c) - x;
  const cy = load<f64>(c, 8) - y;
  const cz = load<f64>(c, 16) - z;
  if (!hasPlane || ofC <= 0) trySegment(ax, ay, az, bx, by, bz);
  if (!hasPlane || ofB <= 0) trySegment(ax, ay, az, cx, cy, cz);
  if (!hasPlane || ofB + ofC >= area) trySegment(bx, by, bz, cx, cy, cz);
  return leastSquare;
}

/** A squared distance in the cube, above that of any box with a triangle this near. */
// @inline
export function boundFor(square: f64): f32 {
  const distance = f32(sqrt(square) * scale) * (1 + 16 * STEP) + 4 * STEP;
  return distance * distance;
}

/**
 * The position of the nearest triangle within `maxDistance`, or `NONE`. `guess` is any position, or `NONE`.
 * Of equally near triangles, the first of the mesh wins.
 */
export function closestTriangle(x: f64, y: f64, z: f64, guess: u32, scratch: usize): u32 {
  const point = inCube(x, y, z);
  let least = maxDistance * maxDistance;
  let best = NONE;
  let bound = boundFor(least);
  let top = pushRoots(scratch);
  // The guess is taken first, and so gives the walk a bound from its start.
  store<u64>(top, 4 * leaves + guess);
  top += usize(guess != NONE) << 3;
  while (top > scratch) {
    top -= 8;
    const node = load<u32>(top);
    if (load<f32>(top, 4) > bound) continue;
    if (node < 4 * leaves) {
      const squares = squaresTo(boxesBelow(node), point);
      const wanted = f32x4.lt(squares, f32x4.splat(bound));
      top = pushInOrder(top, node, squares, wanted);
      continue;
    }
    const position = node - 4 * leaves;
    if (position == best) continue;
    const square = squareToTriangle(position, x, y, z, least);
    if (square > least) continue;
    if (
      square < least ||
      best == NONE ||
      u32At(corners, 4 * position + 3) < u32At(corners, 4 * best + 3)
    ) {
      best = position;
      least = square;
      bound = boundFor(least);
    }
  }
  return best;
}
