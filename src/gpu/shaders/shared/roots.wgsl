// Rounding to 18 significant bits takes back an error of up to 31 units in the last place.
fn shortened(value: f32) -> f32 {
  return bitcast<f32>((bitcast<u32>(value) + 0x20u) & ~0x3fu);
}

fn settledRoot(square: f32, estimate: f32) -> f32 {
  let short = shortened(estimate);
  return select(estimate, short, short * short == square);
}

// The built-in is inexact, but whole distances should come out whole. A Newton step does not
// ensure that: a driver may rearrange it, and on an H100 it leaves the root of 9 above 3.
fn squareRoot(square: f32) -> f32 {
  return settledRoot(square, sqrt(square));
}
