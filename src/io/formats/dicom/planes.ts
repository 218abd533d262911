// The frames of a file as planes in the patient's space, whether it is a classic or an enhanced one.
import { cross, unitNormal } from "../../grid/geometry.js";
import type { ListedFile } from "../../binary/source.js";
import type { DataSet, DicomHeader } from "./elements.js";
import type { PixelLayout } from "./layout.js";
import { mappingOf, type ValueMapping } from "./value-mapping.js";

export interface DicomImage {
  file: ListedFile;
  header: DicomHeader;
  layout: PixelLayout;
}

/** A frame, and the row and column of a plane at which its first pixel lies. */
export interface Piece {
  frame: number;
  top: number;
  left: number;
}

export interface Plane extends ValueMapping {
  image: DicomImage;
  rows: number;
  columns: number;
  /** Most planes are one whole frame. A plane without pieces is empty. */
  pieces: Piece[];
  /** The plane's place in its volume, where the file numbers its slices. */
  sliceNumber?: number;
  /** The centre of the first pixel, in LPS. */
  position?: number[];
  /** The directions of a row and of a column. */
  orientation?: number[];
  /** Between rows, and between columns. */
  pixelSpacing?: number[];
  sliceSpacing?: number;
  thickness?: number;
  segment?: number;
  /** Orders the planes that lie in one place, from the first number on. */
  sequence: number[];
}

export function finite(values: number[] | undefined, length: number): number[] | undefined {
  return values?.length === length && values.every(Number.isFinite) ? values : undefined;
}

function positive(value: number | undefined): number | undefined {
  return Math.abs(value!) > 0 && Math.abs(value!) < Infinity ? Math.abs(value!) : undefined;
}

/** The elements that hold for a frame: its own before the shared ones, and those before the file's. */
export function elementsOf(elements: DataSet, frame: number, own?: DataSet): DataSet {
  const groups = [elements.sharedGroups?.[0], elements.frameGroups?.[frame]].flatMap(
    (group = {}) => [
      group.pixelMeasures,
      group.planePosition,
      group.planeOrientation,
      group.valueTransformation,
      group.frameContent,
      group.segment,
      group.volumePlanePosition,
      group.volumePlaneOrientation,
      group.echo,
      [{ realWorldMapping: group.realWorldMapping }],
    ],
  );
  const sets = [elements.detectors?.[0], elements, ...groups.map((items) => items?.[0]), own];
  return Object.fromEntries(
    sets.flatMap((set = {}) => Object.entries(set).filter(([, value]) => value)),
  );
}

/** The frames of a film, and those of any nuclear image but a reconstruction, are no slices. */
export function isFilm({ frameTime, frameTimes, modality = "", imageType = "" }: DataSet): boolean {
  if (modality === "NM") return !/RECON (GATED )?TOMO/.test(imageType);
  return !!(frameTime ?? frameTimes) || /^(US|XA|RF|ES)$/.test(modality);
}

export function isSegmentation({ image }: Plane): boolean {
  return image.header.elements.modality === "SEG";
}

export function normalOf({ orientation }: Plane): number[] {
  return unitNormal(orientation!, orientation!.slice(3));
}

/** How far a frame lies from the first along the normal, in a file that gives one position for all. */
function offsetOf(elements: DataSet, frame: number): number {
  const { frameOffsets, sliceSpacing, sliceNumbers, modality } = elements;
  const slice = (sliceNumbers?.[frame] ?? frame + 1) - 1;
  if (slice === 0 || isFilm(elements)) return 0;
  if (frameOffsets) return frameOffsets[frame] - frameOffsets[0];
  // Only in nuclear medicine does the spacing's sign give the direction.
  return (
    slice * (modality === "NM" ? (sliceSpacing?.[0] ?? NaN) : (positive(sliceSpacing?.[0]) ?? NaN))
  );
}

const CENTIMETRES = 3;

/** The size of an ultrasound image's pixels in millimetres, if all its regions agree on one. */
function ultrasoundSpacing({ ultrasoundRegions = [] }: DataSet): number[] | undefined {
  const spacings = ultrasoundRegions.map(
    ({ regionUnitY, regionUnitX, regionStepY, regionStepX }) =>
      regionUnitY?.[0] === CENTIMETRES && regionUnitX?.[0] === CENTIMETRES
        ? [regionStepY, regionStepX].map((step) => 10 * Math.abs(step?.[0] ?? NaN))
        : undefined,
  );
  return new Set(spacings.map(String)).size === 1 ? spacings[0] : undefined;
}

/** What orders the frames in one place: their time, their other dimensions, and last their numbers. */
function sequenceOf(own: DataSet, frame: number): number[] {
  const ofFrame = [own.energyWindows, own.heartIntervals, own.timeSlots];
  const ofImage = [
    own.timeIndex,
    own.timePoint,
    own.frameReferenceTime,
    own.echoNumber,
    own.triggerTime,
    own.acquisitionNumber,
    own.acquisitionDate,
    own.acquisitionTime,
  ];
  return [
    ...ofFrame.map((values) => values?.[frame]),
    ...ofImage.map((values) => values?.[0]),
    ...(own.dimensionIndices ?? []),
    (own.effectiveEchoTime ?? own.echoTime)?.[0],
    own.instanceNumber?.[0],
    frame,
  ].map((value) => value || 0);
}

/** One whole frame as a plane. The elements of `slice` take the place of the frame's own. */
export function planeOf(image: DicomImage, frame: number, slice?: DataSet): Plane {
  const { layout, header } = image;
  const own = elementsOf(header.elements, frame, slice);
  const given = finite(own.orientation ?? own.volumeOrientation, 6);
  const normal = given && cross(given, given.slice(3));
  const orientation = normal && Math.abs(Math.hypot(...normal) - 1) < 0.1 ? given : undefined;
  const group = header.elements.frameGroups?.[frame];
  const offset = (group?.planePosition ?? group?.volumePlanePosition) ? 0 : offsetOf(own, frame);
  const corner = own.orientation ? own.position : own.volumePosition;
  const position = orientation && corner?.map((at, axis) => at + offset * normal![axis]);
  const pixelSpacing = finite(
    own.pixelSpacing ??
      own.detectorPixelSpacing ??
      own.scannedPixelSpacing ??
      ultrasoundSpacing(own),
    2,
  );
  return {
    image,
    rows: layout.rows,
    columns: layout.columns,
    pieces: [{ frame, top: 0, left: 0 }],
    sliceNumber: own.sliceNumbers?.[frame],
    position: finite(position, 3),
    orientation,
    pixelSpacing: pixelSpacing?.every((step) => step > 0) ? pixelSpacing : undefined,
    sliceSpacing: positive(own.sliceSpacing?.[0]),
    thickness: positive(own.sliceThickness?.[0]),
    ...mappingOf(own, layout),
    segment: own.segmentNumber?.[0],
    sequence: sequenceOf(own, frame),
  };
}
