import { flag, type Option, perAxis } from "./declarations.js";
import { allocate, type DType, dtypeOf, type TypedArray } from "./dtype.js";
import { invalid, invalidOption, show, tooLarge } from "./errors.js";
import { mistaken } from "./mistakes.js";
import { checkFlag, checkWhole, listOf } from "./options.js";

/** An image `[height, width]` or a volume `[depth, height, width]`, in C order. */
export interface Grid<T extends TypedArray = TypedArray> {
  data: T;
  shape: readonly number[];
  /** Elements between neighbours along each axis; negative for a flipped view. */
  stride?: readonly number[];
  /** The index in `data` of the first cell. */
  offset?: number;
  /** The size of a cell along each axis. */
  spacing?: readonly number[];
}

/** One value each for z, y and x. An image is a volume of one slice. */
export type Triple<T = number> = readonly [T, T, T];

/** A checked grid without its values, which may be on the host or on a GPU. */
export interface GridLayout {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly spacing: readonly number[] | undefined;
  readonly size: Triple;
  readonly stride: Triple;
  readonly offset: number;
  readonly cells: number;
}

export interface HostGrid extends GridLayout {
  readonly data: TypedArray;
}

export const MAX_CELLS = 2 ** 31 - 1;

export function showShape(shape: readonly number[]): string {
  return shape.join(" × ");
}

export function toTriple<T>(perAxis: readonly T[], forMissingZ: T): Triple<T> {
  const [z, y, x] = perAxis.length === 3 ? perAxis : [forMissingZ, ...perAxis];
  return [z, y, x];
}

function checkShape(shape: unknown): number[] {
  const sizes = listOf(shape);
  const isSize = (size: unknown): boolean => Number.isInteger(size) && (size as number) >= 0;
  if (!sizes || sizes.length < 2 || sizes.length > 3 || !sizes.every(isSize)) {
    throw invalid(
      `shape must be [height, width] or [depth, height, width] in whole numbers, but is ${show(shape)}`,
    );
  }
  return sizes as number[];
}

export function checkSpacing(spacing: unknown, shape: readonly number[]): number[] | undefined {
  if (spacing === undefined) return undefined;
  const steps = listOf(spacing);
  const isStep = (step: unknown): boolean => Number.isFinite(step) && (step as number) > 0;
  if (steps?.length !== shape.length || !steps.every(isStep)) {
    throw invalidOption(
      "spacing",
      `must be ${shape.length} finite numbers above 0 for a ${showShape(shape)} grid, ` +
        `but is ${show(spacing)}`,
    );
  }
  return steps as number[];
}

export const PERIODIC_OPTIONS = {
  /** Wraps the edges: one flag for all axes, or one for each. */
  periodic: perAxis(flag()),
};

/** The size of a pixel along each axis, which is checked against the grid. */
export function spacingOption(): Option<readonly number[]> {
  return {
    kind: "number",
    list: "always",
    least: Number.MIN_VALUE,
    check: (_, value) => value as number[],
  };
}

export function checkPeriodic(periodic: unknown, shape: readonly number[]): Triple<boolean> {
  const flags = Array.isArray(periodic) ? periodic : shape.map(() => periodic);
  if (flags.length !== shape.length) {
    throw invalidOption(
      "periodic",
      `must be one flag or ${shape.length} for a ${showShape(shape)} grid, ` +
        `but is ${show(periodic)}`,
    );
  }
  return toTriple(
    flags.map((flag) => checkFlag("periodic", flag)),
    false,
  );
}

function checkStride(stride: unknown, shape: readonly number[]): Triple {
  const [, height, width] = toTriple(shape, 1);
  if (stride === undefined) return [height * width, width, 1];
  const steps = listOf(stride);
  if (steps?.length !== shape.length || !steps.every(Number.isInteger)) {
    throw invalid(`stride must be ${shape.length} whole numbers, but is ${show(stride)}`);
  }
  return toTriple(steps as number[], height * width);
}

/** The lowest and the highest element index that a grid with cells uses. */
export function elementSpan({ size, stride, offset }: GridLayout): [number, number] {
  const extent = size.map((cells, axis) => (cells - 1) * stride[axis]);
  return [
    extent.reduce((index, step) => index + Math.min(step, 0), offset),
    extent.reduce((index, step) => index + Math.max(step, 0), offset),
  ];
}

/** Checks that a shape, stride and offset stay inside `length` elements. */
export function checkLayout(grid: Omit<Grid, "data">, dtype: DType, length: number): GridLayout {
  const shape = checkShape(grid.shape);
  const cells = shape.reduce((product, size) => product * size);
  if (cells > MAX_CELLS) {
    throw tooLarge(
      `a ${showShape(shape)} grid has ${cells} cells, and memory holds under 2³¹: use vicinal/chunked`,
    );
  }
  const layout: GridLayout = {
    dtype,
    shape,
    spacing: checkSpacing(grid.spacing, shape),
    size: toTriple(shape, 1),
    stride: checkStride(grid.stride, shape),
    offset: checkWhole("offset", grid.offset ?? 0, 0),
    cells,
  };
  const [first, last] = elementSpan(layout);
  if (cells > 0 && (first < 0 || last >= length)) {
    throw invalid(
      `shape ${showShape(shape)} needs elements ${first} to ${last}, but data has ${length}: ` +
        "check shape, stride and offset",
    );
  }
  return layout;
}

/** zarrita keeps booleans in a class of its own, a byte each. */
function unwrapBooleans(data: unknown): unknown {
  const view = data as Partial<Uint8Array> | undefined;
  const isWrapper = !ArrayBuffer.isView(data) && view?.BYTES_PER_ELEMENT === 1 && view.buffer;
  return isWrapper ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength) : data;
}

export function checkGrid(grid: Grid, name = "grid"): HostGrid {
  if (grid?.data === undefined || grid.shape === undefined) {
    throw mistaken(name, "{ data, shape }", grid);
  }
  const data = unwrapBooleans(grid.data) as TypedArray;
  const dtype = dtypeOf(data);
  if (!dtype) {
    throw invalid(`${name}.data must be a typed array such as Uint8Array, but is ${show(data)}`);
  }
  const layout = checkLayout(grid, dtype, data.length);
  // Without this, RGBA bytes under an image's shape would be read as a quarter of a grey image.
  if (grid.stride === undefined && grid.offset === undefined && data.length !== layout.cells) {
    throw invalid(
      `shape ${showShape(layout.shape)} has ${layout.cells} cells, but ${name}.data has ` +
        `${data.length} values: mend the shape, or give stride and offset for a view`,
    );
  }
  return { ...layout, data };
}

/** Whether the cells follow each other in C order from `offset` on. */
export function isContiguous({ size, stride }: GridLayout): boolean {
  const packed = [size[1] * size[2], size[2], 1];
  return size.every((cells, axis) => cells <= 1 || stride[axis] === packed[axis]);
}

/** The layout of a grid of another type with the same shape and spacing, in C order. */
export function packedLayout(
  { shape, spacing, size, cells }: GridLayout,
  dtype: DType,
): GridLayout {
  return { dtype, shape, spacing, size, cells, stride: [size[1] * size[2], size[2], 1], offset: 0 };
}

/** The cells in C order: a view where they lie so already, else a copy. */
export function contiguousData(grid: HostGrid): TypedArray {
  const { data, size, stride, offset } = grid;
  if (isContiguous(grid)) return data.subarray(offset, offset + grid.cells);
  const packed = allocate(grid.dtype, grid.cells);
  let to = 0;
  for (let z = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y++) {
      let from = offset + z * stride[0] + y * stride[1];
      for (let x = 0; x < size[2]; x++, from += stride[2]) packed[to++] = data[from];
    }
  }
  return packed;
}

/** A result with the shape and spacing of its input. */
export function gridLike<T extends TypedArray>(
  { shape, spacing }: Pick<GridLayout, "shape" | "spacing">,
  data: T,
): Grid<T> {
  return { data, shape: [...shape], ...(spacing && { spacing: [...spacing] }) };
}

/** Refuses a second grid, which the call knows as `name`, unless it has the shape of the first. */
export function checkSameShape(grid: GridLayout, other: GridLayout, name: string): void {
  if (showShape(grid.shape) !== showShape(other.shape)) {
    throw invalidOption(
      name,
      `is ${showShape(other.shape)}, but the grid is ${showShape(grid.shape)}: give both the same shape`,
    );
  }
}

/** Spacings from files have often been through float32. */
const SPACING_TOLERANCE = 1e-4;

/** Refuses further grids, by their names in the call, of another shape or spacing. No spacing agrees with any. */
export function checkSameCells(
  grid: GridLayout,
  others: Record<string, GridLayout | undefined>,
): void {
  for (const [name, other] of Object.entries(others)) {
    if (!other) continue;
    checkSameShape(grid, other, name);
    const differs = (step: number, axis: number): boolean =>
      Math.abs(step - (grid.spacing?.[axis] ?? step)) > SPACING_TOLERANCE * step;
    if (other.spacing?.some(differs)) {
      throw invalidOption(
        name,
        `has the spacing ${show(other.spacing)}, but the grid has ${show(grid.spacing)}: give both the same`,
      );
    }
  }
}

/** Checks a grid that goes with another cell by cell, if it was given. */
export function checkGridBeside(
  grid: GridLayout,
  other: Grid | undefined,
  name: string,
): HostGrid | undefined {
  if (other === undefined) return undefined;
  const checked = checkGrid(other, name);
  checkSameShape(grid, checked, name);
  return checked;
}
