// Checks and uploads grids, and provides what shaders need to read their cells.
import { ARRAY_TYPES, type ArrayOf, bytesOf, type DType, isFloat } from "../core/dtype.js";
import {
  checkGrid,
  checkLayout,
  checkSameShape,
  contiguousData,
  elementSpan,
  type Grid,
  type GridLayout,
  type HostGrid,
  isContiguous,
  type Triple,
} from "../core/grid.js";
import type { MaskRule, Value } from "../core/mask.js";
import type { GpuContext } from "./context.js";
import type { Uniforms } from "./encoder.js";
import { type AnyGrid, checkHandle, type GpuGrid, isHandle } from "./handles.js";
import type { GpuJob } from "./job.js";
import {
  allocatePaged,
  type Box,
  cellsOf,
  flatBox,
  gatherBox,
  type Paged,
  pagesOf,
  scatterBox,
  uploadPaged,
} from "./paged.js";
import type { InputMemory } from "./results.js";
import type { Constants } from "./shader.js";

export interface GridInput extends GridLayout {
  readonly source: InputMemory;
}

/** A grid whose cells lie in C order on the GPU. */
export interface DeviceGrid extends GridLayout {
  readonly array: Paged;
}

export function checkGridInput(
  context: GpuContext,
  grid: Grid | GpuGrid,
  name = "grid",
): GridInput {
  if (!isHandle(grid)) {
    const host = checkGrid(grid, name);
    return { ...host, source: host.data };
  }
  checkHandle(context, grid, name, "GpuGrid");
  const length = Math.floor(grid.buffer.size / bytesOf(grid.dtype));
  return { ...checkLayout(grid, grid.dtype, length), source: grid.buffer };
}

/** Checks an optional second grid, which must have the same shape as the first. */
export function checkInputBeside(
  context: GpuContext,
  grid: GridLayout,
  other: AnyGrid | undefined,
  name: string,
): GridInput | undefined {
  if (other === undefined) return undefined;
  const checked = checkGridInput(context, other, name);
  checkSameShape(grid, checked, name);
  return checked;
}

/** A box that is consecutive in C order. */
export interface Block {
  readonly origin: Triple;
  readonly size: Triple;
  /** The index of its first cell. */
  readonly first: number;
}

/** Cuts a grid into as few blocks as `fits` allows: whole slices, or else rows, or else parts of rows. */
export function splitBlocks(size: Triple, fits: (size: Triple) => boolean): Block[] {
  if (fits(size)) return [{ origin: [0, 0, 0], size, first: 0 }];
  const sized = (axis: number, count: number): Triple =>
    size.map((cells, other) =>
      other < axis ? 1 : other > axis ? cells : count,
    ) as unknown as Triple;
  const axis = [0, 1].find((candidate) => fits(sized(candidate, 1))) ?? 2;
  let [count, tooMany] = [1, size[axis] + 1];
  while (tooMany - count > 1) {
    const middle = Math.floor((count + tooMany) / 2);
    if (fits(sized(axis, middle))) count = middle;
    else tooMany = middle;
  }
  const step = sized(axis, count);
  const blocks: Block[] = [];
  for (let z = 0; z < size[0]; z += step[0]) {
    for (let y = 0; y < size[1]; y += step[1]) {
      for (let x = 0; x < size[2]; x += step[2]) {
        const origin: Triple = [z, y, x];
        const first = (z * size[1] + y) * size[2] + x;
        blocks.push({
          origin,
          first,
          size: sized(axis, Math.min(count, size[axis] - origin[axis])),
        });
      }
    }
  }
  return blocks;
}

/** Copies a view into consecutive pages, a block at a time. */
function packView(job: GpuJob, from: Paged, view: Box, elementBytes: number): Paged {
  const packed = allocatePaged(job, cellsOf(view) * elementBytes);
  const fits = (size: Triple): boolean =>
    cellsOf({ size }) * elementBytes <= job.context.bindingBytes;
  if (packed.pages.length === 1) {
    gatherBox(job, from, view, elementBytes, packed.pages[0]);
    return packed;
  }
  for (const { origin, size, first } of splitBlocks(view.size, fits)) {
    const offset = origin.reduce((index, at, axis) => index + at * view.stride[axis], view.offset);
    const block = gatherBox(job, from, { size, stride: view.stride, offset }, elementBytes);
    scatterBox(job, block, packed, flatBox(first, cellsOf({ size })), elementBytes);
    job.release(block);
  }
  return packed;
}

export async function toDevice(job: GpuJob, grid: GridInput): Promise<DeviceGrid> {
  const { source, dtype, cells } = grid;
  const cellBytes = bytesOf(dtype);
  if (cells === 0) return { ...grid, array: allocatePaged(job, 0) };
  if (ArrayBuffer.isView(source)) {
    const data = contiguousData(grid as GridLayout as HostGrid);
    return { ...grid, array: await uploadPaged(job, data, allocatePaged(job, data.byteLength)) };
  }
  const array = pagesOf(job, source, (elementSpan(grid)[1] + 1) * cellBytes);
  const isPacked = grid.offset === 0 && isContiguous(grid) && array.pages.at(-1)!.size % 16 === 0;
  return { ...grid, array: isPacked ? array : packView(job, array, grid, cellBytes) };
}

/** The constants of `cells.wgsl`. */
export function cellConstants(dtype: DType): Constants {
  return { CELL_BYTES: bytesOf(dtype), FLOAT: isFloat(dtype) };
}

const VALUE_BYTES = new ArrayBuffer(8);
const VALUE_VIEWS = Object.fromEntries(
  Object.entries(ARRAY_TYPES).map(([dtype, ArrayType]) => [dtype, new ArrayType(VALUE_BYTES)]),
) as { [D in DType]: ArrayOf<D> };

/** Returns a value's bits as a low and a high 32-bit word. */
export function wordsOf(dtype: DType, value: Value): [number, number] {
  VALUE_VIEWS.uint32.fill(0);
  VALUE_VIEWS[dtype][0] = value;
  return [VALUE_VIEWS.uint32[0], VALUE_VIEWS.uint32[1]];
}

/** Reads a signed 64-bit integer from two words, of which the low one is at `at`. */
export function signedWide(words: Uint32Array, at: number): number {
  return (words[at + 1] | 0) * 2 ** 32 + words[at];
}

/** The uniforms of `mask-rule.wgsl`. */
export function ruleUniforms(dtype: DType, { low, high, inside, nan }: MaskRule): Uniforms {
  const bits = BigInt(8 * bytesOf(dtype));
  const everything = (1n << bits) - 1n;
  const sign = 1n << (bits - 1n);
  const keyOf = (value: Value): bigint => {
    const [lower, upper] = wordsOf(dtype, isFloat(dtype) && value === 0 ? 0 : value);
    const pattern = (BigInt(upper) << 32n) | BigInt(lower);
    return isFloat(dtype) ? pattern ^ (pattern & sign ? everything : sign) : pattern;
  };
  const split = (key: bigint): number[] => [Number(key & 0xffffffffn), Number(key >> 32n)];
  return low > high
    ? { low: [0, 0], span: split(everything), inside: !inside, nan }
    : { low: split(keyOf(low)), span: split((keyOf(high) - keyOf(low)) & everything), inside, nan };
}
