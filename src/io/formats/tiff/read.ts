import { acquirePool } from "#codec-pool";
import { allocate, bytesOf, type TypedArray } from "../../../core/dtype.js";
import { invalid } from "../../../core/errors.js";
import { allocateShared } from "../../../core/shared.js";
import {
  type Axis,
  axesMeta,
  becomesGray,
  type Cells,
  countOf,
  indexAlong,
  isReadWhole,
  isSpatial,
  pickCells,
  readCells,
  settleAxes,
  tellHeader,
} from "../../grid/axes.js";
import { doAll } from "../../pool/pool.js";
import { blameFile, corrupt } from "../../faults.js";
import { usableSpacing } from "../../grid/geometry.js";
import { flatSpacingNote, noted } from "../../notes.js";
import { type ByteSource, withDataFile } from "../../binary/source.js";
import type { GridFile, ReadGridOptions } from "../../types.js";
import { convertToRgb } from "../../codecs/ycbcr.js";
import { becomesRgb, findBlocks } from "./blocks.js";
import { pageReads } from "./page-reads.js";
import { describeFile } from "./describe.js";
import type { Description, PlaneAddress } from "./description.js";
import { checkHasBrightness, interpretValues } from "./meaning.js";
import { listAt, MAX_PAGES, numberAt, type Page, PHOTOMETRIC, readPages } from "./pages.js";

function axesInPage(page: Page): Axis[] {
  const photometric = numberAt(page, "photometric", 1);
  const hasAlpha = page.samples === 2 && listAt(page, "extraSamples")[0] > 0;
  const colour =
    (photometric === PHOTOMETRIC.rgb && page.samples <= 4) || hasAlpha || becomesRgb(page);
  const samples: Axis = { kind: "c", size: page.samples, colour };
  const plane: Axis[] = [
    { kind: "y", size: page.height },
    { kind: "x", size: page.width },
  ];
  if (page.samples === 1) return plane;
  return page.planar ? [samples, ...plane] : [...plane, samples];
}

function kindOf({ height, width, samples, dtype, planar }: Page): string {
  return `${height} × ${width}${samples > 1 ? ` × ${samples}` : ""} ${dtype}${planar ? " planes" : ""}`;
}

/** The pages that the options select, in order. */
function selectPages(outer: Axis[], axes: Axis[], options: ReadGridOptions): number[] {
  return outer.reduce(
    (pages, axis) => {
      const along = isReadWhole(axis, options)
        ? Array.from({ length: axis.size }, (_, i) => i)
        : [indexAlong(axis, axes, options)];
      return pages.flatMap((page) => along.map((i) => page * axis.size + i));
    },
    [0],
  );
}

/** The opened file with its pages, from which the other files of a set are reached. */
interface OpenTiff {
  source: ByteSource;
  pages: Page[];
}

function withMember<T>(
  own: OpenTiff,
  file: string | undefined,
  use: (tiff: OpenTiff) => Promise<T>,
): Promise<T> {
  if (file === undefined) return use(own);
  return withDataFile(own.source, file, (source) =>
    blameFile(file, async () => use({ source, pages: await readPages(source) })),
  );
}

/** Reads planes that may lie in several files, each of which is opened once. */
async function readPlanes(
  own: OpenTiff,
  planes: PlaneAddress[],
  { shared, threads }: ReadGridOptions,
): Promise<{ data: TypedArray; first: Page }> {
  const byFile = new Map<string | undefined, number[]>();
  planes.forEach(({ file }, z) => byFile.get(file)?.push(z) ?? byFile.set(file, [z]));
  let stack: { data: TypedArray; first: Page } | undefined;
  for (const [file, places] of byFile) {
    await withMember(own, file, async ({ source, pages }) => {
      const byIndex = new Map(pages.map((page) => [page.index, page]));
      const wanted = places.map((z) => byIndex.get(planes[z].index));
      if (!wanted.every((page) => page !== undefined)) {
        throw corrupt(`the file is cut short: it has ${pages.length} pages, and describes more`);
      }
      const first = stack?.first ?? wanted[0];
      const odd = wanted.find((page) => kindOf(page) !== kindOf(first));
      if (odd) {
        throw invalid(
          (name) =>
            `page ${odd.index} is ${kindOf(odd)}, but the first is ${kindOf(first)}, ` +
            `so they are no volume: choose one page (${name("frame")})`,
        );
      }
      const blocks = wanted.map((page) => findBlocks(source, page));
      const size = first.width * first.height * first.samples;
      const create = shared ? allocateShared : allocate;
      const { data } = (stack ??= { data: create(first.dtype, planes.length * size), first });
      const planeAt = (i: number): TypedArray =>
        data.subarray(places[i] * size, (places[i] + 1) * size);
      const pool = acquirePool(places.length * planeAt(0).byteLength, threads);
      function* reads(): Generator<() => Promise<void>> {
        for (const [i, page] of wanted.entries())
          yield* pageReads(source, page!, blocks[i], planeAt(i), pool);
      }
      await doAll(reads(), pool.concurrency).finally(pool.release);
      wanted.forEach(
        (page, i) => becomesRgb(page) && convertToRgb(planeAt(i) as Uint8Array, page.planar),
      );
    });
  }
  return stack!;
}

/** Where the planes that the options select lie, in order. */
function locatePlanes(
  { pages }: OpenTiff,
  { planeAt }: Description,
  selected: number[],
): PlaneAddress[] {
  return selected.map((plane) => {
    const address = planeAt ? planeAt(plane) : pages[plane] && { index: pages[plane].index };
    if (address) return address;
    throw planeAt
      ? invalid(`plane ${plane} was never recorded: choose another channel, frame or series`)
      : corrupt(`the file is cut short: it has ${pages.length} pages, and describes more`);
  });
}

function readHeadless(
  source: ByteSource,
  first: Page,
  axes: Axis[],
  options: ReadGridOptions,
): Promise<Cells> {
  const { dtype, littleEndian, bits } = first;
  const { compression, isTiled, offsets } = findBlocks(source, first);
  if (compression !== 1 || isTiled || bits !== 8 * bytesOf(dtype)) {
    throw corrupt("the file is cut short: it has one page, and describes more");
  }
  return readCells(source, { offset: offsets[0], dtype, littleEndian, axes }, options);
}

function geometryOf(
  { steps, unit, placement }: Description,
  rank: number,
): Pick<GridFile, "spacing"> & Partial<GridFile["meta"]> {
  const { spacing } = usableSpacing(steps?.slice(-rank) ?? [NaN]);
  const pixel = usableSpacing(steps?.slice(1) ?? [NaN]).spacing;
  return {
    ...(spacing && { spacing }),
    ...(spacing && unit && { unit }),
    ...(placement && { tiff: placement }),
    ...noted(pixel && !spacing && flatSpacingNote(pixel, unit)),
  };
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const pages = await readPages(source);
  const own = { source, pages };
  const description = await describeFile(source, pages[0], options);
  const { planeAt, members, series } = description;
  // Pages that nothing describes are slices, unless one of them is asked for.
  const plain: Axis = { kind: options.frame === undefined ? "z" : "t", size: pages.length };
  const described = description.axes ?? [plain];
  const isShort = description.mayBeHeadless && countOf(described) === 1 && pages.length > 1;
  const outerFound = (isShort ? [plain] : described).filter((axis) => axis.size !== 1);
  const planes = countOf(outerFound);
  if (planes === 0) throw corrupt("its description promises no pages");
  // The images of one file, and pages that are chosen as frames, may differ in size.
  const opening = planeAt?.(0);
  const sample = opening
    ? await withMember(own, opening.file, async (tiff) =>
        tiff.pages.find(({ index }) => index === opening.index),
      )
    : outerFound[0]?.size === pages.length && pages[options.frame ?? 0];
  let first = sample || pages[0];
  const axes = settleAxes([...outerFound, ...axesInPage(first)], options);
  if (axes.some((axis) => becomesGray(axis, options))) checkHasBrightness(first);
  const outer = axes.slice(0, outerFound.length);

  let cells: Cells;
  if (planes > 1 && description.mayBeHeadless && pages.length === 1) {
    cells = await readHeadless(source, first, axes, options);
  } else if (!planeAt && planes > pages.length) {
    throw corrupt(
      `the file has ${pages.length} of the ${planes} pages that it describes, so it is ` +
        "cut short or one of a set",
    );
  } else {
    if (countOf(outer.filter(isSpatial)) > MAX_PAGES)
      throw corrupt("it describes more pages than it has");
    tellHeader(axes, first.dtype, options);
    const stack = await readPlanes(
      own,
      locatePlanes(own, description, selectPages(outer, axes, options)),
      options,
    );
    if (kindOf(stack.first) !== kindOf(first))
      throw corrupt("the planes of its image differ in size");
    first = stack.first;
    const left = axes.filter((axis) => !outer.includes(axis) || isReadWhole(axis, options));
    cells = pickCells(stack.data, left, options);
  }

  const { data, ...values } = interpretValues(cells.data, first, description, options);
  const { spacing, ...geometry } = geometryOf(description, cells.shape.length);
  const unused = !planeAt && !isShort && pages.length > planes ? pages.length - planes : 0;
  const notes = noted(
    ...(description.notes ?? []),
    ...(values.notes ?? []),
    ...(geometry.notes ?? []),
    unused > 0 && `the file has ${unused} more pages than it describes, which were left out`,
  );
  return {
    data,
    shape: cells.shape,
    ...(spacing && { spacing }),
    meta: {
      format: "tiff",
      ...axesMeta(axes, description.channelNames),
      ...(series && { series }),
      ...(members && { members }),
      ...values,
      ...geometry,
      ...notes,
    },
  };
}
