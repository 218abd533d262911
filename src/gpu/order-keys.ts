// The host's side of `order-keys.wgsl`.
import { ARRAY_TYPES, bytesOf, type DType, isFloat } from "../core/dtype.js";
import type { Value } from "../core/mask.js";
import type { Uniforms } from "./encoder.js";
import { wordsOf } from "./grids.js";

const signOf = (dtype: DType): bigint => 1n << BigInt(8 * bytesOf(dtype) - 1);

/** Splits a 64-bit value into a low and a high word. */
export function splitWide(value: bigint): [number, number] {
  return [Number(value & 0xffffffffn), Number(value >> 32n)];
}

export function joinWide(low: number, high: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low);
}

export function orderUniforms(dtype: DType, isReversed = false): Uniforms {
  const sign = signOf(dtype);
  return {
    sign: splitWide(dtype.startsWith("int") ? sign : 0n),
    reverse: splitWide(isReversed ? 2n * sign - 1n : 0n),
  };
}

export function orderKeyOf(dtype: DType, value: Value): bigint {
  const sign = signOf(dtype);
  const bits = joinWide(...wordsOf(dtype, value === 0 ? 0 : value));
  if (isFloat(dtype) && bits & sign) return bits ^ (2n * sign - 1n);
  return dtype.startsWith("u") ? bits : bits ^ sign;
}

export function valueOfOrderKey(dtype: DType, key: bigint): Value {
  const sign = signOf(dtype);
  const flip = dtype.startsWith("u") ? 0n : isFloat(dtype) && key < sign ? 2n * sign - 1n : sign;
  return new ARRAY_TYPES[dtype](BigUint64Array.of(key ^ flip).buffer)[0];
}
