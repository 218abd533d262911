// Runs the program of a sorting network on a chunk of neighbouring pixels at a time.
import { u32At } from "../../../cpu/kernels/access";
import { flipKeys } from "./keys";
import { CHUNK_BYTES, NETWORK_ROWS, UNUSED } from "./layout";
import {
  comparators,
  pitch,
  program,
  tileDepth,
  tileHeight,
  width,
  windowHeight,
} from "./uniforms";

// @inline
function lesser<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() == 8) return v128.bitselect(a, b, i64x2.lt_s(a, b));
  else return v128.min<T>(a, b);
}

// @inline
function greater<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() == 8) return v128.bitselect(b, a, i64x2.lt_s(a, b));
  else return v128.max<T>(a, b);
}

/** `keeps` has bit 0 set for the lesser values, and bit 1 for the greater. */
// @inline
function compareFour<T>(a: usize, b: usize, low: usize, high: usize, keeps: u32): void {
  const a0 = v128.load(a);
  const a1 = v128.load(a, 16);
  const a2 = v128.load(a, 32);
  const a3 = v128.load(a, 48);
  const b0 = v128.load(b);
  const b1 = v128.load(b, 16);
  const b2 = v128.load(b, 32);
  const b3 = v128.load(b, 48);
  if (keeps & 1) {
    v128.store(low, lesser<T>(a0, b0));
    v128.store(low, lesser<T>(a1, b1), 16);
    v128.store(low, lesser<T>(a2, b2), 32);
    v128.store(low, lesser<T>(a3, b3), 48);
  }
  if (keeps & 2) {
    v128.store(high, greater<T>(a0, b0));
    v128.store(high, greater<T>(a1, b1), 16);
    v128.store(high, greater<T>(a2, b2), 32);
    v128.store(high, greater<T>(a3, b3), 48);
  }
}

// @inline
function compareChunk<T>(a: usize, b: usize, low: usize, high: usize, keeps: u32): void {
  compareFour<T>(a, b, low, high, keeps);
  compareFour<T>(a + 64, b + 64, low + 64, high + 64, keeps);
  compareFour<T>(a + 128, b + 128, low + 128, high + 128, keeps);
  compareFour<T>(a + 192, b + 192, low + 192, high + 192, keeps);
}

// @inline
function addressOf(input: u32, keys: usize, registers: usize): usize {
  return (input >> 1) + select<usize>(keys, registers, input & 1);
}

function runProgram<T>(keys: usize, registers: usize): void {
  for (let at = program, end = at + 16 * comparators; at < end; at += 16) {
    const a = addressOf(load<u32>(at), keys, registers);
    const b = addressOf(load<u32>(at, 4), keys, registers);
    const low = load<u32>(at, 8);
    const high = load<u32>(at, 12);
    if (high == UNUSED) compareChunk<T>(a, b, registers + low, 0, 1);
    else if (low == UNUSED) compareChunk<T>(a, b, 0, registers + high, 2);
    else compareChunk<T>(a, b, registers + low, registers + high, 3);
  }
}

/** A row's last chunk goes through `spare`, so that nothing is written into the next row. */
function filterRows<T>(keys: usize, results: usize, spare: usize): void {
  const rowBytes = width * <u32>sizeof<T>();
  const registers = spare + CHUNK_BYTES;
  for (let at: u32 = 0; at < rowBytes; at += CHUNK_BYTES) {
    const isLast = at + CHUNK_BYTES > rowBytes;
    runProgram<T>(keys + at, registers);
    for (let row: u32 = 0; row < NETWORK_ROWS; row++) {
      const medians = addressOf(u32At(program, 4 * comparators + row), keys + at, registers);
      const to = results + row * rowBytes + at;
      flipKeys<T>(medians, CHUNK_BYTES, isLast ? spare : to);
      if (isLast) memory.copy(to, spare, rowBytes - at);
    }
  }
}

export function filterByNetwork<T>(keys: usize, results: usize, scratch: usize): void {
  for (let z: u32 = 0; z < tileDepth; z++) {
    for (let y: u32 = 0; y < tileHeight; y += NETWORK_ROWS) {
      const from = keys + (z * (tileHeight + windowHeight - 1) + y) * pitch;
      filterRows<T>(from, results + (z * tileHeight + y) * width * sizeof<T>(), scratch);
    }
  }
}
