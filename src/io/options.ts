// The options with which files are read and written. `grid-file.ts` and `cloud-file.ts` check them.
import {
  choice,
  finite,
  flag,
  list,
  type Option,
  orWord,
  text,
  whole,
} from "../core/declarations.js";
import { invalidOption, show } from "../core/errors.js";
import { labelTypeOption } from "../core/label-types.js";
import { listOf } from "../core/options.js";

/** Replaces an option's check by a test of the whole value. `wanted` describes a value that passes. */
function suchThat<T>(
  option: Option<T>,
  wanted: string,
  passes: (value: unknown) => boolean,
): Option<T> {
  const check = (name: string, value: unknown): T => {
    if (passes(value)) return value as T;
    throw invalidOption(name, `must ${wanted}, but is ${show(value)}`);
  };
  return { ...option, check };
}

function isIndex(value: unknown): boolean {
  return Number.isInteger(value) && (value as number) >= 0;
}

function isListOfNames(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === "string" && name !== "");
}

function areAxes(value: unknown): boolean {
  return /^c?t?xyz?$/.test([...String(value).toLowerCase()].sort().join(""));
}

function areCoordinateNames(value: unknown): boolean {
  return (
    isListOfNames(value) && [2, 3].includes(value.length) && new Set(value).size === value.length
  );
}

const CRS_UNITS = ["m", "ft", "US ft"];

function areCrsUnits(value: unknown): boolean {
  return (
    isListOfNames(value) &&
    [1, 2].includes(value.length) &&
    value.every((unit) => CRS_UNITS.includes(unit))
  );
}

function isOrigin(value: unknown): boolean {
  const numbers = listOf(value);
  return numbers?.length === 3 && numbers.every(Number.isFinite);
}

export const READ_GRID_OPTIONS = {
  /** The channel to read, counted from 0, which a file needs if its channels differ. "gray" mixes red, green and blue into one. */
  channel: orWord(suchThat(whole(), 'be a whole number of 0 or more, or "gray"', isIndex), "gray"),
  /** The time point to read, counted from 0, which a file needs if it has several. */
  frame: whole(),
  /** The DICOM series, or the image or position of an OME-TIFF file, to read. It is counted from 0. */
  series: whole(),
  /** The file's axes, slowest first, in the letters t, c, z, y and x, such as "zyx" or "yxc". For a folder, "tyx" or "tzyx" makes each file a time point. */
  axes: suchThat(text(), "have y and x, and may have t, c and z, each once", areAxes),
  /** Reads the stored values, without applying the file's scale, intercept, lookup table, grey palette or no-data value. */
  raw: flag(),
  /** Accepts a DICOM series with a gap, or a folder whose numbering jumps. "nearest" fills the gap with copies of the nearest slices, and "ignore" stacks the slices that are there. */
  missingSlices: choice("nearest", "ignore"),
  /** The name or extension of the file's format. Without it the contents decide, and then the file's name. */
  format: text(),
};

export const READ_CLOUD_OPTIONS = {
  /** Names the columns of a text, NPY or KITTI file, in order. The names must include x and y. */
  columns: suchThat(list(text()), "be a list of names", isListOfNames),
  /** The names of the file's columns that hold x, y and perhaps z. The other columns keep their names. In a flag, a name with a comma goes in double quotes. */
  coordinates: suchThat(list(text()), "be 2 or 3 different names", areCoordinateNames),
  /** The decimal mark of a text file whose numbers could be read either way. */
  decimal: choice(".", ","),
  /** The unit of x and y, and perhaps that of z, in place of what the file says. Each is "m", "ft" or "US ft". */
  crsUnits: suchThat(
    list(choice(...CRS_UNITS)),
    'be one or two of "m", "ft" and "US ft"',
    areCrsUnits,
  ),
};

export const WRITE_GRID_OPTIONS = {
  /** Stores whole numbers of 0 or more in this type. "smallest" takes the smallest type that holds them. */
  dtype: labelTypeOption(),
  /** How a TIFF file is compressed. Without it, the file is not compressed. */
  compression: choice("none", "deflate"),
};

export const WRITE_CLOUD_OPTIONS = {
  /** Writes a LAS or LAZ file in this version, whatever the input's was. PDAL reads extra dimensions only from version 1.4. */
  lasVersion: choice("1.4"),
  /** Stores the coordinates of a PCD or PLY file as float32 relative to this point, which a comment in the header states. "auto" takes a round number near the cloud's centre. */
  localOrigin: orWord(suchThat(list(finite()), 'be "auto" or 3 finite numbers', isOrigin), "auto"),
  /** Leaves out the cloud's columns of text, so that it can be written in a format that holds only numbers. */
  dropText: flag(),
};
