// Tells which of 128 pixels of a row are simple, which means that removing one alone changes no
// topology. `shaders/shared/simple.wgsl` is its twin, and explains the method.
import { rowBytes, sliceBytes } from "./uniforms";

// @inline
export function leftOf(at: usize): v128 {
  return v128.or(i64x2.shl(v128.load(at), 1), i64x2.shr_u(v128.load(at - 8), 63));
}

// @inline
export function rightOf(at: usize): v128 {
  return v128.or(i64x2.shr_u(v128.load(at), 1), i64x2.shl(v128.load(at, 8), 63));
}

// @inline
function or3(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.or(a, b), c);
}

// @inline
function eitherPair(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(c, d));
}

// @inline
function twoOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.or(eitherPair(a, b, c, d), v128.and(v128.or(a, b), v128.or(c, d)));
}

/**
 * Whether a graph has exactly one component. Four vertices are left of it, with their six links.
 * `once` and `twice` say whether at least one, and at least two, components have ended before.
 */
// @inline
function isOnePiece(
  once: v128,
  twice: v128,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  ab: v128,
  ac: v128,
  ad: v128,
  bc: v128,
  bd: v128,
  cd: v128,
): v128 {
  const viaABc = v128.or(bc, v128.and(ab, ac));
  const viaABd = v128.or(bd, v128.and(ab, ad));
  const endsAtA = v128.andnot(a, or3(ab, ac, ad));
  const endsAtB = v128.andnot(b, v128.or(viaABc, viaABd));
  const endsAtC = v128.andnot(c, v128.or(cd, eitherPair(ac, ad, viaABc, viaABd)));
  const endsHere = v128.or(or3(endsAtA, endsAtB, endsAtC), d);
  const several = v128.or(twice, twoOfFour(endsAtA, endsAtB, endsAtC, d));
  return v128.andnot(v128.xor(once, endsHere), several);
}

/** Where the background joins two faces: directly, or by way of the back or the front. */
// @inline
function joined(direct: v128, backA: v128, backB: v128, frontA: v128, frontB: v128): v128 {
  return v128.not(v128.and(direct, v128.and(v128.or(backA, backB), v128.or(frontA, frontB))));
}

/** The faces are left, right, up, down, back and front. Edges and corners have their initials. */
// @inline
export function simpleVoxels(at: usize): v128 {
  const up = at - rowBytes;
  const down = at + rowBytes;
  const back = at - sliceBytes;
  const front = at + sliceBytes;
  const l = leftOf(at);
  const r = rightOf(at);
  const u = v128.load(up);
  const d = v128.load(down);
  const b = v128.load(back);
  const f = v128.load(front);
  const lu = or3(l, u, leftOf(up));
  const ru = or3(r, u, rightOf(up));
  const ld = or3(l, d, leftOf(down));
  const rd = or3(r, d, rightOf(down));
  const lb = or3(l, b, leftOf(back));
  const rb = or3(r, b, rightOf(back));
  const lf = or3(l, f, leftOf(front));
  const rf = or3(r, f, rightOf(front));
  const ub = or3(u, b, v128.load(back - rowBytes));
  const db = or3(d, b, v128.load(back + rowBytes));
  const uf = or3(u, f, v128.load(front - rowBytes));
  const df = or3(d, f, v128.load(front + rowBytes));

  const all = i32x4.splat(-1);
  const loneBack = v128.andnot(v128.and(v128.and(lb, rb), v128.and(ub, db)), b);
  const loneFront = v128.andnot(v128.and(v128.and(lf, rf), v128.and(uf, df)), f);
  const oneBackground = isOnePiece(
    v128.or(loneBack, loneFront),
    v128.and(loneBack, loneFront),
    v128.not(l),
    v128.not(r),
    v128.not(u),
    v128.not(d),
    joined(all, lb, rb, lf, rf),
    joined(lu, lb, ub, lf, uf),
    joined(ld, lb, db, lf, df),
    joined(ru, rb, ub, rf, uf),
    joined(rd, rb, db, rf, df),
    joined(all, ub, db, uf, df),
  );

  const loneLuf = v128.andnot(leftOf(front - rowBytes), or3(lu, lf, uf));
  const loneLdb = v128.andnot(leftOf(back + rowBytes), or3(ld, lb, db));
  const loneRub = v128.andnot(rightOf(back - rowBytes), or3(ru, rb, ub));
  const loneRdf = v128.andnot(rightOf(front + rowBytes), or3(rd, rf, df));
  const oneForeground = isOnePiece(
    v128.or(or3(loneLuf, loneLdb, loneRub), loneRdf),
    twoOfFour(loneLuf, loneLdb, loneRub, loneRdf),
    v128.or(leftOf(back - rowBytes), or3(lu, lb, ub)),
    v128.or(leftOf(front + rowBytes), or3(ld, lf, df)),
    v128.or(rightOf(front - rowBytes), or3(ru, rf, uf)),
    v128.or(rightOf(back + rowBytes), or3(rd, rb, db)),
    eitherPair(lu, lf, ld, lb),
    eitherPair(lu, uf, ru, ub),
    eitherPair(lb, db, rb, ub),
    eitherPair(lf, uf, rf, df),
    eitherPair(ld, db, rd, df),
    eitherPair(ru, rb, rd, rf),
  );
  return v128.and(oneBackground, oneForeground);
}

/** In an image, a pixel is simple if exactly one run of foreground starts on the ring around it. */
// @inline
export function simplePixels(at: usize): v128 {
  const l = leftOf(at);
  const r = rightOf(at);
  const u = v128.load(at - rowBytes);
  const d = v128.load(at + rowBytes);
  const afterL = v128.andnot(v128.or(leftOf(at - rowBytes), u), l);
  const afterU = v128.andnot(v128.or(rightOf(at - rowBytes), r), u);
  const afterR = v128.andnot(v128.or(rightOf(at + rowBytes), d), r);
  const afterD = v128.andnot(v128.or(leftOf(at + rowBytes), l), d);
  const any = v128.or(or3(afterL, afterU, afterR), afterD);
  return v128.andnot(any, twoOfFour(afterL, afterU, afterR, afterD));
}

// @inline
function anyOfRow(at: usize): v128 {
  return or3(leftOf(at), v128.load(at), rightOf(at));
}

// @inline
function twoOfRow(at: usize): v128 {
  return eitherPair(leftOf(at), rightOf(at), v128.or(leftOf(at), rightOf(at)), v128.load(at));
}

/** The pixels that have two neighbours or more, and so are no ends. */
// @inline
export function withTwoNeighbours(at: usize, isVolume: bool): v128 {
  const l = leftOf(at);
  const r = rightOf(at);
  const above = anyOfRow(at - rowBytes);
  const below = anyOfRow(at + rowBytes);
  let once = v128.or(or3(l, r, above), below);
  let twice = or3(twoOfFour(l, r, above, below), twoOfRow(at - rowBytes), twoOfRow(at + rowBytes));
  if (!isVolume) return twice;
  for (let slice = at - sliceBytes; slice <= at + sliceBytes; slice += 2 * sliceBytes) {
    for (let row = slice - rowBytes; row <= slice + rowBytes; row += rowBytes) {
      const any = anyOfRow(row);
      twice = or3(twice, twoOfRow(row), v128.and(once, any));
      once = v128.or(once, any);
    }
  }
  return twice;
}
