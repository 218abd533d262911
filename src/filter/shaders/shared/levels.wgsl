// The `Scaling` of `smoothing.ts`, with the sizes of `kernels/layout.ts`.
const SCALE_STEP = 7u;
// A level of a scale is worth 2^(scale - LEVEL_BIAS).
const LEVEL_BIAS = 156;

struct Scaling {
  leastScale: u32,
  fractionBits: u32,
}
var<uniform> scaling: Scaling;
