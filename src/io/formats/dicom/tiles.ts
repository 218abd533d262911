// Images whose frames are not their planes: a mosaic holds many slices in one frame, and a slide
// spreads one plane over many frames.
import { textOf, viewOf } from "../../binary/bytes.js";
import { corrupt, unsupported } from "../../faults.js";
import type { DataSet } from "./elements.js";
import { type DicomImage, finite, type Plane, planeOf } from "./planes.js";

/**
 * The numbers of one entry in Siemens' CSA header. An entry has a name of 64 bytes, five words of
 * which the fourth counts its items, and then the items: four words with a length, and padded text.
 */
function csaNumbers(header: Uint8Array | undefined, name: string): number[] {
  if (!header || textOf(header.subarray(0, 4)) !== "SV10") return [];
  const view = viewOf(header);
  for (let at = 16; at + 84 <= header.length;) {
    const isWanted = textOf(header.subarray(at, at + name.length + 1)) === `${name}\0`;
    const numbers: number[] = [];
    let items = view.getUint32(at + 76, true);
    for (at += 84; items > 0 && at + 16 <= header.length; items--) {
      const length = view.getUint32(at + 4, true);
      if (isWanted && length > 0)
        numbers.push(parseFloat(textOf(header.subarray(at + 16, at + 16 + length))));
      at += 16 + 4 * Math.ceil(length / 4);
    }
    if (isWanted) return numbers;
  }
  return [];
}

/** Cuts a frame into `count` slices, which fill `down` rows of `across` tiles. */
function cutFrame(whole: Plane, count: number, across: number, down: number): Plane[] {
  const [rows, columns] = [whole.rows / down, whole.columns / across];
  if (![count, rows, columns].every((size) => Number.isInteger(size) && size > 0)) {
    throw corrupt(`its ${whole.rows} × ${whole.columns} pixels are no mosaic of ${count} slices`);
  }
  return Array.from({ length: count }, (_, slice) => ({
    ...whole,
    rows,
    columns,
    sliceNumber: slice,
    pieces: [
      { frame: 0, top: -Math.floor(slice / across) * rows, left: -(slice % across) * columns },
    ],
  }));
}

/** The densest real mosaics have a few hundred slices. */
const MOST_MOSAIC_SLICES = 4096;

function siemensSlices(image: DicomImage): Plane[] {
  const { siemensHeader } = image.header.elements;
  const [count] = csaNumbers(siemensHeader, "NumberOfImagesInMosaic");
  const normal = finite(csaNumbers(siemensHeader, "SliceNormalVector"), 3);
  const whole = planeOf(image, 0);
  const { position, orientation, pixelSpacing, sliceSpacing = whole.thickness } = whole;
  if (!(count <= MOST_MOSAIC_SLICES) || !normal || !position || !pixelSpacing || !sliceSpacing) {
    throw unsupported(
      "this Siemens mosaic lacks the private header that says where its slices lie: " +
        "export it with its private elements, or as single slices",
    );
  }
  const across = Math.ceil(Math.sqrt(count));
  return cutFrame(whole, count, across, across).map((plane, slice) => {
    // The file's position is the corner of a slice as large as the mosaic, with the same centre.
    const down = (pixelSpacing[0] * (whole.rows - plane.rows)) / 2;
    const right = (pixelSpacing[1] * (whole.columns - plane.columns)) / 2;
    const shift = (axis: number): number =>
      right * orientation![axis] +
      down * orientation![3 + axis] +
      slice * sliceSpacing * normal[axis];
    return { ...plane, position: position.map((at, axis) => at + shift(axis)) };
  });
}

/** United Imaging lists the slices of its grid, each with a position. */
function gridSlices(image: DicomImage, slices: DataSet[]): Plane[] {
  const across = Math.ceil(Math.sqrt(slices.length));
  const down = Math.ceil(slices.length / across);
  return cutFrame(planeOf(image, 0), slices.length, across, down).map((plane, slice) => {
    const { position, orientation } = planeOf(image, 0, slices[slice]);
    return { ...plane, position, orientation };
  });
}

/** Tiles run along x, then y, then the focal planes, and then the optical paths or the segments. */
function slidePlanes(image: DicomImage, rows: number, columns: number): Plane[] {
  const { layout, header } = image;
  const { organisation, focalPlanes: [depth] = [1], modality } = header.elements;
  const across = Math.ceil(columns / layout.columns);
  const tiles = across * Math.ceil(rows / layout.rows);
  if (organisation !== "TILED_FULL" || layout.frames % (tiles * depth) !== 0) {
    throw unsupported(
      "a whole-slide image with sparse tiles, or in several files, is not read: export it as OME-TIFF",
    );
  }
  return Array.from({ length: layout.frames / tiles }, (_, index) => ({
    ...planeOf(image, index * tiles),
    ...(modality === "SEG" && { segment: Math.floor(index / depth) + 1 }),
    rows,
    columns,
    sliceNumber: index % depth,
    pieces: Array.from({ length: tiles }, (_, tile) => ({
      frame: index * tiles + tile,
      top: Math.floor(tile / across) * layout.rows,
      left: (tile % across) * layout.columns,
    })),
  }));
}

export function planesOf(image: DicomImage): Plane[] {
  const { layout, header } = image;
  const { imageType = "", gridSlices: slices = [], slideRows, slideColumns } = header.elements;
  if (slideRows && slideColumns && layout.frames > 1)
    return slidePlanes(image, slideRows[0], slideColumns[0]);
  if (layout.frames === 1 && slices.length > 1) return gridSlices(image, slices);
  if (layout.frames === 1 && /\bMOSAIC\b/.test(imageType)) return siemensSlices(image);
  return Array.from({ length: layout.frames }, (_, frame) => planeOf(image, frame));
}
