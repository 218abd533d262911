// What the tags of a page say about its values: each is applied, or else named in a note.
import type { TypedArray } from "../../../core/dtype.js";
import { widenHalves } from "../../binary/bytes.js";
import { noBrightness } from "../../grid/gray.js";
import { INVERTED_NOTE, noDataNote, noted, orientationNote } from "../../notes.js";
import { applyGreyPalette } from "../../grid/palette.js";
import type { GridMeta, ReadGridOptions } from "../../types.js";
import { applyScale, blankNoData } from "../../binary/values.js";
import { becomesRgb } from "./blocks.js";
import type { Description } from "./description.js";
import { listAt, noDataOf, numberAt, type Page, PHOTOMETRIC } from "./pages.js";

/** The colour spaces whose channels are given as they are stored. */
const COLOUR_SPACES: Record<number, string> = {
  5: "inks, such as cyan, magenta, yellow and black",
  [PHOTOMETRIC.yCbCr]: "brightness, blue and red difference",
  8: "L*, a* and b*",
  9: "L*, a* and b*",
  32803: "a camera's mosaic of colour filters",
};

/** For `channel: "gray"`, which weighs the channels as they are stored. */
export function checkHasBrightness(page: Page): void {
  const space = !becomesRgb(page) && COLOUR_SPACES[numberAt(page, "photometric", PHOTOMETRIC.grey)];
  if (space || page.isHalf) throw noBrightness(space || "16-bit floats");
}

/** The map lists all reds, all greens and all blues in 16 bits, whose high byte serves 8-bit indices. */
function paletteOf(page: Page): number[][] {
  const parts = listAt(page, "colourMap");
  const length = Math.floor(parts.length / 3);
  const shift = page.bits <= 8 && parts.some((part) => part > 255) ? 8 : 0;
  return Array.from({ length }, (_, index) =>
    [0, 1, 2].map((colour) => parts[colour * length + index] >> shift),
  );
}

function calibrate(
  stored: TypedArray,
  { scale, intercept }: NonNullable<Description["calibration"]>,
): TypedArray {
  if (!(stored instanceof Uint16Array) || scale !== 1 || intercept !== -0x8000) {
    return applyScale(stored, scale, intercept);
  }
  const signed = new Int16Array(stored.buffer, stored.byteOffset, stored.length);
  for (let i = 0; i < signed.length; i++) signed[i] = stored[i] + intercept;
  return signed;
}

export function interpretValues(
  stored: TypedArray,
  page: Page,
  { calibration, curve, ignoresPalette }: Description,
  options: ReadGridOptions,
): { data: TypedArray } & Partial<GridMeta> {
  const photometric = numberAt(page, "photometric", PHOTOMETRIC.grey);
  const { raw } = options;
  const noData = noDataOf(page);
  let data = page.isHalf ? widenHalves(stored as Uint16Array) : stored;
  const blanked = noData === undefined || raw ? undefined : blankNoData(data, noData);
  data = blanked ?? data;
  if (calibration && !raw) data = calibrate(data, calibration);
  if (curve && !raw) data = applyScale(data, 1, 0).map(curve);
  const hasPalette = photometric === PHOTOMETRIC.palette;
  const isDisplayOnly = ignoresPalette || data !== stored;
  const indexing =
    hasPalette && applyGreyPalette(data, isDisplayOnly ? [] : paletteOf(page), options);
  const keepsNoData = noData !== undefined && (blanked || raw || Number.isNaN(noData));
  const space = !becomesRgb(page) && COLOUR_SPACES[photometric];
  return {
    data,
    ...calibration,
    ...(keepsNoData && { noData }),
    ...(raw && (calibration || keepsNoData) && { raw }),
    ...indexing,
    ...noted(
      blanked && noDataNote(noData!),
      photometric === PHOTOMETRIC.whiteIsZero && INVERTED_NOTE,
      space && `the values are ${space}`,
      orientationNote(numberAt(page, "orientation", 1)),
    ),
  };
}
