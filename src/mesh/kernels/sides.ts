// Tells the inside of a mesh from its outside.
import { leaves } from "../../boxes/kernels/uniforms";
import { isOnFace, offsetX, offsetY, offsetZ, squareToTriangle } from "./closest";
import { crossesOddly } from "./crossings";
import { angleOf, cornerOf, dotOf, inCube, lengthOf, STEP } from "./lattice";
import { areaVectorOf, turnOf } from "./pieces";
import { isClosed, scale } from "./uniforms";
import { boxesBelow, pushAll, pushRoots, squaresTo } from "./walk";
import { windsAround } from "./winding";

export function isInside(x: f64, y: f64, z: f64, scratch: usize): bool {
  return isClosed ? crossesOddly(x, y, z, scratch) : windsAround(x, y, z, scratch);
}

/** Triangles that come this near a point meet there. That also joins an edge to a corner in its middle. */
const TOUCHING: f32 = 4 * STEP;

/** A triangle's unit normal, times the angle that it has around a point of its rim. */
function weightedNormal(position: u32, point: v128): v128 {
  const normal = areaVectorOf(position);
  const area = lengthOf(normal);
  if (area == 0) return normal;
  let angle = Math.PI;
  for (let corner: u32 = 0; corner < 3; corner++) {
    const own = cornerOf(position, corner);
    if (lengthOf(f32x4.sub(own, point)) > TOUCHING) continue;
    const next = f32x4.sub(cornerOf(position, (corner + 1) % 3), own);
    angle = angleOf(area, dotOf(next, f32x4.sub(cornerOf(position, (corner + 2) % 3), own)));
  }
  return f32x4.mul(normal, f32x4.splat((turnOf(position) * f32(angle)) / area));
}

function sumNormalsAt(x: f64, y: f64, z: f64, scratch: usize): v128 {
  const point = inCube(x, y, z);
  const limit = (f64(TOUCHING) / scale) * (f64(TOUCHING) / scale);
  let sum = f32x4.splat(0);
  for (let top = pushRoots(scratch); top > scratch;) {
    top -= 8;
    const node = load<u32>(top);
    if (node < 4 * leaves) {
      const isNear = f32x4.lt(
        squaresTo(boxesBelow(node), point),
        f32x4.splat(4 * TOUCHING * TOUCHING),
      );
      top = pushAll(top, node, isNear);
    } else if (squareToTriangle(node - 4 * leaves, x, y, z, limit) <= limit) {
      sum = f32x4.add(sum, weightedNormal(node - 4 * leaves, point));
    }
  }
  return sum;
}

/** Whether a point's distance is negative. `squareToTriangle` has just measured its nearest triangle. */
export function isBehind(position: u32, x: f64, y: f64, z: f64, scratch: usize): bool {
  if (isClosed) return crossesOddly(x, y, z, scratch);
  const offset = f32x4(f32(offsetX * scale), f32(offsetY * scale), f32(offsetZ * scale), 0);
  if (isOnFace) return turnOf(position) * dotOf(areaVectorOf(position), offset) > 0;
  return dotOf(sumNormalsAt(x + offsetX, y + offsetY, z + offsetZ, scratch), offset) > 0;
}
