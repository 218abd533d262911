import { columns, padded } from "./uniforms";

/** Four items of a column, from `item` on. */
// @inline
export function fourAt(column: u32, item: u32): v128 {
  return v128.load(columns + 4 * (column * padded + item));
}

// @inline
export function splatAt(column: u32, item: u32): v128 {
  return v128.load32_splat(columns + 4 * (column * padded + item));
}

// @inline
export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(ax, bx), f32x4.mul(ay, by)), f32x4.mul(az, bz));
}
