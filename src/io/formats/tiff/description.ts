import type { Axis } from "../../grid/axes.js";
import type { TiffPlacement } from "../../kept-headers.js";

/** Where a plane lies: in which directory, and of which file if not of the one that was opened. */
export interface PlaneAddress {
  file?: string;
  index: number;
}

/** What ImageJ, OME, tifffile or GeoTIFF say about a file's pages. */
export interface Description {
  /** The axes that the pages run along; `undefined` where the file does not say. */
  axes?: Axis[];
  /** Where each plane along those axes lies, if they are not simply the pages in order. */
  planeAt?(plane: number): PlaneAddress | undefined;
  /** The files of the image, where it has several. */
  members?: string[];
  series?: number;
  channelNames?: string[];
  /** The z, y and x steps, with NaN for one that is not given. */
  steps?: number[];
  unit?: string;
  /** A value is `stored * scale + intercept`. */
  calibration?: { scale: number; intercept: number };
  /** A calibration that is no straight line. */
  curve?: (stored: number) => number;
  /** ImageJ's palette is only for display, and the indices are the values. */
  ignoresPalette?: boolean;
  placement?: TiffPlacement;
  notes?: (string | false)[];
  /** ImageJ and tifffile may write only the first directory of a stack that lies in one piece. */
  mayBeHeadless?: boolean;
}
