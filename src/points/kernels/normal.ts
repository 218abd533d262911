// Fits a plane to a point's neighbours.
import { Point, pointAt } from "./records";
import { distancesOffset, isPlanar, staged, viewpoint } from "./uniforms";

/**
 * The sums are of offsets from the query, which is one of the neighbours, so that little precision
 * is lost by cancellation.
 */
@unmanaged
export class Moments {
  count: f64;
  x: f64;
  y: f64;
  z: f64;
  xx: f64;
  yy: f64;
  zz: f64;
  xy: f64;
  xz: f64;
  yz: f64;
}

export function clearMoments(moments: Moments): void {
  for (let at: usize = 0; at < offsetof<Moments>(); at += 16) {
    v128.store(changetype<usize>(moments) + at, f64x2.splat(0));
  }
}

// @inline
export function addCopies(sums: Moments, query: Point, point: Point, copies: f64): void {
  const x = point.x - query.x;
  const y = point.y - query.y;
  const z = point.z - query.z;
  sums.count += copies;
  sums.x += x * copies;
  sums.y += y * copies;
  sums.z += z * copies;
  sums.xx += x * x * copies;
  sums.yy += y * y * copies;
  sums.zz += z * z * copies;
  sums.xy += x * y * copies;
  sums.xz += x * z * copies;
  sums.yz += y * z * copies;
}

/** Adds the points whose u32 positions lie `step` bytes apart from `positions` on. */
export function addMoments(
  sums: Moments,
  query: Point,
  positions: usize,
  step: usize,
  count: u32,
): void {
  for (const end = positions + step * count; positions < end; positions += step) {
    addCopies(sums, query, pointAt(load<u32>(positions)), 1);
  }
}

const MAX_SWEEPS = 12;
const NEGLIGIBLE: f64 = 1e-12;

/** Returns four f32: the unit normal and the curvature. */
function fitNormal(sums: Moments, query: Point): v128 {
  const n = sums.count;
  if (n < 3) return f32x4.splat(NaN);
  const trace =
    sums.xx + sums.yy + sums.zz - (sums.x * sums.x + sums.y * sums.y + sums.z * sums.z) / n;
  const unit = trace > 0 ? 1 / trace : 0;
  // Jacobi's method, on the covariance divided by its trace. Each rotation zeroes the entry between
  // the axes p and q, and then renames p, q, r as q, r, p.
  let pp = (sums.xx - (sums.x * sums.x) / n) * unit;
  let qq = (sums.yy - (sums.y * sums.y) / n) * unit;
  let rr = isPlanar ? 1.0 : (sums.zz - (sums.z * sums.z) / n) * unit;
  let pq = (sums.xy - (sums.x * sums.y) / n) * unit;
  let pr = (sums.xz - (sums.x * sums.z) / n) * unit;
  let qr = (sums.yz - (sums.y * sums.z) / n) * unit;
  let p = f32x4(1, 0, 0, 0);
  let q = f32x4(0, 1, 0, 0);
  let r = f32x4(0, 0, 1, 0);
  for (let turn = 0; turn < 3 * MAX_SWEEPS && abs(pq) + abs(pr) + abs(qr) > NEGLIGIBLE; turn++) {
    const gap = qq - pp;
    const below = gap + copysign(sqrt(gap * gap + 4 * pq * pq), gap);
    const tangent = below == 0 ? 0 : (2 * pq) / below;
    const cosine = 1 / sqrt(1 + tangent * tangent);
    const sine = tangent * cosine;
    const turnedPp = pp - tangent * pq;
    const turnedPr = cosine * pr - sine * qr;
    const cosines = f32x4.splat(f32(cosine));
    const sines = f32x4.splat(f32(sine));
    const turnedP = f32x4.sub(f32x4.mul(cosines, p), f32x4.mul(sines, q));
    p = f32x4.add(f32x4.mul(sines, p), f32x4.mul(cosines, q));
    q = r;
    r = turnedP;
    pp = qq + tangent * pq;
    qq = rr;
    rr = turnedPp;
    pq = sine * pr + cosine * qr;
    qr = turnedPr;
    pr = 0;
  }
  const least = min(min(pp, qq), rr);
  const normal = least == rr ? r : least == qq ? q : p;
  const x = f64(f32x4.extract_lane(normal, 0));
  const y = f64(f32x4.extract_lane(normal, 1));
  const z = f64(f32x4.extract_lane(normal, 2));
  let facing = z;
  if (viewpoint) {
    facing = x * (load<f64>(viewpoint) - query.x) + y * (load<f64>(viewpoint, 8) - query.y);
    facing += z * (load<f64>(viewpoint, 16) - query.z);
  }
  const factor = (facing < 0 ? -1.0 : 1.0) / sqrt(x * x + y * y + z * z);
  return f32x4(f32(x * factor), f32(y * factor), f32(z * factor), f32(max(least, 0)));
}

/** Writes the normal and the curvature to `row`, or to the query's places in a staged result. */
export function writeNormal(sums: Moments, query: Point, row: usize): void {
  const fitted = fitNormal(sums, query);
  if (!staged) return v128.store(row, fitted);
  const normal = staged + 12 * query.index;
  v128.store_lane<u64>(normal, fitted, 0);
  v128.store_lane<u32>(normal + 8, fitted, 2);
  v128.store_lane<u32>(staged + distancesOffset + 4 * query.index, fitted, 3);
}
