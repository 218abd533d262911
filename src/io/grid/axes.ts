// From the axes of a file to a grid: one channel and one time point, and never either as depth.
import { packedView } from "../../core/boxes.js";
import { allocate, bytesOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { invalid, show, tooLarge } from "../../core/errors.js";
import { checkGrid, contiguousData, MAX_CELLS, showShape } from "../../core/grid.js";
import { allocateShared } from "../../core/shared.js";
import { byteViews, swapBytes } from "../binary/bytes.js";
import { checkRange, type ByteSource } from "../binary/source.js";
import type { GridMeta, ReadGridOptions } from "../types.js";
import { noBrightness, writeBrightness } from "./gray.js";

export type AxisKind = "t" | "c" | "z" | "y" | "x";

/** Lists of axes run from the slowest in the file to the fastest. */
export interface Axis {
  kind: AxisKind;
  size: number;
  /** The channels are grey or RGB, perhaps with alpha, and may turn out to be one grey image. */
  colour?: boolean;
}

export interface Cells {
  data: TypedArray;
  shape: number[];
}

export function countOf(axes: readonly Axis[]): number {
  return axes.reduce((count, axis) => count * axis.size, 1);
}

export function isSpatial({ kind }: Axis): boolean {
  return kind !== "c" && kind !== "t";
}

/** Whether three axes without names are more likely an RGB or RGBA picture than a volume. */
export function isShapedLikeColour(shape: readonly number[]): boolean {
  const [height, width, last] = shape;
  return shape.length === 3 && (last === 3 || last === 4) && height >= 16 && width >= 16;
}

function renameAxes(axes: Axis[], letters: string): Axis[] {
  const named =
    letters.length === axes.length
      ? axes
      : axes.filter(({ kind, size }) => size !== 1 || kind === "x" || kind === "y");
  if (letters.length !== named.length) {
    throw invalid(
      (name) =>
        `${name("axes")} ${show(letters)} names ${letters.length} axes, but the file is ` +
        `${showShape(named.map((axis) => axis.size))}: give one letter for each`,
    );
  }
  axes
    .filter((axis) => !named.includes(axis))
    .forEach((axis) => Object.assign(axis, { kind: "t" }));
  named.forEach((axis, i) => Object.assign(axis, { kind: letters[i] }));
  return axes;
}

/** As `nameAxes`, and refuses a grid past the limit of memory. */
export function settleAxes(found: readonly Axis[], options: ReadGridOptions): Axis[] {
  const axes = nameAxes(found, options);
  const spatial = axes.filter(isSpatial);
  if (countOf(spatial) > MAX_CELLS) {
    throw tooLarge(
      `the header promises ${showShape(spatial.map((axis) => axis.size))} voxels, and the limit ` +
        "is 2³¹ - 1: if that is right, split the file or store it as Zarr",
    );
  }
  return axes;
}

/** For a reader that knows its grid, and has yet to read the values. */
export function tellHeader(
  axes: readonly Axis[],
  dtype: DType,
  { onHeader }: ReadGridOptions,
): void {
  const sizesOf = (kind: string): number[] =>
    axes.filter((axis) => axis.kind === kind).map(({ size }) => size);
  onHeader?.({ shape: [..."zyx"].flatMap(sizesOf), dtype });
}

/** Applies the `axes` option, and refuses a choice that the file lacks. */
export function nameAxes(found: readonly Axis[], options: ReadGridOptions): Axis[] {
  const copy = found.map((axis) => ({ ...axis }));
  const axes = options.axes ? renameAxes(copy, options.axes) : copy;
  for (const [name, kind] of [
    ["channel", "c"],
    ["frame", "t"],
  ] as const) {
    const several = axes.filter((axis) => axis.kind === kind && axis.size !== 1);
    if (several.length > 1) {
      throw invalid(`the file has ${several.length} ${name} axes: save one of them on its own`);
    }
    const count = countOf(several);
    const index = options[name] ?? 0;
    if (index === "gray") {
      if (count > 4 || (count === 2 && !several[0].colour)) throw noBrightness(`${count} channels`);
    } else if (index >= count) {
      throw invalid(
        `there is no ${name} ${options[name] ?? 0}: the file has ${count}, counted from 0`,
      );
    }
  }
  return axes;
}

/** The series that `options` choose among `count`. */
export function checkSeries(count: number, { series = 0 }: ReadGridOptions): number {
  if (series < count) return series;
  throw invalid(`there is no series ${series}: the file has ${count}, counted from 0`);
}

/** Whether the `axes` option left each axis that counts as the file had it. */
export function keepsAxes(found: readonly Axis[], axes: readonly Axis[]): boolean {
  return found.every(({ kind, size }, i) => size === 1 || kind === axes[i].kind);
}

export function axesMeta(
  axes: readonly Axis[],
  channelNames?: string[],
): Pick<GridMeta, "channels" | "channelNames" | "frames"> {
  const channels = countOf(axes.filter((axis) => axis.kind === "c"));
  const frames = countOf(axes.filter((axis) => axis.kind === "t"));
  const areNamed = channels > 1 && channelNames?.length === channels && channelNames.some(Boolean);
  return {
    ...(channels > 1 && { channels }),
    ...(areNamed && { channelNames }),
    ...(frames > 1 && { frames }),
  };
}

/** Whether the axis holds red, green, blue and perhaps alpha, of which the brightness is wanted. */
export function becomesGray({ kind, size }: Axis, { channel }: ReadGridOptions): boolean {
  return kind === "c" && size > 2 && channel === "gray";
}

/** Whether `pickCells` needs the whole of an axis. */
export function isReadWhole(axis: Axis, options: ReadGridOptions): boolean {
  return isSpatial(axis) || becomesGray(axis, options);
}

function chosen(axis: Axis, { channel, frame }: ReadGridOptions): number | undefined {
  if (axis.size === 1) return 0;
  return axis.kind !== "c" ? frame : channel === "gray" ? 0 : channel;
}

/** The index along a channel or time axis. */
export function indexAlong(axis: Axis, axes: readonly Axis[], options: ReadGridOptions): number {
  const index = chosen(axis, options);
  if (index !== undefined) return index;
  const [option, what] = axis.kind === "c" ? ["channel", "channels"] : ["frame", "time points"];
  const colours = axis.size > 2 ? ["red", "green", "blue", "alpha"] : ["grey", "alpha"];
  const range = axis.colour
    ? colours.slice(0, axis.size).map((colour, i) => `${i} for ${colour}`)
    : [`0 to ${axis.size - 1}`];
  if (axis.colour && axis.size > 2) range.push("gray for the brightness");
  // tifffile saves a stack of three or four slices as planes of colour.
  const couldBeDepth = (!axis.colour || axis === axes[0]) && axes.filter(isSpatial).length === 2;
  throw invalid(
    (name) =>
      `the file has ${axis.size} ${what}${axis.colour ? " that differ" : ""}: ` +
      `choose a ${option} (${name(option)} ${range.join(", ")})` +
      (couldBeDepth
        ? `, or name the axes (${name("axes")} zyx) if they are slices of a volume`
        : ""),
  );
}

/** Colours are equal everywhere, and the picture is not drawn in alpha alone. */
function isGrey(data: TypedArray, channels: number, step: number): boolean {
  const colours = channels > 2 ? 3 : 1;
  let greyVaries = false;
  let alphaVaries = false;
  for (let group = 0; group < data.length; group += channels * step) {
    for (let at = group; at < group + step; at++) {
      const grey = data[at];
      if (colours === 3 && (data[at + step] !== grey || data[at + 2 * step] !== grey)) return false;
      greyVaries ||= grey !== data[0];
      alphaVaries ||= channels > colours && data[at + colours * step] !== data[colours * step];
    }
  }
  return greyVaries || !alphaVaries;
}

/** The chosen channel and time point of `data`, in z, y, x order and on a buffer of its own. */
export function pickCells(
  data: TypedArray,
  axes: readonly Axis[],
  options: ReadGridOptions,
): Cells {
  const steps = axes.map((_, i) => countOf(axes.slice(i + 1)));
  let offset = 0;
  axes.forEach((axis, i) => {
    if (isSpatial(axis)) return;
    const mayBeGrey = axis.colour && chosen(axis, options) === undefined;
    if (mayBeGrey && isGrey(data, axis.size, steps[i])) return;
    offset += indexAlong(axis, axes, options) * steps[i];
  });
  const order = [..."zyx"]
    .map((kind) => axes.findIndex((axis) => axis.kind === kind))
    .filter((i) => i >= 0);
  const shape = order.map((i) => axes[i].size);
  const view = checkGrid({ data, shape, stride: order.map((i) => steps[i]), offset });
  const colourAxis = axes.findIndex((axis) => becomesGray(axis, options));
  if (colourAxis >= 0) {
    const gray = allocate(view.dtype, view.cells);
    const colours = [0, 1, 2].map((at) => ({ ...view, offset: offset + at * steps[colourAxis] }));
    writeBrightness(packedView(gray, view.size), colours, view.size);
    return { data: gray, shape };
  }
  const cells = contiguousData(view);
  if (cells.byteLength === cells.buffer.byteLength) return { data: cells, shape };
  const own = allocate(dtypeOf(cells), cells.length);
  own.set(cells as never);
  return { data: own, shape };
}

export async function readValues(
  source: ByteSource,
  offset: number,
  dtype: DType,
  count: number,
  littleEndian: boolean,
  shared = false,
): Promise<TypedArray> {
  checkRange(source, offset, count * bytesOf(dtype));
  const data = (shared ? allocateShared : allocate)(dtype, count);
  for (const bytes of byteViews(data)) {
    await source.fill(bytes, offset + bytes.byteOffset);
    if (!littleEndian) swapBytes(bytes, bytesOf(dtype));
  }
  return data;
}

export interface RawArray {
  offset: number;
  dtype: DType;
  littleEndian: boolean;
  axes: readonly Axis[];
}

/** Reads a grid from an uncompressed array. Of a series, only the chosen part is read. */
export async function readCells(
  source: ByteSource,
  { offset, dtype, littleEndian, axes }: RawArray,
  options: ReadGridOptions,
): Promise<Cells> {
  const size = countOf(axes) * bytesOf(dtype);
  checkRange(source, offset, size);
  tellHeader(axes, dtype, options);
  const inner = [...axes];
  let start = offset;
  while (!isReadWhole(inner[0], options) && !inner[0].colour) {
    start += indexAlong(inner.shift()!, axes, options) * countOf(inner) * bytesOf(dtype);
  }
  const data = await readValues(source, start, dtype, countOf(inner), littleEndian, options.shared);
  await source.verify?.(offset + size);
  return pickCells(data, inner, options);
}
