// The saved form of an octree. It holds only the points, and loading builds the tree again, so the
// bytes depend on no engine and no tree layout. All numbers are little-endian:
//
//   0 "VICINOCT" | 8 version u16 | 10 bytes a number u8 | 11 dimensions u8 | 12 points u32
//   16 the coordinates, packed | then a checksum u32 of all that comes before it
import type { HostCloud } from "../core/cloud.js";
import { allocate, asBytes, bytesOf, dtypeOf } from "../core/dtype.js";
import { invalid, show, VicinalError } from "../core/errors.js";

const MAGIC = "VICINOCT";
const VERSION = 1;
const HEADER_BYTES = 16;
const CHECKSUM_BYTES = 4;

/**
 * Each step is one-to-one in both the sum and the word, so changing any single word changes the
 * checksum.
 */
function checksum(view: DataView, length: number): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < length; at += 4) {
    sum = Math.imul(sum ^ view.getInt32(at, true), 0x9e3779b1);
    sum ^= sum >>> 15;
  }
  return sum >>> 0;
}

export function encodeOctreeBytes(cloud: HostCloud): Uint8Array<ArrayBuffer> {
  const { dtype, size, stride, dimensions, positions } = cloud;
  const end = HEADER_BYTES + size * dimensions * bytesOf(dtype);
  const bytes = allocate("uint8", end + CHECKSUM_BYTES) as Uint8Array<ArrayBuffer>;
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(MAGIC));
  view.setUint16(8, VERSION, true);
  view.setUint8(10, bytesOf(dtype));
  view.setUint8(11, dimensions);
  view.setUint32(12, size, true);
  const ArrayType = dtype === "float32" ? Float32Array : Float64Array;
  const packed = new ArrayType(bytes.buffer, HEADER_BYTES, size * dimensions);
  for (let point = 0, to = 0; point < size; point++) {
    for (let axis = 0; axis < dimensions; axis++) packed[to++] = positions[point * stride + axis];
  }
  view.setUint32(end, checksum(view, end), true);
  return bytes;
}

function corrupt(fault: string): VicinalError {
  return new VicinalError("corrupt-file", `the saved octree ${fault}: save it again with toBytes`);
}

function checkBytes(source: unknown): Uint8Array {
  if (dtypeOf(source) === "uint8") return asBytes(source as Uint8Array);
  if (Object.prototype.toString.call(source).endsWith("ArrayBuffer]")) {
    return new Uint8Array(source as ArrayBuffer);
  }
  throw invalid(`bytes must be a Uint8Array or an ArrayBuffer, but is ${show(source)}`);
}

export function decodeOctreeBytes(source: Uint8Array | ArrayBuffer): HostCloud {
  const bytes = checkBytes(source);
  if (bytes.length < HEADER_BYTES + CHECKSUM_BYTES) throw corrupt(`has only ${bytes.length} bytes`);
  if (String.fromCharCode(...bytes.subarray(0, MAGIC.length)) !== MAGIC) {
    throw corrupt(`does not start with ${MAGIC}`);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint16(8, true);
  if (version > VERSION) {
    throw new VicinalError(
      "unsupported-format",
      `the saved octree has version ${version}, and this release reads up to ${VERSION}: update vicinal`,
    );
  }
  const [width, dimensions, size] = [bytes[10], bytes[11], view.getUint32(12, true)];
  if ((width !== 4 && width !== 8) || (dimensions !== 2 && dimensions !== 3)) {
    throw corrupt("has a damaged header");
  }
  const end = HEADER_BYTES + size * dimensions * width;
  if (bytes.length !== end + CHECKSUM_BYTES) {
    throw corrupt(`has ${bytes.length} bytes where its header promises ${end + CHECKSUM_BYTES}`);
  }
  if (view.getUint32(end, true) !== checksum(view, end)) throw corrupt("fails its checksum");
  const dtype = width === 4 ? "float32" : "float64";
  const positions = allocate(dtype, size * dimensions);
  asBytes(positions).set(bytes.subarray(HEADER_BYTES, end));
  return { dtype, size, stride: dimensions, dimensions, positions };
}
