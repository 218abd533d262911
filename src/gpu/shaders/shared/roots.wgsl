// One Newton step after the inexact built-in, so that whole distances come out whole.
fn squareRoot(value: f32) -> f32 {
  let inverse = inverseSqrt(max(value, 0x1p-100f));
  let root = value * inverse;
  return fma(fma(-root, root, value), 0.5 * inverse, root);
}
