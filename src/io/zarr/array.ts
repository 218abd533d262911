// Reads boxes of one channel and one time point of a Zarr array.
import * as zarr from "zarrita";
import { allocate, ARRAY_TYPES, bytesOf, type DType, type TypedArray } from "../../core/dtype.js";
import { showBytes, tooLarge } from "../../core/errors.js";
import { toTriple, type Triple } from "../../core/grid.js";
import { corrupt, unsupported } from "../faults.js";
import { writeBrightness } from "../grid/gray.js";
import {
  Blocks,
  type Box,
  cellsIn,
  copyCells,
  packedView,
  positionIn,
  triple,
  type View,
} from "../../core/boxes.js";
import { type Packing, packingOf, unpack } from "./packing.js";
import { blameZarr } from "./store.js";

/** For each stored axis, the grid's axis that it is, or the index at which it is held, or "gray" for colours. */
export type Selection = readonly ("z" | "y" | "x" | "gray" | number)[];

export type StoredArray = zarr.Array<zarr.DataType>;

/** A chunk is unpacked whole, however little of it lies inside the array. */
const LARGE_CHUNK_BYTES = 2 ** 28;

export class ZarrArray {
  /** The type of the values that `read` gives. */
  readonly dtype: DType;
  /** What the attributes say of the stored values. It is applied unless `raw` is set. */
  readonly packing: Packing | undefined;
  private readonly storedType: DType;
  readonly shape: number[];
  readonly size: Triple;
  readonly chunk: Triple;
  /** One stored chunk, unpacked, with all its channels. */
  readonly chunkBytes: number;
  /** The stored axis of z, y and x; -1 for an image's z. */
  private readonly axes: Triple;

  constructor(
    readonly folder: string,
    readonly selection: Selection,
    private readonly stored: StoredArray,
    readonly raw?: true,
  ) {
    const dtype = stored.dtype === "bool" ? "uint8" : stored.dtype;
    if (!(dtype in ARRAY_TYPES)) {
      throw unsupported(`${folder} holds ${dtype}: save it as integers, float32 or float64`);
    }
    const isWhole = (least: number) => (side: number) =>
      Number.isSafeInteger(side) && side >= least;
    const { shape, chunks } = stored;
    if (chunks.length !== shape.length || !shape.every(isWhole(0)) || !chunks.every(isWhole(1))) {
      throw corrupt(`${folder} gives the shape [${shape}] and the chunks [${chunks}]`);
    }
    this.storedType = dtype as DType;
    this.packing = packingOf(stored.attrs ?? {}, this.storedType);
    this.dtype = (!raw && this.packing?.dtype) || this.storedType;
    this.axes = triple((axis) => selection.indexOf((["z", "y", "x"] as const)[axis]));
    this.shape = this.axes.filter((at) => at >= 0).map((at) => shape[at]);
    this.size = toTriple(this.shape, 1);
    this.chunk = triple((axis) => chunks[this.axes[axis]] ?? 1);
    this.chunkBytes = cellsIn(chunks) * bytesOf(this.dtype);
    if (this.chunkBytes > LARGE_CHUNK_BYTES && cellsIn(chunks) > 64 * cellsIn(shape)) {
      throw tooLarge(
        `${folder} has chunks of ${showBytes(this.chunkBytes)} for an array of [${shape}]: ` +
          "save it with chunks that are no larger than the array",
      );
    }
  }

  static async open(
    folder: string,
    selection: Selection,
    store: zarr.AsyncReadable,
    raw?: true,
  ): Promise<ZarrArray> {
    const stored = await zarr.open(store, { kind: "array" }).catch(blameZarr(folder));
    return new ZarrArray(folder, selection, stored, raw);
  }

  /** The stored index of a pixel, in the channel `colour` if the selection takes three. */
  private indexOf(position: Triple, colour: number): number[] {
    return this.selection.map((held, at) => {
      if (typeof held === "number") return held;
      return held === "gray" ? colour : position[this.axes.indexOf(at)];
    });
  }

  /** The pixels of one chunk from `corner` on: a view for each colour, or only one. */
  private async viewsAt(corner: Triple): Promise<View[]> {
    const { chunks } = this.stored;
    const views: View[] = [];
    let chunk: { data: TypedArray; stride: number[]; key: string } | undefined;
    for (const colour of this.selection.includes("gray") ? [0, 1, 2] : [0]) {
      const index = this.indexOf(corner, colour);
      const key = index.map((along, at) => Math.floor(along / chunks[at]));
      if (String(key) !== chunk?.key) {
        // Each chunk is read into the memory of the one before.
        for (const [at, view] of views.entries()) views[at] = { ...view, data: view.data.slice() };
        chunk = { ...(await this.chunkAt(key)), key: String(key) };
      }
      const { data, stride } = chunk;
      const offset = index.reduce((sum, along, at) => sum + (along % chunks[at]) * stride[at], 0);
      views.push({ data, offset, stride: triple((axis) => stride[this.axes[axis]] ?? 0) });
    }
    return views;
  }

  private async chunkAt(key: number[]): Promise<{ data: TypedArray; stride: number[] }> {
    const { chunks } = this.stored;
    const blame = blameZarr(`${this.folder}, chunk ${key.join(".")}`);
    const { data, stride } = await this.stored.getChunk(key).catch(blame);
    if (data.length !== cellsIn(chunks)) {
      blame(corrupt(`it has ${data.length} values in place of ${cellsIn(chunks)}`));
    }
    const { buffer, byteOffset, length } = data as Uint8Array;
    const values = new ARRAY_TYPES[this.storedType](buffer as ArrayBuffer, byteOffset, length);
    return { data: this.packing && !this.raw ? unpack(values, this.packing) : values, stride };
  }

  /** The box in C order, in `room` if that is given. Reads must not overlap in time. */
  async read({ start, size }: Box, room?: TypedArray): Promise<TypedArray> {
    const cells = room?.subarray(0, cellsIn(size)) ?? allocate(this.dtype, cellsIn(size));
    if (cells.length === 0) return cells;
    const chunks = new Blocks(this.size, this.chunk);
    const first = triple((axis) => Math.floor(start[axis] / this.chunk[axis]));
    const end = triple((axis) => start[axis] + size[axis]);
    const span = triple((axis) => Math.ceil(end[axis] / this.chunk[axis]) - first[axis]);
    for (let index = 0; index < cellsIn(span); index++) {
      const step = positionIn(span, index);
      const place = triple((axis) => first[axis] + step[axis]);
      const corner = chunks.boxAt(place).start;
      const low = triple((axis) => Math.max(start[axis], corner[axis]));
      const high = triple((axis) => Math.min(end[axis], corner[axis] + this.chunk[axis]));
      const views = await this.viewsAt(low);
      const target = packedView(
        cells,
        size,
        triple((axis) => low[axis] - start[axis]),
      );
      const sides = triple((axis) => high[axis] - low[axis]);
      if (views.length > 1) writeBrightness(target, views, sides);
      else copyCells(target, views[0], sides);
    }
    return cells;
  }
}
