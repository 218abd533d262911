// What the calls on Zarr share: their options, their input, and their output.
import { cellsIn, ORIGIN, triple } from "../core/boxes.js";
import { text } from "../core/declarations.js";
import { bytesOf, type DType } from "../core/dtype.js";
import { invalidOption, show } from "../core/errors.js";
import { checkSpacing, type GridLayout, showShape, toTriple, type Triple } from "../core/grid.js";
import { checkKeys, listOf } from "../core/options.js";
import { checkGridOptions } from "../io/grid/grid-file.js";
import { toPath } from "../node/file-source.js";
import { type Selection, ZarrArray } from "../io/zarr/array.js";
import type { Placement } from "../io/zarr/ome.js";
import { openZarr } from "../node/zarr/read.js";
import { folderStore } from "../node/zarr/store.js";
import { type Compression, namesOme, ZarrWriter } from "../node/zarr/write.js";
import { pick, type Settings } from "./options.js";
import type { Scratch } from "./scratch.js";
import type { GridFacts, GridRunOptions, ZarrChoice, ZarrSource } from "./types.js";

export interface ZarrInput {
  readonly input: string;
  readonly selection: Selection;
  readonly raw?: true;
}

/**
 * Returns the description of an array for a state file. `pathTo` gives the stored form of its path.
 */
export function inputOf(
  { folder, selection, raw }: ZarrArray,
  pathTo: (input: string) => string,
): ZarrInput {
  return { input: pathTo(folder), selection, raw };
}

export interface GridRequest<Options> extends ZarrInput {
  readonly spacing?: readonly number[];
  readonly chunks?: Triple;
  readonly output?: Placement & { readonly ome: boolean; readonly compression: Compression };
  readonly options: Options;
}

export interface BlockLayout {
  readonly block: Triple;
}

export const ZARR_CHOICE = ["channel", "frame", "axes", "raw"];
export const GRID_RUN_OPTIONS = [...ZARR_CHOICE, "chunks", "compression", "spacing", "unit"];

/** A grid with fewer cells is processed in less time than a worker process takes to start. */
export const SMALL_GRID_CELLS = 2 ** 22;

export function layoutOf(
  { dtype, shape, size }: ZarrArray,
  spacing?: readonly number[],
): GridLayout {
  return { dtype, shape, size, spacing, stride: ORIGIN, offset: 0, cells: cellsIn(size) };
}

function checkChunks(chunks: unknown, { shape, size }: ZarrArray): Triple | undefined {
  if (chunks === undefined) return undefined;
  const sides = listOf(chunks) as number[] | undefined;
  if (
    sides?.length !== shape.length ||
    !sides.every((side) => Number.isInteger(side) && side > 0)
  ) {
    throw invalidOption(
      "chunks",
      `must be ${shape.length} whole numbers above 0 for a ${showShape(shape)} grid, ` +
        `but is ${show(chunks)}`,
    );
  }
  return triple((axis) => Math.min(toTriple(sides, 1)[axis], Math.max(size[axis], 1)));
}

export interface GridInput {
  readonly array: ZarrArray;
  readonly facts: GridFacts;
  readonly chunks?: Triple;
  request<Options>(pathTo: (input: string) => string, options: Options): GridRequest<Options>;
}

export function openInput(
  call: string,
  path: string | URL,
  choice: ZarrChoice | undefined,
): ReturnType<typeof openZarr> {
  return openZarr(toPath(path), checkGridOptions(call, pick(choice, ZARR_CHOICE)));
}

/** Opens a second grid, which the call's options give under `name`. */
export async function openBeside(name: string, source: ZarrSource): Promise<ZarrArray> {
  const choice =
    typeof source === "string" || source instanceof URL
      ? { path: source }
      : checkKeys(name, source, ["path", ...ZARR_CHOICE]);
  return (await openInput(name, choice.path!, choice)).array;
}

export async function openGrid(
  call: string,
  path: string | URL,
  given: GridRunOptions = {},
  { output }: Settings,
): Promise<GridInput> {
  const { compression = "zstd" } = given;
  if (compression !== "zstd" && compression !== "none") {
    throw invalidOption("compression", `must be "zstd" or "none", but is ${show(compression)}`);
  }
  const { array, ...file } = await openInput(call, path, given);
  const { shape } = array;
  const spacing = checkSpacing(given.spacing, shape) ?? file.spacing;
  // Another spacing from the caller may be in any unit.
  const own =
    String(spacing) === String(file.spacing)
      ? file.meta
      : { format: file.meta.format, files: file.meta.files };
  const meta = given.unit === undefined ? own : { ...own, unit: text().check("unit", given.unit) };
  const placement = { spacing, origin: meta.origin, unit: meta.unit };
  const chunks = checkChunks(given.chunks, array);
  return {
    array,
    chunks,
    facts: { shape, ...(spacing && { spacing }), meta },
    request: (pathTo, options) => ({
      ...inputOf(array, pathTo),
      spacing,
      chunks,
      output:
        output === undefined ? undefined : { ...placement, ome: namesOme(output), compression },
      options,
    }),
  };
}

export function openZarrInput(
  { input, selection, raw }: ZarrInput,
  scratch: Scratch,
): Promise<ZarrArray> {
  const folder = scratch.resolve(input);
  return ZarrArray.open(folder, selection, folderStore(folder, scratch.gate), raw);
}

/** Reading a chunk holds three copies: the compressed one, the decoder's, and the result. */
export function readingBytes(array: ZarrArray, cells: number): number {
  return cells * bytesOf(array.dtype) + 3 * array.chunkBytes;
}

export function resultWriter(
  request: GridRequest<unknown>,
  scratch: Scratch,
  shape: readonly number[],
  chunk: Triple,
  dtype: DType,
): ZarrWriter {
  const layout = { ...request.output!, shape, chunk, dtype };
  return new ZarrWriter(layout, (name, bytes) => scratch.put(`result/${name}`, bytes));
}
