// DICOM images, from one file or many: first all headers, and then the pixels of the chosen volume.
import {
  type Axis,
  axesMeta,
  indexAlong,
  isReadWhole,
  isSpatial,
  keepsAxes,
  pickCells,
  settleAxes,
  tellHeader,
} from "../../grid/axes.js";
import { framesOfOneVolume } from "../../grid/frame-files.js";
import { noBrightness } from "../../grid/gray.js";
import { INVERTED_NOTE, noted, RENAMED_NOTE } from "../../notes.js";
import type { ByteSource, ListedFile } from "../../binary/source.js";
import type { GridFile, ReadGridOptions } from "../../types.js";
import { assemblePlanes } from "./assemble.js";
import { type EvenSlices, evenSlices } from "./even-slices.js";
import { readPlanes } from "./images.js";
import { becomesRgb } from "./pixels.js";
import { type Placement, placeVolume } from "./placement.js";
import { elementsOf, isSegmentation, type Plane } from "./planes.js";
import { rescale } from "./rescale.js";
import { arrangeVolumes, chooseSeries, groupSeries } from "./series.js";
import { realWorldLine } from "./value-mapping.js";

/** What the header says of the values or the pixels, and the reader does not apply. */
function unappliedNotes({ image }: Plane): (string | false | undefined)[] {
  const { layout } = image;
  const { photometric } = layout;
  const elements = elementsOf(image.header.elements, 0);
  return [
    photometric === "MONOCHROME1" && INVERTED_NOTE,
    /^YBR_[FP]/.test(photometric) &&
      !becomesRgb(layout) &&
      "the values are brightness, blue and red difference",
    elements.realWorldMapping?.[0] &&
      !realWorldLine(elements) &&
      "the file also offers several mappings to real-world values, or a table of them, which were not applied",
    !elements.pixelSpacing &&
      elements.detectorPixelSpacing &&
      "the spacing is that of the detector, on which the body appears enlarged",
  ];
}

export async function readSeries(
  files: readonly ListedFile[],
  options: ReadGridOptions,
): Promise<GridFile> {
  const { planes: all, others } = await readPlanes(files);
  const series = groupSeries(all);
  const arranged = arrangeVolumes(chooseSeries(series, options));
  const [[first]] = arranged;
  const { image, rows, columns } = first;
  const { samples, photometric } = image.layout;
  const isLooseStack =
    arranged.length === 1 && !first.position && arranged[0].some((plane) => plane.image !== image);
  if (isLooseStack && options.frame !== undefined && !options.axes) throw framesOfOneVolume("tyx");
  const hasSlices = options.axes?.includes("z") ?? true;
  const evened = arranged.map((planes): EvenSlices =>
    hasSlices ? evenSlices(planes, options) : { planes },
  );
  const volumes = evened.map(({ planes }) => planes);
  // A segmentation that is left with one frame still has that slice's thickness.
  const isThickSlice =
    isSegmentation(first) && first.position && (first.sliceSpacing ?? first.thickness);
  const found: Axis[] = [
    { kind: "t", size: volumes.length },
    { kind: volumes[0].length > 1 || isThickSlice ? "z" : "t", size: volumes[0].length },
    { kind: "y", size: rows },
    { kind: "x", size: columns },
    { kind: "c", size: samples, colour: true },
  ];
  const axes = settleAxes(found, options);
  const isRgbOrGrey = /^(RGB|MONO|YBR_[IR]CT)/.test(photometric) || becomesRgb(image.layout);
  if (options.channel === "gray" && photometric && !isRgbOrGrey)
    throw noBrightness(`${photometric} values`);
  const along = <T>(items: T[], axis: Axis): T[] =>
    isReadWhole(axis, options) ? items : [items[indexAlong(axis, axes, options)]];
  const planes = along(volumes, axes[0]).flatMap((volume) => along(volume, axes[1]));
  tellHeader(axes, image.layout.dtype, options);
  const { data: values, ...scaling } = rescale(
    await assemblePlanes(planes, options.threads),
    planes,
    options.raw,
  );
  const cells = pickCells(
    values,
    axes.filter((axis, i) => i > 1 || isReadWhole(axis, options)),
    options,
  );

  // The `axes` option may have made slices of time points, or turned the picture.
  const isPlaced =
    !isSpatial(axes[0]) &&
    keepsAxes(found.slice(2), axes.slice(2)) &&
    cells.shape.length === (isSpatial(axes[1]) ? 3 : 2);
  const { spacing, ...placement }: Placement = isPlaced
    ? placeVolume(planes, cells.shape.length)
    : noted(RENAMED_NOTE);
  const notes = noted(
    ...(placement.notes ?? []),
    ...(scaling.notes ?? []),
    evened[0].note,
    ...unappliedNotes(first),
    others > 0 && `DICOM files that hold no image were left out: ${others}`,
  );
  return {
    ...cells,
    ...(spacing && { spacing }),
    meta: {
      format: "dicom",
      ...axesMeta(axes),
      ...(series.length > 1 && { series: series.length }),
      ...(photometric === "PALETTE COLOR" && { indexed: true }),
      ...scaling,
      ...placement,
      ...notes,
    },
  };
}

export function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  return readSeries([{ lend: (use) => use(source) }], options);
}
