// The two NIfTI headers, and the quaternion form of an affine.
import type { DType } from "../../core/dtype.js";
import { affineFromColumns, columnOf, cross, dot, withSteps } from "../grid/geometry.js";
import type { NiftiForms } from "../kept-headers.js";
import type { Affine } from "../types.js";

export const NIFTI_1 = {
  size: 348,
  magic: [344, "n+1\0"],
  layout: {
    dim: [40, "int16", 8],
    datatype: [70, "int16"],
    bitpix: [72, "int16"],
    pixdim: [76, "float32", 8],
    voxOffset: [108, "float32"],
    scaling: [112, "float32", 2],
    units: [123, "uint8"],
    qformCode: [252, "int16"],
    sformCode: [254, "int16"],
    qform: [256, "float32", 6],
    sform: [280, "float32", 12],
  },
} as const;

export const NIFTI_2 = {
  size: 540,
  magic: [4, "n+2\0\r\n\x1a\n"],
  layout: {
    datatype: [12, "int16"],
    bitpix: [14, "int16"],
    dim: [16, "int64", 8],
    pixdim: [104, "float64", 8],
    voxOffset: [168, "int64"],
    scaling: [176, "float64", 2],
    qformCode: [344, "int32"],
    sformCode: [348, "int32"],
    qform: [352, "float64", 6],
    sform: [400, "float64", 12],
    units: [500, "int32"],
  },
} as const;

export const DATATYPES: Record<DType, number> = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
  int64: 1024,
  uint64: 1280,
};

/** By their code. */
export const SPATIAL_UNITS = [undefined, "m", "mm", "µm"];

export function affineOfQform(
  { qform, qfac, version }: NiftiForms,
  steps: readonly number[],
): Affine {
  const [b, c, d, ...origin] = qform;
  // The root would magnify the header's rounding of a half turn, whose first part is 0.
  const rest = 1 - (b * b + c * c + d * d);
  const a = rest < 3 * 2 ** (version === 1 ? -23 : -52) ? 0 : Math.sqrt(rest);
  const rotation = affineFromColumns([
    [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)],
    [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)],
    [2 * (b * d + a * c), 2 * (c * d - a * b), a * a + d * d - b * b - c * c],
    origin,
  ]);
  return withSteps(rotation, [steps[0], steps[1], qfac * steps[2]]);
}

/** `undefined` for a sheared affine, which no quaternion describes. */
export function qformOf(affine: Affine): Pick<NiftiForms, "qform" | "qfac"> | undefined {
  const unit = withSteps(affine, [1, 1, 1]);
  const [x, y, given] = [0, 1, 2].map((axis) => columnOf(unit, axis));
  const z = cross(x, y);
  const qfac = Math.sign(dot(z, given));
  const skew = Math.max(...[dot(x, y), dot(x, given), dot(y, given)].map(Math.abs));
  if (skew > 1e-4 || qfac === 0) return undefined;
  // Each row is the quaternion times four times one of its parts; the largest is the best conditioned.
  const rows = [
    [1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
    [y[2] - z[1], 1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2]],
    [z[0] - x[2], y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2]],
    [x[1] - y[0], z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2]],
  ];
  const diagonal = rows.map((row, i) => row[i]);
  const best = rows[diagonal.indexOf(Math.max(...diagonal))];
  const norm = Math.hypot(...best) * (best[0] < 0 ? -1 : 1);
  return { qform: [...best.slice(1).map((part) => part / norm), ...columnOf(affine, 3)], qfac };
}
