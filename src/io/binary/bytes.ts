// Between bytes and values. WebAssembly and WebGPU both need a little-endian host, so this does too.
import { allocate, type TypedArray } from "../../core/dtype.js";
import type { Parts } from "../types.js";

export function viewOf(bytes: ArrayBufferView): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder();

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** The text of a field that is padded with zeros. */
export function paddedText(bytes: Uint8Array, offset: number, length: number): string {
  return textOf(bytes.subarray(offset, offset + length)).split("\0")[0];
}

const LARGEST_VIEW = 1 << 26;

/** An array's bytes in pieces, because one view cannot span more than 4 GiB. */
export function* byteViews(data: TypedArray): Generator<Uint8Array> {
  for (let done = 0; done < data.byteLength; done += LARGEST_VIEW) {
    const length = Math.min(LARGEST_VIEW, data.byteLength - done);
    yield new Uint8Array(data.buffer, data.byteOffset + done, length);
  }
}

/** Reverses the byte order of each value, in place. */
export function swapBytes(bytes: Uint8Array, width: number): void {
  const view = viewOf(bytes);
  if (width === 2) {
    for (let at = 0; at < bytes.length; at += 2) view.setUint16(at, view.getUint16(at), true);
  } else if (width === 4) {
    for (let at = 0; at < bytes.length; at += 4) view.setInt32(at, view.getInt32(at), true);
  } else if (width === 8) {
    for (let at = 0; at < bytes.length; at += 8) {
      const high = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + 4), true);
      view.setInt32(at + 4, high, true);
    }
  }
}

/** Widens samples of up to 16 bits that are packed from the high bit down, in rows of whole bytes. */
export function unpackBits(
  packed: Uint8Array,
  bits: number,
  perRow: number,
  rows: number,
): Uint8Array | Uint16Array {
  const samples = allocate(bits > 8 ? "uint16" : "uint8", perRow * rows);
  const rowBytes = Math.ceil((perRow * bits) / 8);
  for (let row = 0, to = 0; row < rows; row++) {
    let from = row * rowBytes;
    let window = 0;
    let held = 0;
    for (let x = 0; x < perRow; x++) {
      for (; held < bits; held += 8) window = (window << 8) | packed[from++];
      held -= bits;
      samples[to++] = (window >>> held) & ((1 << bits) - 1);
    }
  }
  return samples;
}

export function widenHalves(halves: Uint16Array): Float32Array {
  const values = Float32Array.from({ length: 1 << 16 }, (_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    const sign = bits >> 15 ? -1 : 1;
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
  });
  const floats = allocate("float32", halves.length);
  for (let i = 0; i < halves.length; i++) floats[i] = values[halves[i]];
  return floats;
}

export async function joinParts(parts: Parts): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  for await (const part of parts) pieces.push(part);
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const whole = allocate("uint8", size) as Uint8Array<ArrayBuffer>;
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
