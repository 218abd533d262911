// The sentences in `meta.notes` that several formats share.
import type { FileMeta } from "./types.js";

/** The notes that apply, each once, as a part of `meta`. */
export function noted(...notes: (string | false | undefined)[]): Pick<FileMeta, "notes"> {
  const given = [...new Set(notes)].filter((note): note is string => !!note);
  return given.length > 0 ? { notes: given } : {};
}

export function orientationNote(orientation: number): string | false {
  return (
    orientation > 1 &&
    `the file asks viewers to turn or mirror it (orientation ${orientation}), which was not ` +
      "done: rows and columns are as stored"
  );
}

export const INVERTED_NOTE =
  "the file is shown with its lowest value as white, but the values are as stored: " +
  "what looks bright is low";

export function noDataNote(noData: number): string {
  return `pixels with the no-data value ${noData} were read as NaN, which is in no range and above no threshold`;
}

export function flatSpacingNote(pixel: readonly number[], unit = "units"): string {
  return (
    `the slices have pixels of ${pixel.join(" × ")} ${unit}, but the file does not say how far ` +
    "apart they are, so lengths are in voxels: give a spacing for z, y and x"
  );
}

/** No printer or screen asks for more dots an inch, but scanners of small things give them. */
const FINEST_PRINT = 601;

/** For a resolution that the format defines as one for printing. */
export function resolutionNote(dotsAnInch: number): string | false {
  const micrometres = Number((25400 / dotsAnInch).toPrecision(4));
  return (
    dotsAnInch > FINEST_PRINT &&
    dotsAnInch < Infinity &&
    `the file's ${Math.round(dotsAnInch)} dots an inch were taken for a print resolution: if a ` +
      `pixel is ${micrometres} µm wide, give that spacing`
  );
}

export const RENAMED_NOTE =
  "the file's spacing and affine belong to its own axes, so they were left out and lengths are in pixels";
