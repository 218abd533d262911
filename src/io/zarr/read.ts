// From a path to the array that it means, with its axes and its geometry.
import * as zarr from "zarrita";
import { invalid, tooLarge, VicinalError } from "../../core/errors.js";
import { MAX_CELLS, showShape } from "../../core/grid.js";
import {
  type Axis,
  type AxisKind,
  axesMeta,
  becomesGray,
  checkSeries,
  indexAlong,
  isShapedLikeColour,
  isSpatial,
  nameAxes,
} from "../grid/axes.js";
import { blameFile, unsupported } from "../faults.js";
import { axisUnitRatio, unitNamed, usableSpacing } from "../grid/geometry.js";
import { noted } from "../notes.js";
import type { GridFile, GridMeta, ReadGridOptions } from "../types.js";
import { cellsIn, ORIGIN } from "../../core/boxes.js";
import { type Selection, type StoredArray, ZarrArray } from "./array.js";
import {
  type AxisFacts,
  channelNamesIn,
  kindNamed,
  type Multiscale,
  multiscaleIn,
  omeAxes,
  type Placement,
  transformationNote,
} from "./ome.js";
import { blameZarr, type Folders } from "./store.js";

interface Found {
  folder: string;
  stored: StoredArray;
  /** Given for a level of an OME image. */
  within?: { image: Multiscale; level: number; channelNames?: string[] };
}

export function openNode(
  folders: Folders,
  folder: string,
): Promise<StoredArray | zarr.Group<zarr.Readable>> {
  return zarr.open(folders.storeOf(folder)).catch(blameZarr(folder));
}

/** A level that was named itself is still described by the image above it, however far up. */
async function imageAbove(folders: Folders, folder: string): Promise<Found["within"]> {
  const isAt = (path: string, parent: string): boolean =>
    folders.dirname(folders.join(parent, `${path}/any`)) === folder;
  for (
    let parent = folders.dirname(folder);
    folders.basename(parent) && folders.holdsZarr(parent);
    parent = folders.dirname(parent)
  ) {
    const { attrs } = await openNode(folders, parent);
    const image = multiscaleIn(attrs);
    const level = image?.datasets.findIndex(({ path }) => isAt(path, parent)) ?? -1;
    if (level >= 0) return { image: image!, level, channelNames: channelNamesIn(attrs) };
  }
  return undefined;
}

export async function findArray(folders: Folders, folder: string): Promise<Found> {
  const node = await openNode(folders, folder);
  if (node.kind === "array")
    return { folder, stored: node, within: await imageAbove(folders, folder) };
  const image = multiscaleIn(node.attrs);
  if (image) {
    const finest = folders.join(folder, image.datasets[0].path);
    const stored = await openNode(folders, finest);
    const within = { image, level: 0, channelNames: channelNamesIn(node.attrs) };
    if (stored.kind === "array") return { folder: finest, stored, within };
  }
  // bioformats2raw keeps its XML in a group called OME, beside the images.
  const members = folders
    .namesIn(folder)
    .filter((name) => name !== "OME" && folders.holdsZarr(folders.join(folder, name)));
  if (members.length === 1) return findArray(folders, folders.join(folder, members[0]));
  if (members.length === 0) throw invalid(`the group ${folder} holds no array: name one that does`);
  throw invalid(
    `the group ${folder} has ${members.length} members (${members.sort().slice(0, 8).join(", ")}): ` +
      `name one, as in ${folders.join(folder, members[0])}`,
  );
}

/** Plain arrays may name their axes, as xarray does, and may have the attributes written here. */
function plainFacts({ shape, attrs = {}, dimensionNames }: StoredArray): AxisFacts[] {
  const names = dimensionNames ?? (attrs._ARRAY_DIMENSIONS as string[] | undefined);
  const { spacing, origin, unit } = attrs as Placement;
  const along = (values: readonly number[] | undefined, at: number): number | undefined =>
    values?.length === shape.length ? values[at] : undefined;
  return shape.map((_, at) => ({
    kind: kindNamed(names?.[at]),
    step: along(spacing, at),
    origin: along(origin, at),
    unit: typeof unit === "string" ? unitNamed(unit) : undefined,
  }));
}

function packingMeta({ packing, raw }: ZarrArray): Partial<GridMeta> {
  if (!packing) return {};
  const { scale, intercept, marks } = packing;
  return {
    ...((scale !== 1 || intercept !== 0) && { scale, intercept }),
    ...(marks.length > 0 && { noData: marks[0] }),
    ...(raw && { raw }),
  };
}

/** Axes without a known name take what is left of x, y and z, from the last on, then channels and time. */
function completeKinds(named: (AxisKind | undefined)[]): AxisKind[] {
  const free = ([..."xyzc"] as AxisKind[]).filter((kind) => !named.includes(kind));
  const kinds = named
    .toReversed()
    .map((kind) => kind ?? free.shift() ?? "t")
    .reverse();
  const isGrid = /^xyz?$/.test(
    kinds
      .filter((kind) => kind > "t")
      .sort()
      .join(""),
  );
  return isGrid ? kinds : completeKinds(named.map(() => undefined));
}

function axesOf(shape: number[], facts: AxisFacts[], options: ReadGridOptions): Axis[] {
  if (shape.length < 2 || facts.length !== shape.length) {
    throw unsupported(`an array of shape [${shape}] is no image or volume: name another`);
  }
  const named = facts.map(({ kind }) => kind);
  const isNamed = named.every(Boolean) || named.includes("c") || named.includes("t");
  if (!isNamed && !options.axes && isShapedLikeColour(shape)) {
    throw invalid(
      (name) =>
        `an array of ${showShape(shape)} may be a picture in colour or a volume: ` +
        `name its axes (${name("axes")} yxc with a ${name("channel")}, or ${name("axes")} zyx)`,
    );
  }
  const kinds = completeKinds(named);
  const axes = nameAxes(
    shape.map((size, at) => ({ kind: kinds[at], size })),
    options,
  );
  // Writers that always give five axes mean an image by a depth of 1.
  const isFlat = ({ kind, size }: Axis): boolean => kind === "z" && size === 1 && shape.length > 3;
  return axes.map((axis) => (isFlat(axis) ? { kind: "t", size: 1 } : axis));
}

/** In the unit of x, since OME-Zarr gives each axis its own. */
function placementOf(
  spatial: AxisFacts[],
): { spacing?: number[] } & Pick<GridMeta, "unit" | "origin"> {
  const { unit } = spatial.at(-1)!;
  const inUnit = (name: "step" | "origin"): number[] =>
    spatial.map((axis) => Number(axis[name]) * axisUnitRatio(axis.unit, unit));
  const origin = inUnit("origin");
  const isMoved = origin.every(Number.isFinite) && origin.some((at) => at !== 0);
  return { ...usableSpacing(inUnit("step")), ...(unit && { unit }), ...(isMoved && { origin }) };
}

export interface ZarrGrid {
  readonly array: ZarrArray;
  readonly spacing?: number[];
  readonly meta: GridMeta;
}

/** `path` is how messages name the store that lies at `place`. */
export async function openStore(
  folders: Folders,
  place: string,
  path: string,
  options: ReadGridOptions,
): Promise<ZarrGrid> {
  // Faults of the store name their own place.
  const { folder, stored, within } = await findArray(folders, place).catch((error) =>
    error instanceof VicinalError ? Promise.reject(error) : blameZarr(path)(error),
  );
  return blameFile(path, async () => {
    checkSeries(1, options);
    const facts = within ? omeAxes(within.image, within.level) : plainFacts(stored);
    const axes = axesOf(stored.shape, facts, options);
    const selection = axes.map((axis) =>
      isSpatial(axis)
        ? axis.kind
        : becomesGray(axis, options)
          ? "gray"
          : indexAlong(axis, axes, options),
    ) as Selection;
    const order = (["z", "y", "x"] as const).map((kind) => selection.indexOf(kind));
    const { spacing, ...rest } = placementOf(order.filter((at) => at >= 0).map((at) => facts[at]));
    const array = new ZarrArray(folder, selection, stored, options.raw || undefined);
    const meta = {
      format: within ? "ome-zarr" : "zarr",
      ...rest,
      ...axesMeta(axes, within?.channelNames),
      ...packingMeta(array),
      ...noted(within && transformationNote(within.image, within.level)),
      files: [folder],
    };
    return { array, ...(spacing && { spacing }), meta };
  });
}

export async function readWhole({ array, ...rest }: ZarrGrid, path: string): Promise<GridFile> {
  const { shape, size } = array;
  if (cellsIn(size) > MAX_CELLS) {
    throw tooLarge(
      `${path} has ${showShape(shape)} voxels, and memory holds under 2³¹: use vicinal/chunked`,
    );
  }
  return { data: await array.read({ start: ORIGIN, size }), shape, ...rest };
}
